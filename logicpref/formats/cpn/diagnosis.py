"""Turns the parser's errors into messages that say what was expected, and how to mend it.

The expected tokens come from the state of the LALR parser. The hints are heuristic: they match the
word that was found, and the text before it, against common mistakes.
"""

import re

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from logicpref.base.errors import CpnError, InputError
from logicpref.base.phrases import suggest
from logicpref.formats.cpn.source import KEYWORDS, Source, code_of

_TOKENS = {
    "$END": "the end of the line",
    "BARE": "a name",
    "QUOTED": "a name",
    "PRICE": "",
    "MEASURE": "",
    "SYMBOL": "",
    "_TO_THE_REST": "'to the rest'",
    "_NEGATION": "'not'",
    "_AT_MOST": "'at most'",
    "_AT_LEAST": "'at least'",
    "BOUND": "",
    "COLON": "':'",
    "COMMA": "','",
    "EQUAL": "'='",
    "UNEQUAL": "'!='",
    "LESS": "'<'",
    "MORE": "'>'",
    "TIE": "'~'",
    "OPEN_TUPLE": "'('",
    "PLAIN_TUPLE": "'('",
    "PLAIN_ROWS": "'('",
    "STAR": "'*'",
    "OPEN_SET": "'{'",
    "PLAIN_SET": "'{'",
    "RPAR": "')'",
    "RBRACE": "'}'",
}
_FOUND = re.compile(r'"[^"\n]*"|[\w.+-]+|==|\S')
_ORDERING = re.compile(
    r"\s*(?:prefer|priority|query|compare)\b(?!.*\bif\b)", re.IGNORECASE | re.DOTALL
)
_HAS_FORMULAS = re.compile(r"\s*(?:require|forbid)\b", re.IGNORECASE)
_HINTS = {
    "#": "A comment starts after white space; a name with # in it needs quotes.",
    '"': "This quote is not closed on its line.",
    "'": 'Names are quoted with "double quotes".',
    ";": "Write one statement a line, and part values with commas.",
    "and": "Conditions are joined with commas.",
    "or": "Write 'name in {a, b}', or a second statement.",
    "when": "Conditions start with 'if'.",
    "else": "Write a second rule that ends in 'otherwise'.",
    "==": "Write a single '='.",
    "<": "Write the better one first, with '>'.",
}


COMMA_IN_NUMBER = "If that is a comma in a number, write it as in 1299 or 12.5."
_TRADE_OFF_USAGE = "Write a trade-off as 'prefer (a = 1, b = 2) > (a = 2, b = 1)'."


def diagnose(error: UnexpectedInput, source: Source) -> InputError:
    """Return the error to show for a statement that the parser has refused."""
    code = "\n".join(map(code_of, source.text.split("\n"))).rstrip()
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        at = len(code)
    else:
        at = min(error.pos_in_stream or 0, len(code))
    if (arrow := code.find("->")) >= 0:
        hint = "Write '>' here, not '->'; after a name that ends in '-', leave a space."
        hint = _in_formula("=>", code) or hint
        return CpnError(f"'->' is not part of the language. {hint}", source.place(arrow, arrow + 2))
    accepted = _accepted(error)
    if at == len(code):
        return _unfinished(source, code, accepted)
    if code[at - 1 : at + 1] == "==":
        at -= 1
    match = _FOUND.search(source.text, at)
    found = match[0][:60] if match else source.text[at]
    place = source.place(at, at + len(found))
    if "_LABELS" in accepted:
        hint = suggest(found, KEYWORDS) if found.isalpha() else "Comments start with #."
        if found.lower() in ("and", "or", "("):
            hint = "A statement goes on to the next line only inside brackets, or after a comma."
        return CpnError(f"a statement cannot start with {found!r}. {hint}", place)
    hint = (
        _in_formula(found, code[:at])
        or _misplaced(found, code[:at])
        or _hint(found, code)
        or _usage(code[:at])
    )
    if not hint and found[0].isalnum() and "BARE" not in accepted:
        keywords = [name.strip("_").lower() for name in accepted if name not in _TOKENS]
        hint = suggest(found, keywords)
        if not hint.startswith("Did"):
            hint = 'A name with a space in it needs "quotes".' if code[at - 1] == " " else ""
    return CpnError(f"expected {_either(accepted)}, not {found!r}. {hint}".rstrip(), place)


def _hint(found: str, code: str) -> str:
    return "" if found in ("and", "or") and _HAS_FORMULAS.match(code) else _HINTS.get(found, "")


def _in_formula(found: str, before: str) -> str:
    """Return a hint for a connective that is written as in another language, or ""."""
    if not _HAS_FORMULAS.match(before):
        return ""
    if found.lower() in ("implies", "then", "=>") or (found == ">" and before.endswith("=")):
        return "To say that a needs b, write 'require b if a'."
    if found in ("&", "|", "!", "~", "^") or found.lower() == "xor":
        return "Write 'and', 'or', 'not', or 'exactly 1 of (a, b)'."
    if re.search(r"\b(?:at|most|least|exactly)\s+(?:\S+\s+)?(?:of\s*)?$", before, re.IGNORECASE):
        return "Write a count as in 'at most 2 of (a, b, c)'."
    return ""


