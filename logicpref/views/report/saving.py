"""Writes a ranking as a report or as a table, by the file's extension."""

from logicpref.base.files import PathLike, extension, write_atomically
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.tables.writer import require_table_name, write_table
from logicpref.views.report.ranking import ranking_report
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
    require_ranking_name(path)
    if is_report(path):
        write_atomically(path, _RENDERERS[extension(path)](ranking_report(ranking)))
    else:
        write_table(path, ranking)
