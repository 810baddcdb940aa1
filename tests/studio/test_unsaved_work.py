"""The state that the server holds and keeps on disk, without a browser."""

import shutil
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.elicitation.results import Reply
from logicpref.studio.elicitation import Responses
from logicpref.studio.files import ChangedOnDiskError
from logicpref.studio.projects import example_project, project_of
from logicpref.studio.splices import Splice, appending, difference, spliced

TEXT = "var a: x, y\n"
FIRST = Reply({"a": "x", "price": 0.1}, {"a": "y", "price": 1200}, "a")
SECOND = FIRST._replace(answer="skip")


class Runs:
    """Opens projects as a studio does. `kill` makes the next one find what a kill would leave."""

    def __init__(self, tmp_path):
        self._folders = (tmp_path / f"recovery{number}" for number in count())
        self.folder = next(self._folders)

    def open(self, *files, items=None):
        return project_of(list(map(str, files)), items and str(items), self.folder)

    def file(self, path):
        return self.open(path).files[0]

    def kill(self):
        """A copy of the folder has the same files, and no process holds their locks."""
        self.folder = shutil.copytree(self.folder, next(self._folders))


@pytest.fixture
def runs(tmp_path):
    return Runs(tmp_path)


@pytest.fixture
def path(write):
    return write("a.cpn", TEXT)


def type_at_end(file, text):
    file.type(file.revision, [appending(file.text, text)], None)


def texts_set_aside(file):
    return [each.text for each in file.set_aside]


@given(*[st.text("ab\n\U0001f377\U0001f378", max_size=8)] * 2)
def test_the_difference_of_two_texts_turns_one_into_the_other(old, new):
    assert spliced(old, [difference(old, new)]) == new


def test_offsets_count_as_in_javascript_and_half_a_character_is_replaced(runs, write):
    file = runs.file(write("a.cpn", "\U0001f377 a \U0001f377"))
    file.type(0, [Splice(3, 4, "bc"), Splice(6, 7, "\udf78")], None)
    assert file.text == "\U0001f377 bc \U0001f378"
    file.type(1, [Splice(0, 1, "")], None)
    assert (file.text, file.revision) == ("\ufffd bc \U0001f378", 3)


def test_typing_on_an_old_revision_is_ignored(runs, path):
    file = runs.file(path)
    file.type(0, [Splice(0, 0, "# one\n")], None)
    file.type(0, [Splice(0, 3, "")], None)
    assert file.text == "# one\n" + TEXT


@pytest.mark.parametrize("kind", ["file", "new file", "example", "conversion", "catalogue"])
def test_typing_givens_and_answers_come_back_after_a_kill(runs, path, examples, kind):
    start = {
        "file": lambda: runs.open(path),
        "new file": lambda: runs.open(path.with_name("new.cpn")),
        "example": lambda: example_project("dinner", runs.folder),
        "conversion": lambda: runs.open(examples / "moods.arff"),
        "catalogue": lambda: runs.open(items=examples / "laptops.csv"),
    }[kind]
    before = start()
    assert not runs.folder.exists()
    type_at_end(before.files[0], '# \U0001f377 "\\')
    before.elicitation.set_givens(["price < 1000"])
    before.elicitation.set_answers([FIRST, SECOND])
    for _ in range(2):
        runs.kill()
        after = start()
        (file,) = after.files
        assert file.text == before.files[0].text
        assert file.is_unsaved and file.is_recovered and not file.conflict
        assert after.elicitation.current == Responses(("price < 1000",), (FIRST, SECOND))
        assert not file.set_aside and not after.elicitation.set_aside
        assert len(list(runs.folder.iterdir())) == 2
    assert [note.count("is kept") for note in after.notes_on_unsaved_work()] == [1, 1]


def test_typing_goes_with_its_file_and_answers_with_all_the_files(runs, path, write, monkeypatch):
    before = runs.open(path)
    type_at_end(before.files[0], "# mine")
    before.elicitation.set_answers([FIRST])
    runs.kill()
    monkeypatch.chdir(path.parent)
    after = runs.open(write("b.cpn", ""), "a.cpn")
    assert [file.text for file in after.files] == ["", TEXT + "# mine"]
    assert after.elicitation.current.answers == ()
    assert runs.open("a.cpn").elicitation.current.answers == (FIRST,)


def test_nothing_stays_behind_once_all_is_saved(runs, path):
    project = runs.open(path)
    type_at_end(project.files[0], "# mine")
    project.elicitation.set_answers([FIRST])
    project.files[0].save()
    project.elicitation.set_answers([])
    assert list(runs.folder.iterdir()) == list(project.notes_on_unsaved_work()) == []


def test_a_change_on_disk_while_the_studio_was_down_loses_neither_text(runs, path):
    type_at_end(runs.file(path), "# mine")
    runs.kill()
    path.write_text("# theirs")
    file = runs.file(path)
    assert file.text == TEXT + "# mine" and "changed on disk" in file.conflict
    with pytest.raises(ChangedOnDiskError):
        file.save()
    file.save(overwrite=True)
    assert (path.read_text(), file.conflict) == (TEXT + "# mine", None)
    file.restore(*file.set_aside)
    assert file.text == "# theirs" and file.is_unsaved


def test_typing_that_reached_the_file_before_a_kill_is_no_conflict(runs, path):
    type_at_end(runs.file(path), "# mine")
    runs.kill()
    path.write_text(TEXT + "# mine")
    file = runs.file(path)
    assert not file.conflict and not file.is_unsaved


