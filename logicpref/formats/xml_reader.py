"""Reads the XML nets and queries of GenCPnet and CRISNER as statements of the language."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Any
from xml.sax import ContentHandler, SAXParseException

from lark import Token

from logicpref import limits
from logicpref.errors import InputError, XmlError
from logicpref.formats.cpn.reader import Parsed
from logicpref.formats.cpn.syntax import OutcomeText, Statement, Test, Word, WordError
from logicpref.formats.files import PathLike, read_bytes
from logicpref.model.space import canonical
from logicpref.phrases import suggest
from logicpref.problems import Place

NET = "PREFERENCE-SPECIFICATION"
QUERY = "PREFERENCE-QUERY"
VARIABLE = "PREFERENCE-VARIABLE"
STATEMENT = "PREFERENCE-STATEMENT"
_NET_FILE = "PREFERENCE-SPECIFICATION-FILENAME"


@dataclass(slots=True)
class Element:
    tag: str
    place: Place
    name: str = ""
    """The attribute of that name, which only Mulan's label files use."""
    pieces: list[str] = field(default_factory=list)
    children: list["Element"] = field(default_factory=list)

    @property
    def text(self) -> str:
        self.allow()
        return "".join(self.pieces).strip()

    def word(self, text: str | None = None) -> Word:
        name = canonical(self.text if text is None else text.strip())
        return Token("QUOTED", name, line=self.place.line, column=self.place.column)

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "Element":
        found = self.all(tag)
        if len(found) != 1:
            raise XmlError(f"<{self.tag}> needs one <{tag}>, not {len(found)}.", self.place)
        return found[0]

    def allow(self, *tags: str) -> None:
        """Refuse any other child: to skip one might change what the net means."""
        for child in self.children:
            if child.tag not in tags:
                hint = suggest(child.tag, tags) if tags else "Only text does."
                raise XmlError(f"<{child.tag}> does not go in <{self.tag}>. {hint}", child.place)

    def statement(self, kind: str, *parts: Any) -> Parsed:
        def locate(error: WordError) -> InputError:
            place = Place(self.place.file, error.word.line or 0, error.word.column or 0)
            return InputError(error.message, place, error.code)

        return Parsed(Statement(kind, list(parts)), self.place, locate)


class _Tree(ContentHandler):
    """Builds elements that remember their lines, which ElementTree's do not."""

    def __init__(self, file: str) -> None:
        super().__init__()
        self.open = [Element("", Place(file))]

    def setDocumentLocator(self, locator: Any) -> None:  # noqa: N802
        self.locator = locator

    def place(self) -> Place:
        line, column = self.locator.getLineNumber(), self.locator.getColumnNumber()
        return Place(self.open[0].place.file, line, column + 1)

    def startElement(self, name: str, attrs: Any) -> None:  # noqa: N802
        if len(self.open) > 30:
            raise XmlError("elements are nested deeper than any net or query needs.", self.place())
        element = Element(name.upper(), self.place(), attrs.get("name", ""))
        self.open[-1].children.append(element)
        self.open.append(element)

    def endElement(self, name: str) -> None:  # noqa: N802
        self.open.pop()

    def characters(self, content: str) -> None:
        if not self.open[-1].children:
            self.open[-1].pieces.append(content)


def read_tree(path: PathLike) -> Element:
    """The root element of any XML file. Entities are refused."""
    from defusedxml import DefusedXmlException, sax

    data = read_bytes(path, limits.XML_BYTES)
    tree = _Tree(str(path))
    try:
        sax.parseString(data, tree)
    except SAXParseException as error:
        place = Place(str(path), error.getLineNumber() or 1, (error.getColumnNumber() or 0) + 1)
        raise XmlError(f"this is not well-formed XML: {error.getMessage()}.", place) from None
    except DefusedXmlException:
        raise XmlError("XML entities are refused. Write the text out.", tree.place()) from None
    except (LookupError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise XmlError(f"{error}. Save the file as UTF-8.", Place(str(path), 1)) from None
    return tree.open[0].children[0]


def net_file(query: Element) -> Path:
    """The net that a query names, which lies beside it."""
    return Path(query.place.file).parent / PureWindowsPath(query.one(_NET_FILE).text).name


def statements(root: Element) -> Iterator[Parsed]:
    if root.tag == QUERY:
        yield _query(root)
        return
    if root.tag != NET:
        raise XmlError(f"expected <{NET}> or <{QUERY}>, not <{root.tag}>.", root.place)
    root.allow(VARIABLE, STATEMENT)
    domains = {}
    for element in root.all(VARIABLE):
        element.allow("VARIABLE-NAME", "DOMAIN-VALUE")
        name = element.one("VARIABLE-NAME").word()
        values = [value.word() for value in element.all("DOMAIN-VALUE")]
        domains[str(name)] = set(map(str, values))
        yield element.statement("var", name, values)
    for element in root.all(STATEMENT):
        yield from _rules(element, domains)


def _rules(element: Element, domains: dict[str, set[str]]) -> Iterator[Parsed]:
    for importance in element.all("REGARDLESS-OF"):
        if importance.text:
            reason = "states importance between variables, which a CP-net cannot hold"
            raise XmlError(f"<REGARDLESS-OF> {reason}.", importance.place)
    element.allow("STATEMENT-ID", "ID", VARIABLE, "CONDITION", "PREFERENCE", "REGARDLESS-OF")
    name = element.one(VARIABLE).word()
    tests = [_test(condition) for condition in element.all("CONDITION") if condition.text]
    chains: list[list[Word]] = []
    for preference in element.all("PREFERENCE"):
        values = [preference.word(part) for part in preference.text.split(":")]
        if len(values) == 1 and values[0] and name in domains and values[0] not in domains[name]:
            hint = "Write a preference as better:worse."
            raise XmlError(f"{name} has no value {str(values[0])!r}. {hint}", preference.place)
        for better, worse in pairwise(values):
            if chains and chains[-1][-1] == better and worse not in chains[-1]:
                chains[-1].append(worse)
            else:
                chains.append([better, worse])
    for chain in chains:
        yield element.statement("prefer", name, [[value] for value in chain], tests)


def _test(condition: Element) -> Test:
    name, equals, value = condition.text.partition("=")
    if not equals:
        raise XmlError("write a condition as variable=value.", condition.place)
    return Test(condition.word(name), "in", [condition.word(value)])


def _query(root: Element) -> Parsed:
    root.allow(_NET_FILE, "QUERY-TYPE", "OUTCOME")
    kind = root.one("QUERY-TYPE")
    if kind.text.upper() == "CONSISTENCY":
        return root.statement("consistency")
    if kind.text.upper() != "DOMINANCE":
        raise XmlError(f"a query is DOMINANCE or CONSISTENCY, not {kind.text!r}.", kind.place)
    sides = {}
    for outcome in root.all("OUTCOME"):
        outcome.allow("LABEL", "ASSIGNMENT")
        label = outcome.one("LABEL")
        items: list[tuple[Word, Word | None]] = [
            (setting.one(VARIABLE).word(), setting.one("VALUATION").word())
            for setting in outcome.all("ASSIGNMENT")
        ]
        sides[label.text.upper()] = OutcomeText("listed", label.word("("), items, [])
    if len(root.all("OUTCOME")) != 2 or set(sides) != {"BETTER", "WORSE"}:
        raise XmlError("a query needs two outcomes, labelled BETTER and WORSE.", root.place)
    return root.statement("question", sides["BETTER"], sides["WORSE"], None)
