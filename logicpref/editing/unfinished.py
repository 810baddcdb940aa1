"""Parses as much of a statement as is right, and makes up the rest.

So the grammar alone says which words are keywords and what may come next, also in half a line.
"""

from typing import Any, NamedTuple

from lark import Token, UnexpectedInput

from logicpref.formats.cpn.syntax import Statement, WordError, parser

# Of the tokens that may come next, the first of these leads to the end of any statement.
_CLOSING = (
    *("$END", "RPAR", "RBRACE", "COLON", "EQUAL", "MORE"),
    *("_OVER", "_TO", "_OF", "_IN", "_UNIT", "_ENTAILED", "BARE", "OPEN_TUPLE", "OPEN_SET"),
)
_KEYWORDS_THAT_ARE_KEPT = ("HIGHER", "LOWER", "NEAR", "OTHERWISE")


class Unfinished(NamedTuple):
    """The `statement` that a text begins. Made-up words are empty, and have no position.

    `tokens` are those up to `end`, where the text ends or goes wrong. The keywords in `following`
    may come there. If a name may, the statement has an empty one at that position.
    """

    statement: Statement | None
    tokens: list[Token]
    end: int
    following: list[str]


def is_keyword(terminal: str) -> bool:
    return terminal.startswith("_") or terminal in _KEYWORDS_THAT_ARE_KEPT


def parse_start(text: str, *, going_on: bool = False) -> Unfinished:
    """With `going_on`, more is about to be typed at its end."""
    try:
        return _parse(text, going_on)
    except UnexpectedInput as error:
        wrong_from = error.pos_in_stream or 0
    except WordError as error:
        wrong_from = error.word.start_pos or 0
    return parse_start(text[:wrong_from])


def _parse(text: str, going_on: bool) -> Unfinished:
    parsing: Any = parser().parse_interactive(text)
    tokens = parsing.exhaust_lexer()
    accepted = parsing.accepts() if going_on else set()
    following = sorted(each.strip("_").lower() for each in accepted if is_keyword(each))
    if not tokens:
        return Unfinished(None, [], len(text), following)
    if "BARE" in accepted:
        parsing.feed_token(Token("BARE", "", len(text), end_pos=len(text)))
    while (terminal := _closing(parsing)) != "$END":
        parsing.feed_token(Token(terminal, ""))
    return Unfinished(parsing.feed_eof(), tokens, len(text), following)


def _closing(parsing: Any) -> str:
    accepted = parsing.accepts()
    return next(terminal for terminal in _CLOSING if terminal in accepted)