def test_a_catalogue_that_changed_while_the_studio_was_down_is_a_conflict(runs, write):
    items = write("items.csv", "name,colour\np,red\nq,blue\nr,red\n")
    type_at_end(runs.open(items=items).files[0], "# mine")
    runs.kill()
    write("items.csv", "name,colour\np,red\nq,green\nr,red\n")
    (file,) = runs.open(items=items).files
    assert file.text.endswith("# mine") and file.conflict
    file.ignore_new_template()
    file.look_at_disk()
    assert file.text.endswith("# mine") and not file.conflict


def test_the_text_of_a_deleted_file_is_kept(runs, path):
    file = runs.file(path)
    path.unlink()
    file.look_at_disk()
    with pytest.raises(InputError, match="no such file"):
        file.revert()
    runs.kill()
    runs.file(path).save()
    assert path.read_text() == TEXT


def test_two_studios_on_one_file_lose_nothing(runs, path):
    studios = []
    for name, answer in [("one", FIRST), ("two", SECOND)]:
        studios.append(project := runs.open(path))
        assert project.files[0].text == TEXT
        type_at_end(project.files[0], name)
        project.elicitation.set_givens([name])
        project.elicitation.set_answers([answer])
    runs.kill()
    after = runs.open(path)
    (file,), shared = after.files, after.elicitation
    assert sorted([file.text, *texts_set_aside(file)]) == [TEXT + "one", TEXT + "two"]
    assert sorted([shared.current, *shared.set_aside]) == [
        each.elicitation.current for each in studios
    ]


def test_a_new_file_is_made_by_saving_unless_another_studio_came_first(runs, tmp_path):
    one, other = (runs.file(tmp_path / "new.cpn") for _ in range(2))
    type_at_end(one, "var a: x")
    type_at_end(other, "var b: x")
    assert not one.path.exists()
    one.save()
    with pytest.raises(ChangedOnDiskError):
        other.save()
    assert one.path.read_text() == "var a: x" and not one.is_unsaved


def test_typing_in_a_read_only_folder_is_kept(runs, path, monkeypatch):
    """The refusal is simulated, since no folder is read-only for an administrator."""
    monkeypatch.setattr("os.access", lambda asked, _: asked.parent != path.parent)
    file = runs.file(path)
    type_at_end(file, "# mine")
    with pytest.raises(InputError, match="read-only"):
        file.save()
    assert set(path.parent.iterdir()) == {path, runs.folder}
    runs.kill()
    assert runs.file(path).text == TEXT + "# mine"


def test_a_recovery_folder_that_cannot_be_written_is_reported_until_it_can(runs, path):
    runs.folder.write_text("a file is in the way")
    project = runs.open(path)
    type_at_end(project.files[0], "# mine")
    assert "will be lost" in project.recovery_problems[0]
    assert "could not be kept" in next(project.notes_on_unsaved_work())
    runs.folder.unlink()
    type_at_end(project.files[0], " too")
    assert project.recovery_problems == []


@pytest.mark.parametrize("damage", ['{"typing": ["# mi', "[]", '{"typing": 1, "set_aside": []}'])
def test_a_damaged_recovery_file_is_reported_and_left_alone(runs, path, damage):
    type_at_end(runs.file(path), "# mine")
    runs.kill()
    (damaged,) = runs.folder.glob("*/state.json")
    damaged.write_text(damage)
    project = runs.open(path)
    type_at_end(project.files[0], "# new")
    assert str(damaged) in project.recovery_problems[0] and damaged.read_text() == damage


def test_each_revert_can_be_taken_back_even_after_a_kill(runs, path):
    file = runs.file(path)
    for typing in ("one", "two", ""):
        type_at_end(file, typing)
        file.revert()
    runs.kill()
    file = runs.file(path)
    assert (file.text, texts_set_aside(file)) == (TEXT, [TEXT + "two", TEXT + "one"])
    type_at_end(file, "three")
    file.restore(file.set_aside[1])
    assert (file.text, texts_set_aside(file)) == (TEXT + "one", [TEXT + "three", TEXT + "two"])
    file.delete(file.set_aside[0])
    runs.kill()
    assert texts_set_aside(runs.file(path)) == [TEXT + "two"]


def test_restoring_typing_after_load_it_instead_brings_the_conflict_back(runs, path):
    file = runs.file(path)
    type_at_end(file, "# mine")
    path.write_text("# theirs")
    file.revert()
    assert (file.text, file.conflict) == ("# theirs", None)
    file.restore(*file.set_aside)
    assert file.text == TEXT + "# mine" and file.conflict
    with pytest.raises(ChangedOnDiskError):
        file.save()


def test_start_again_can_be_taken_back_even_after_a_kill(runs, path):
    shared = runs.open(path).elicitation
    shared.set_givens(["a = x"])
    shared.set_answers([FIRST])
    shared.start_again()
    assert shared.current == Responses(("a = x",))
    runs.kill()
    shared = runs.open(path).elicitation
    shared.set_answers([SECOND])
    shared.restore(*shared.set_aside)
    assert shared.current == Responses(("a = x",), (FIRST,))
    assert shared.set_aside == [Responses(("a = x",), (SECOND,))]


def test_a_file_at_the_limit_can_be_saved_and_opened_again_but_not_grow(runs, write):
    """Its line ends and astral characters each count as one."""
    path = write("full.cpn", "#\U0001f377\r\n" + "#" * (limits.EDITED.most - 4))
    file = runs.file(path)
    type_at_end(file, "\n")
    file.save()
    assert runs.file(path).text == file.text
    with pytest.raises(InputError, match="the limit is"):
        file.append("var a: x", None)
    type_at_end(file, "#")
    with pytest.raises(InputError, match="the limit is"):
        file.save()
    assert path.read_bytes().endswith(b"#\r\n")
