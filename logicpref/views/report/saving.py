"""Writes a ranking or an agreement as a report or as a table, by the file's extension."""

from collections.abc import Callable

from logicpref.base.files import PathLike, extension, write_atomically
from logicpref.groups.agree import Agreement
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.ranking.short_list import SHORT_LIST
from logicpref.tables.results import Tabular
from logicpref.tables.writer import require_table_name, write_table
from logicpref.views.report.agreement import agreement_report
from logicpref.views.report.content import Report
from logicpref.views.report.ranking import MOST_ITEMS, ranking_report
from logicpref.views.report.rendering import report_html, report_markdown

_RENDERERS = {
    ".html": report_html,
    ".htm": report_html,
    ".md": report_markdown,
    ".markdown": report_markdown,
}


def is_report(path: PathLike) -> bool:
    return extension(path) in _RENDERERS


def require_ranking_name(path: PathLike) -> None:
    """Refuse an extension that promises some other format than a report or a table."""
    if not is_report(path):
        require_table_name(path, ", or for a report, in .html or .md")


def save_ranking(path: PathLike, ranking: RankedRows) -> None:
    """Write a report on the first items, or a table of all that are listed."""
    _save(path, ranking, lambda: ranking_report(ranking))


def save_agreement(path: PathLike, agreement: Agreement, top: int = SHORT_LIST) -> None:
    """Write a report on the `top` items of a group, or a table of all its items."""
    _save(path, agreement, lambda: agreement_report(agreement.tally, min(top, MOST_ITEMS)))


def _save(path: PathLike, table: Tabular, report: Callable[[], Report]) -> None:
    require_ranking_name(path)
    if is_report(path):
        write_atomically(path, _RENDERERS[extension(path)](report()))
    else:
        write_table(path, table)
