"""The buttons that download a result, without a browser."""

from nicegui import Client, ui
from nicegui.page import page

from logicpref.editing.worker import Worker
from logicpref.studio.downloads import Downloads
from logicpref.studio.widgets import box, set_class


def test_a_result_that_is_out_of_date_or_partial_is_not_downloaded(monkeypatch):
    started, notes = [], []
    monkeypatch.setattr(Worker, "start", lambda _, work: started.append(work))
    monkeypatch.setattr(ui, "notify", lambda note, **_: notes.append(note))
    with Client(page("/")) as client:
        with box("stale") as body:
            Downloads("tents", print, print)
        report = next(each for each in body.descendants() if isinstance(each, ui.button))
        (click,) = report._event_listeners.values()
        click.handler()
        assert (started, "out of date" in notes.pop()) == ([], True)
        body.classes(replace="partial")
        click.handler()
        assert (started, "leaves out a line" in notes.pop()) == ([], True)
        set_class(body, "partial", False)
        click.handler()
        assert (len(started), notes) == (1, [])
    client.delete()
