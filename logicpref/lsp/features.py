"""Answers each kind of request from an editor.

Each function takes a `Document` and the request's parameters. It asks `logicpref.editing`, and
converts the result to the protocol's types. None of them starts a dominance search: verdicts and
warnings come from the document's latest review.
"""

from collections.abc import Iterator
from itertools import accumulate

from lsprotocol import types as lsp

from logicpref.base.problems import Place, Problem
from logicpref.editing.completion import complete
from logicpref.editing.descriptions import describe
from logicpref.editing.draft import Edit, last_line
from logicpref.editing.reading import fix_for
from logicpref.editing.renaming import rename, symbol_to_rename
from logicpref.editing.review import Review
from logicpref.formats.cpn.source import comment_start
from logicpref.lsp.documents import Document
from logicpref.views.answers import AnswerView
from logicpref.views.text import plain_text

TOKEN_TYPES = {
    "keyword": "keyword",
    "name": "variable",
    "value": "enumMember",
    "outcome": "function",
    "case": "function",
    "number": "number",
    "comment": "comment",
}
_LEGEND = list(dict.fromkeys(TOKEN_TYPES.values()))
LEGEND = lsp.SemanticTokensLegend(_LEGEND, [])
_ITEM_KINDS = {
    "keyword": lsp.CompletionItemKind.Keyword,
    "name": lsp.CompletionItemKind.Variable,
    "value": lsp.CompletionItemKind.EnumMember,
    "outcome": lsp.CompletionItemKind.Constant,
    "case": lsp.CompletionItemKind.Reference,
}
_PROOF_LINES = 40
_HIGHLIGHTED_AT_ONCE = 40_000  # characters: a fifth of a second, and it is asked after each key


def diagnostics(document: Document) -> list[lsp.Diagnostic]:
    """Return the errors and warnings that the review has found so far."""
    review, levels = document.review, lsp.DiagnosticSeverity
    if review is None:
        return []
    return [
        *(_diagnostic(document, each, levels.Error) for each in review.errors),
        *(_diagnostic(document, each, levels.Warning) for each in review.warnings),
    ]


def _diagnostic(
    document: Document, problem: Problem, severity: lsp.DiagnosticSeverity
) -> lsp.Diagnostic:
    where = document.range_of(problem.place)
    return lsp.Diagnostic(where, str(problem.message), severity, problem.code, source="logicpref")


