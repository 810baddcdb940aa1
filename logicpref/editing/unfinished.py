"""Parses the longest valid prefix of a statement, and completes it with made-up tokens.

This is error recovery by token insertion, on Lark's interactive LALR parser. After the real tokens,
it feeds the parser empty ones until the statement can end. So the grammar alone decides which words
are keywords and what may come next, even in half a line.
"""

from typing import Any, NamedTuple

from lark import Token, UnexpectedInput

from logicpref.formats.cpn.syntax import Statement, WordError, parser

# Always feeding the first of these that the parser accepts brings any statement to its end.
_CLOSING = (
    *("$END", "RPAR", "RBRACE", "COLON", "EQUAL", "MORE"),
    *("_VAR", "_OVER", "_TO", "_OF", "_IN", "_UNIT", "_ENTAILED", "BARE", "OPEN_TUPLE", "OPEN_SET"),
)
_KEYWORDS_THAT_ARE_KEPT = ("HIGHER", "LOWER", "NEAR", "OTHERWISE")


class PrefixParse(NamedTuple):
    """The result of parsing a prefix.

    Attributes:
        statement: The completed statement, or None if there was no token. Made-up words are empty
            and have no position. For completion, if a name may come next, there is an empty one at
            the position `end`.
        tokens: The real tokens, up to `end`.
        end: The offset at which the text ends, or has its first syntax error.
        following: For completion, the keywords that may come next.
    """

    statement: Statement | None
    tokens: list[Token]
    end: int
    following: list[str]


def is_keyword(terminal: str) -> bool:
    """Return whether a terminal of the grammar is a keyword."""
    return terminal.startswith("_") or terminal in _KEYWORDS_THAT_ARE_KEPT


def parse_prefix(text: str, *, for_completion: bool = False) -> PrefixParse:
    """Parse as much of a statement as is valid. `for_completion` also finds what may come next."""
    try:
        return _parse(text, for_completion)
    except UnexpectedInput as error:
        wrong_from = error.pos_in_stream or 0
    except WordError as error:
        wrong_from = error.word.start_pos or 0
    return parse_prefix(text[:wrong_from])


def _parse(text: str, for_completion: bool) -> PrefixParse:
    # Before a space, a last word such as `not` is a keyword. At the very end, it is a name.
    parsing: Any = parser().parse_interactive(text if for_completion else text.rstrip())
    tokens = parsing.exhaust_lexer()
    accepted = parsing.accepts() if for_completion else set()
    following = sorted(each.strip("_").lower() for each in accepted if is_keyword(each))
    if not tokens:
        return PrefixParse(None, [], len(text), following)
    if "BARE" in accepted:
        parsing.feed_token(Token("BARE", "", len(text), end_pos=len(text)))
    while (terminal := _closing_terminal(parsing)) != "$END":
        parsing.feed_token(Token(terminal, ""))
    return PrefixParse(parsing.feed_eof(), tokens, len(text), following)


def _closing_terminal(parsing: Any) -> str:
    accepted = parsing.accepts()
    return next(terminal for terminal in _CLOSING if terminal in accepted)
