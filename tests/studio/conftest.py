import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

PATIENCE_MS = 60_000  # only a failing test waits so long
expect.set_options(timeout=PATIENCE_MS)


class Studios:
    """A call starts `logicpref studio` in the test's folder, and gives the address it prints."""

    def __init__(self, folder):
        self.folder, self.running = folder, []

    def __call__(self, *arguments):
        command = [sys.executable, "-m", "logicpref", "studio", "--no-browser", *arguments]
        # NiceGUI behaves otherwise where it sees this variable.
        environment = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.running.append(subprocess.Popen(command, cwd=self.folder, env=environment, **pipes))
        return self.running[-1].stdout.readline().strip()

    def kill(self):
        """End the latest studio without giving it a chance to write anything."""
        process = self.running.pop()
        process.kill()
        assert "Traceback" not in process.communicate(timeout=60)[1]

    def interrupt(self):
        """End the latest studio with Ctrl-C, and return its notes on unsaved work."""
        process = self.running.pop()
        process.send_signal(signal.SIGINT)
        try:
            notes = process.communicate(timeout=60)[1].splitlines()[1:]
        finally:
            process.kill()
        assert (process.returncode, [line for line in notes if "unsaved" not in line]) == (0, [])
        return notes


@pytest.fixture
def studio(tmp_path):
    studios = Studios(tmp_path)
    yield studios
    with ExitStack() as ending:
        for _ in studios.running:
            ending.callback(studios.interrupt)


@pytest.fixture
def visit(browser, studio):
    """Opens a studio's page. It must raise no error, and ask for nothing from another place."""
    context, faults, own = browser.new_context(), [], ["data:", "blob:"]
    context.set_default_timeout(PATIENCE_MS)

    def note_message(said):
        is_of_an_ended_studio = "net::ERR_" in said.text
        if said.type == "error" and not is_of_an_ended_studio:
            faults.append(said.text)

    context.on("weberror", lambda raised: faults.append(raised.error))
    context.on("console", note_message)
    context.on("request", lambda sent: sent.url.startswith(tuple(own)) or faults.append(sent.url))

    def visit(*arguments, width=1400):
        own.append(studio(*arguments))
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(own[-1])
        return page

    yield visit
    context.close()
    assert faults == []


def type_at_end(page, text):
    page.locator(".cm-content:visible").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.press("Enter")
