"""Parses a UVL file with Lark's LALR(1) parser and `grammar/uvl.lark`."""

from collections.abc import Iterator
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput
from lark.indenter import DedentError, Indenter

from logicpref.base.errors import InputError
from logicpref.base.problems import Place
from logicpref.base.resources import resource
from logicpref.formats.cpn.source import LINE_BREAK
from logicpref.formats.cpn.syntax import Word, WordError

_GROUPS = "mandatory, optional, or, alternative, or a cardinality such as [1..2]"
_FOUND = {
    "_NL": "the end of the line",
    "_INDENT": "a deeper indentation",
    "_DEDENT": "the end of this block",
    "$END": "the end of the file",
}
# The first of these tokens that the parser would have taken gives the hint.
_HINTS = {
    "NAMESPACE": "A UVL file starts with 'namespace', 'include' or 'features'.",
    "MANDATORY": f"The lines under a feature are its groups: {_GROUPS}.",
    "_NL": 'A name with a space or a sign in it needs "quotes".',
    "_INDENT": "A group or a section needs indented lines under it.",
    **dict.fromkeys(["RPAR", "RSQB", "RBRACE"], "A bracket is still open."),
}


class UvlText:
    """The text of a file, which gives each word of it a place."""

    def __init__(self, text: str, file: str) -> None:
        self._file, self._lines = file, LINE_BREAK.split(text)

    def place(self, word: Word) -> Place:
        line, column = word.line or 1, word.column or 1
        width = (word.end_pos or 0) - (word.start_pos or 0) if word.end_line == line else 1
        return Place(self._file, line, column, max(1, width), self._lines[line - 1])

    def locate(self, error: WordError) -> InputError:
        return InputError(error.message, self.place(error.word), error.code)

    def parse(self, reader: Transformer[Token, Any]) -> None:
        """Call the reader's method for each grammar rule, as the parser reduces it."""
        grammar = resource("grammar/uvl.lark")
        parser = Lark(grammar, parser="lalr", postlex=_Indentation(), transformer=reader)
        self._lines.append("")
        try:
            parser.parse("\n".join(self._lines))
        except WordError as error:
            raise self.locate(error) from None
        except UnexpectedInput as error:
            raise self._diagnosis(error) from None

    def _diagnosis(self, error: Any) -> InputError:
        if isinstance(error, UnexpectedCharacters):
            word, expected = Token("", error.char, line=error.line, column=error.column), set()
        else:
            word, expected = error.token, error.accepts or error.expected
        if word.type == "_INDENT":
            word = _start_of_line(word)
        found = _FOUND.get(word.type, repr(word[:60]))
        hint = next((text for name, text in _HINTS.items() if name in expected), "")
        message = f"{found} is not expected here. {hint}".rstrip()
        return InputError(message, self.place(word), "bad-uvl")


def _start_of_line(line_break: Token) -> Token:
    """Return a token that stands where a line break ends, or else where it starts."""
    line, column = line_break.end_line or line_break.line, line_break.end_column
    return Token(line_break.type, "", line=line, column=column)


class _Indentation(Indenter):
    """Turns changes of indentation into tokens. It refuses those that depend on a tab's width."""

    NL_type, INDENT_type, DEDENT_type = "_NL", "_INDENT", "_DEDENT"
    OPEN_PAREN_types = ["LPAR", "LSQB", "LBRACE"]  # noqa: RUF012
    CLOSE_PAREN_types = ["RPAR", "RSQB", "RBRACE"]  # noqa: RUF012
    tab_len = 8

    _last = ""

    def handle_NL(self, token: Token) -> Iterator[Token]:  # noqa: N802
        if self.paren_level:
            return
        indentation, word = token.rpartition("\n")[2], _start_of_line(token)
        if not (indentation.startswith(self._last) or self._last.startswith(indentation)):
            message = "tabs and spaces are mixed in the indentation. Use only one of them."
            raise WordError(message, word, "bad-uvl")
        self._last = indentation
        try:
            yield from super().handle_NL(token)
        except DedentError:
            message = "this line is indented less than the one above, but like no earlier one."
            raise WordError(message, word, "bad-uvl") from None
