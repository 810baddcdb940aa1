"""Renders a `Report` as HTML or as Markdown.

Every value that a template prints is escaped on its way out, so no template can forget to.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from logicpref.views.report.content import NOT_KNOWN, Report
from logicpref.views.text import escape_controls

_ITEMS_ACROSS = 5  # in one table; more fit neither a phone nor a printed page
_LONGEST_HEADER = 40  # characters of a name above a column; its entry has all of it

# What CommonMark or GitHub would take for markup. `{` opens a tag in site generators, and `$`
# closes a formula unless a digit follows. Links have `&`, and `_` within a word, which are safe.
_MARKUP = re.compile(r"[\\`*\[\]<>|~#{]|\$(?!\d)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[-+](?!\d)")
_LIST_NUMBER = re.compile(r"^([0-9]+)([.)])(?= |$)")


def report_html(report: Report) -> str:
    """Return one page, which fetches nothing."""
    return _rendered("report.html.jinja", report, _on_one_line, autoescape=True)


def report_markdown(report: Report) -> str:
    """Return CommonMark, with tables as GitHub has them."""
    return _rendered("report.md.jinja", report, _markdown_text, autoescape=False)


def _rendered(name: str, report: Report, text: Callable[[object], str], *, autoescape: bool) -> str:
    import jinja2  # here, since it would slow the start of every command

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=autoescape,
        finalize=text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name).render(
        report=report,
        sections=[
            each for each in (*report.findings, *report.wishes, report.left_out) if each.points
        ],
        tables=_tables(len(report.entries)),
        headers=[_header(entry.name) for entry in report.entries],
        has_best=any(value.is_best for row in report.rows for value in row.values),
        not_known=NOT_KNOWN,
    )


def _tables(items: int) -> list[range]:
    """Divide the positions of the items evenly among as few tables as will hold them."""
    number = -(-items // _ITEMS_ACROSS)
    starts = [-(-items * at // number) for at in range(number)]
    return [range(*ends) for ends in pairwise([*starts, items])]


def _header(name: str) -> str:
    return name if len(name) <= _LONGEST_HEADER else name[:_LONGEST_HEADER].rstrip() + "…"


def _on_one_line(value: object) -> str:
    return escape_controls(re.sub(r"\s+", " ", str(value)))


def _markdown_text(value: object) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", _on_one_line(value)))
