"""Shows a page of the manual, which is installed with the package, so that it needs no network."""

import re

from nicegui import ui

from logicpref.base.resources import resource_path
from logicpref.studio.widgets import box, text

# The studio serves only the pages, so a picture or a link to anything else becomes its text.
_UNSERVED_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?![\w-]+\.md[#)]|#)[^()\s]*\)")
_GO_TO_HEADING = "document.getElementById(location.hash.slice(1))?.scrollIntoView()"


def manual_page(name: str) -> None:
    """Add the page of this name, such as `language.md`."""
    pages = {path.name: path for path in resource_path("docs").glob("*.md")}
    with box("manual card", "main"):
        if name not in pages:
            text("The manual has no such page.", "empty")
            return
        content = _UNSERVED_LINK.sub(r"\1", pages[name].read_text("utf-8"))
        ui.markdown(content, extras=["fenced-code-blocks", "tables", "header-ids", "code-friendly"])
    ui.run_javascript(_GO_TO_HEADING)
