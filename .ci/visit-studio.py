"""Starts the installed studio, and fetches an example's page and the editor's script."""

import os
import re
import subprocess
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

fetch = build_opener(ProxyHandler({})).open
command = ["logicpref", "studio", "--no-browser"]
# The example must be the installed one, and not one with this user's recovered typing.
environment = os.environ | {"XDG_CONFIG_HOME": str(Path("config").absolute())}
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as studio:
    try:
        address = studio.stdout.readline().strip()
        page = fetch(f"{address}?example=laptops").read().decode()
        assert "prefer price: lower" in page
        assert ".word-keyword" in page
        script = re.search(r'"([^"]*/editor\.js)"', page)[1]
        assert b"CodeMirror" in fetch(urljoin(address, script)).read()
    finally:
        studio.terminate()
