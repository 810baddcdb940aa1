import os
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000  # only a failing test waits so long


@pytest.fixture
def studio(tmp_path):
    """Starts `logicpref studio` in the test's folder, and gives the address that it prints."""
    running = []

    def start(*arguments):
        command = [
            sys.executable,
            "-m",
            "logicpref",
            "studio",
            "--no-browser",
            *map(str, arguments),
        ]
        # NiceGUI behaves otherwise where it sees this variable.
        environment = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        running.append(subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes))
        return running[-1].stdout.readline().strip()

    yield start
    for process in running:
        process.send_signal(signal.SIGINT)
        try:
            _, said = process.communicate(timeout=60)
        finally:
            process.kill()
        surprises = [line for line in said.splitlines()[1:] if "unsaved typing" not in line]
        assert (process.returncode, surprises) == (0, [])


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        end = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        end("Chromium is not installed; on Debian, it is the package chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, studio):
    """Opens a studio's page. It must raise no error, and ask for nothing from another place."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(PATIENCE_MS)

    def visit(*arguments, width=1400):
        address, page = studio(*arguments), context.new_page()
        own = (address, "data:", "blob:")
        page.set_viewport_size({"width": width, "height": 900})
        page.on("pageerror", faults.append)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(address)
        return page

    yield visit
    context.close()
    assert faults == []