def _misplaced(found: str, before: str) -> str:
    """Return a hint for a word that is part of the language but is wrong here, or ""."""
    words = before.lower().split()
    if found == "<" and words[:1] == ["default"]:
        return "Default values are pooled, so they have no order. Leave out 'default'."
    if found == "<" and words[:1] == ["kind"]:
        return "The members of a kind have no order. Part them with commas."
    is_listing = words[:1] in (["var"], ["feature"]) and ":" in before
    if is_listing and found in ("<", ">", ","):
        return "Part all the values with commas, or all with '<', from the least to the greatest."
    if found.lower() in ("if", "otherwise") and "regardless" in words:
        return "Put 'regardless of' last."
    if words[-1:] == ["regardless"]:
        if found.lower() == "of":
            return "Remove the comma before 'regardless'."
        return "Write 'regardless of', and then the variables."
    if found.lower() == "and" and "regardless" in words:
        return "Part the variables with commas."
    if words[:1] == ["prefer"] and len(words) == 2 and "(" not in before and ":" not in before:
        if found == ">":
            return (
                "To order values, name their variable first, as in 'prefer wine: red > white'. "
                "To say that one variable matters more than another, write 'priority a > b'."
            )
        if found == "=":
            return _TRADE_OFF_USAGE
    if re.search(r"[0-9],[0-9][0-9.]*\s*$" if found != "," else r"[0-9]$", before):
        return COMMA_IN_NUMBER
    if found == "<" and words[:1] == ["prefer"] and before.rstrip().endswith(":"):
        return "Write 'lower' for a preference, or 'require price < 1000' for a limit."
    if (
        found[0] in "<>"
        and re.search(r"[<>=]\s*[\w.$]*\s*$", before)
        and not _ORDERING.match(before)
    ):
        return (
            "Write each comparison on its own, with the name first: 'price >= 500, price <= 800'."
        )
    if found == "~" and words[:1] == ["prefer"]:
        return "For equally good values, write 'indifferent variable: value, value'."
    return ""


def _usage(before: str) -> str:
    """Return an example of the kind of statement that starts with this text, or ""."""
    words = before.lower().split()
    if words[:1] == ["priority"]:
        return "Write 'priority a > b > {c, d}', and perhaps 'if' and conditions."
    if words[:1] == ["indifferent"]:
        return "Write 'indifferent variable', or 'indifferent variable: value, value'."
    if words[:1] == ["total"]:
        return "Write 'total cost: 300', and perhaps 'if' and conditions."
    if re.match(r"\s*allow\b", before, re.IGNORECASE):
        return (
            "Write 'allow (a, b): (1, *), (2, {x, y})', with a comma after each row but the last."
        )
    if words[:1] == ["choose"]:
        return "Write 'choose a over b, c', where each is an outcome or 'none'."
    if words[:1] == ["unit"]:
        return "Write 'unit weight: kg', with a line for each variable."
    if words[:1] == ["kind"]:
        return "Write 'kind cheese: feta, brie', or for values 'kind red of wine: merlot, rioja'."
    if words[:1] == ["range"]:
        return "Write 'range price: 2 to 6'."
    if words[:1] == ["numbers"]:
        return "Write 'numbers price, weight'. They can be any numbers, so none are listed."
    if re.match(r"\s*utility\s+[^=<>]*:", before, re.IGNORECASE):
        return "Write 'utility price: -0.002 per unit', or 'utility brand = acme: 0.4'."
    if words[:1] == ["spread"]:
        return "Write 'spread brand = acme: 0.8', or 'spread price: 0.001 per unit'."
    if re.match(r"\s*prefer\s*\(", before, re.IGNORECASE):
        return _TRADE_OFF_USAGE
    if words[:1] == ["prefer"] and ":" not in before:
        return "Write 'prefer wine: red > white', or for numbers 'prefer price: lower'."
    if re.fullmatch(r"\s*prefer\s+[^:]*:\s*[^\s>{]+\s*", before, re.IGNORECASE):
        return "Write an order such as 'a > b', or for numbers 'lower', 'higher' or 'near 14'."
    return ""


def _accepted(error: UnexpectedInput) -> set[str]:
    if isinstance(error, UnexpectedToken | UnexpectedCharacters) and error.interactive_parser:
        return set(error.interactive_parser.accepts())  # type: ignore[no-untyped-call]
    return set()


def _unfinished(source: Source, code: str, accepted: set[str]) -> InputError:
    """Return the error for a statement that ends too soon."""
    opened: list[int] = []
    for bracket in re.finditer(r"[(){}]", code):
        if bracket[0] in "({":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    if opened:
        return CpnError("this bracket is never closed.", source.place(opened[-1], opened[-1] + 1))
    if code.endswith(","):
        message = "a trailing comma continues the statement, but nothing follows. Remove it."
        return CpnError(message, source.place(len(code) - 1, len(code)))
    hint = _usage(code)
    if re.search(r"[0-9],[0-9][0-9.]*$", code):
        hint = COMMA_IN_NUMBER
    message = f"the statement ends too soon: expected {_either(accepted)}. {hint}"
    return CpnError(message.rstrip(), source.place(len(code), len(code) + 1))


def _either(tokens: set[str]) -> str:
    words = {_TOKENS.get(name, repr(name.strip("_").lower())) for name in tokens} - {""}
    *rest, last = sorted(words) or ["something else"]
    return f"{', '.join(rest)} or {last}" if rest else last