def quick_fixes(document: Document, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    """Return an action for each "Did you mean" on the requested lines.

    An editor may ask for only some kinds of action. The empty kind includes all others.
    """
    kinds = params.context.only
    if kinds and lsp.CodeActionKind.QuickFix not in kinds and lsp.CodeActionKind.Empty not in kinds:
        return []
    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    fixes = ((each, fix_for(each)) for each in (document.review.errors if document.review else ()))
    return [
        lsp.CodeAction(
            f"Change to {fix.text}",
            lsp.CodeActionKind.QuickFix,
            diagnostics=[_diagnostic(document, problem, lsp.DiagnosticSeverity.Error)],
            is_preferred=True,
            edit=_edits(document, [fix]),
        )
        for problem, fix in fixes
        if fix and fix.place.line in lines
    ]


def _edits(document: Document, edits: list[Edit]) -> lsp.WorkspaceEdit:
    changes = [lsp.TextEdit(document.range_of(place), text) for place, text in edits]
    return lsp.WorkspaceEdit({document.uri: changes})


def completions(document: Document, params: lsp.CompletionParams) -> lsp.CompletionList:
    """Return the keywords and names that fit at the cursor."""
    place, options = complete(document.draft, document.place_of(params.position))
    where = document.range_of(place)
    is_in_quotes = place.text[place.column - 1 :].startswith('"')
    items = [
        lsp.CompletionItem(
            option.text,
            kind=_ITEM_KINDS[option.kind],
            detail=option.detail or None,
            sort_text=f"{number:06}",
            filter_text='"' * is_in_quotes + option.text.strip('"'),
            text_edit=lsp.TextEdit(where, option.text),
        )
        for number, option in enumerate(options)
    ]
    return lsp.CompletionList(is_incomplete=False, items=items)


def hover(document: Document, params: lsp.HoverParams) -> lsp.Hover | None:
    """Describe the name at the cursor, or on a keyword of a query, give the query's proof.

    The result is plain text, so that names cannot act as markup.
    """
    mention = document.draft.mention_at(document.place_of(params.position))
    if mention is None:
        return None
    text = describe(document.draft, mention)
    if mention.role.kind == "keyword" and document.review:
        text = _proof(document.review, mention.source.line)
    if not text:
        return None
    content = lsp.MarkupContent(lsp.MarkupKind.PlainText, text)
    return lsp.Hover(content, document.range_of(mention.place))


def _proof(review: Review, line: int) -> str | None:
    for number, answer in review.answers.items():
        place = review.queries[number].place
        if review.reading.model and place and place.line == line:
            view = AnswerView(review.reading.model).covering(
                [answer.better, answer.worse], answer.proof
            )
            return plain_text([review.verdict(number), *view.proof(answer)], _PROOF_LINES)
    return None


def definition(document: Document, params: lsp.DefinitionParams) -> lsp.Location | None:
    """Return where the name at the cursor is declared."""
    draft = document.draft
    mention = draft.mention_at(document.place_of(params.position))
    declared = mention and draft.declarations.get(draft.symbol_of(mention.role))
    return lsp.Location(document.uri, document.range_of(declared.place)) if declared else None


def references(document: Document, params: lsp.ReferenceParams) -> list[lsp.Location]:
    """Return every use of the name at the cursor."""
    draft = document.draft
    mention = draft.mention_at(document.place_of(params.position))
    if mention is None or mention.role.kind in ("keyword", "number"):
        return []
    return [
        lsp.Location(document.uri, document.range_of(each.place))
        for each in draft.mentions_of(draft.symbol_of(mention.role))
        if params.context.include_declaration or not each.role.declares
    ]


def name_to_rename(document: Document, params: lsp.PrepareRenameParams) -> lsp.Range | None:
    """Return the range of the name at the cursor, or raise `InputError` if it cannot be renamed."""
    at = document.place_of(params.position)
    symbol_to_rename(document.draft, at)
    mention = document.draft.mention_at(at)
    return document.range_of(mention.place) if mention else None


def renaming(document: Document, params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    """Return the edits that rename the name at the cursor."""
    at = document.place_of(params.position)
    return _edits(document, rename(document.draft, at, params.new_name))


def verdicts(document: Document, params: lsp.InlayHintParams) -> Iterator[lsp.InlayHint]:
    """Yield each query's verdict as an inlay hint, after the query and before any comment."""
    review = document.review
    for number, query in enumerate(review.queries if review else ()):
        source = query.place and document.draft.statement_at(query.place)
        if review and source:
            line = source.text.rpartition("\n")[2]
            after_code = Place(document.uri, last_line(source), 1, len(_code_in(line)))
            position = document.range_of(after_code).end
            if params.range.start.line <= position.line <= params.range.end.line:
                yield lsp.InlayHint(position, f"=> {review.verdict(number)}", padding_left=True)


def _code_in(line: str) -> str:
    return line[: comment_start(line)].rstrip()


def highlighting(document: Document, _: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    """Return semantic tokens for the whole file, or if it is long, only for its start."""
    lengths = accumulate(len(line) for line in document.draft.lines[document.uri])
    return _tokens(document, range(1, 1 + sum(each <= _HIGHLIGHTED_AT_ONCE for each in lengths)))


def highlighting_in(
    document: Document, params: lsp.SemanticTokensRangeParams
) -> lsp.SemanticTokens:
    """Return semantic tokens for the requested lines, usually those that are in view."""
    return _tokens(document, range(params.range.start.line + 1, params.range.end.line + 2))


def _tokens(document: Document, lines: range) -> lsp.SemanticTokens:
    """Encode each word as the protocol's five numbers, with its position relative to the last."""
    numbers, last = [], lsp.Position(0, 0)
    for place, kind in document.draft.highlights(document.uri, lines):
        where = document.range_of(place)
        down = where.start.line - last.line
        right = where.start.character - (0 if down else last.character)
        length = where.end.character - where.start.character
        numbers += [down, right, length, _LEGEND.index(TOKEN_TYPES[kind]), 0]
        last = where.start
    return lsp.SemanticTokens(numbers)
