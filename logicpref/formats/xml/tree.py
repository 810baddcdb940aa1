"""Parses an XML file into elements that remember their places, for error messages.

The parser is defusedxml's, which refuses entities, so a file cannot expand or read other files.
"""

from dataclasses import dataclass, field
from typing import Any
from xml.sax import ContentHandler, SAXParseException

from lark import Token

from logicpref.base import limits
from logicpref.base.errors import InputError, XmlError
from logicpref.base.files import PathLike, read_bytes
from logicpref.base.names import canonical
from logicpref.base.phrases import suggest
from logicpref.base.problems import Place
from logicpref.formats.cpn.reader import Parsed
from logicpref.formats.cpn.syntax import Statement, Word, WordError

_DEEPEST = 30  # no net or query needs more than four levels


@dataclass(slots=True)
class Element:
    """An XML element. Its `tag` is in upper case, and its `pieces` are those of its text."""

    tag: str
    place: Place
    name: str = ""
    """The attribute of that name, which only Mulan's label files use."""
    pieces: list[str] = field(default_factory=list)
    children: list["Element"] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The element's text, stripped. It is an error if the element has children."""
        self.allow()
        return "".join(self.pieces).strip()

    def word(self, text: str | None = None) -> Word:
        """Return the element's text, or a part of it, as a word at the element's place."""
        name = canonical(self.text if text is None else text.strip())
        return Token("QUOTED", name, line=self.place.line, column=self.place.column)

    def all(self, tag: str) -> list["Element"]:
        """Return the children that have this tag."""
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "Element":
        """Return the only child that has this tag. Any other number of them is an error."""
        found = self.all(tag)
        if len(found) != 1:
            raise XmlError(f"<{self.tag}> needs one <{tag}>, not {len(found)}.", self.place)
        return found[0]

    def allow(self, *tags: str) -> None:
        """Refuse children with other tags, since skipping one might change what the net means."""
        for child in self.children:
            if child.tag not in tags:
                hint = suggest(child.tag, tags) if tags else "Only text does."
                raise XmlError(f"<{child.tag}> does not go in <{self.tag}>. {hint}", child.place)

    def statement(self, kind: str, *parts: Any) -> Parsed:
        """Return a `.cpn` statement of this kind, whose errors point into the XML file."""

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
        if len(self.open) > _DEEPEST:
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
    """Return the root element of any XML file."""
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
