"""Reads the XML nets and queries of GenCPnet and CRISNER as statements of the language."""

from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from logicpref.base.errors import XmlError
from logicpref.formats.cpn.reader import Parsed
from logicpref.formats.cpn.syntax import OutcomeText, Word
from logicpref.formats.xml.network import NETWORK, network_statements
from logicpref.formats.xml.rows import Domains, Row, order_in, setting_in
from logicpref.formats.xml.tree import Element

NET = "PREFERENCE-SPECIFICATION"
QUERY = "PREFERENCE-QUERY"
VARIABLE = "PREFERENCE-VARIABLE"
STATEMENT = "PREFERENCE-STATEMENT"
_NET_FILE = "PREFERENCE-SPECIFICATION-FILENAME"


def net_file(query: Element) -> Path:
    """Return the path of the net that a query names. It is looked for in the query's folder."""
    return Path(query.place.file).parent / PureWindowsPath(query.one(_NET_FILE).text).name


def statements(root: Element) -> Iterator[Parsed]:
    """Yield the `.cpn` statements for the root element of a net or a query."""
    if root.tag == QUERY:
        yield _query(root)
        return
    if root.tag == NETWORK:
        yield from network_statements(root)
        return
    if root.tag != NET:
        raise XmlError(f"expected <{NET}> or <{QUERY}>, not <{root.tag}>.", root.place)
    root.allow(VARIABLE, STATEMENT, "FILE-NAME")
    domains = {}
    for element in root.all(VARIABLE):
        element.allow("VARIABLE-NAME", "DOMAIN-VALUE")
        name = element.one("VARIABLE-NAME").word()
        values = [value.word() for value in element.all("DOMAIN-VALUE")]
        domains[str(name)] = values
        yield element.statement("var", name, values)
    for element in root.all(STATEMENT):
        yield from _rules(element, domains)


def _rules(element: Element, domains: Domains) -> Iterator[Parsed]:
    element.allow("STATEMENT-ID", "ID", VARIABLE, "CONDITION", "PREFERENCE", "REGARDLESS-OF")
    name = element.one(VARIABLE).word()
    tests = [setting_in(each, each.text) for each in element.all("CONDITION") if each.text]
    freed = [each.word() for each in element.all("REGARDLESS-OF") if each.text]
    orders = [order_in(each, each.text, ":", name, domains) for each in element.all("PREFERENCE")]
    yield from Row(element, name, tests, orders, freed).statements(domains)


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
