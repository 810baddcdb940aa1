"""Reads CRISNER's older dialect: conditional preference tables and relative importance."""

from collections import defaultdict
from collections.abc import Iterator

from logicpref.formats.cpn.reader import Parsed
from logicpref.formats.cpn.syntax import Word
from logicpref.formats.xml.rows import Domains, Row, order_in, setting_in
from logicpref.formats.xml.tree import Element

NETWORK = "NETWORK"


def network_statements(root: Element) -> Iterator[Parsed]:
    """Yield the `.cpn` statements for a `<NETWORK>` element."""
    root.allow("NAME", "VARIABLE", "CONDITIONAL-PREFERENCE", "REL-IMP")
    domains = {}
    for element in root.all("VARIABLE"):
        element.allow("NAME", "OUTCOME")
        name, values = element.one("NAME").word(), [each.word() for each in element.all("OUTCOME")]
        domains[str(name)] = values
        yield element.statement("var", name, values)
    rows = [row for table in root.all("CONDITIONAL-PREFERENCE") for row in _rows(table, domains)]
    tested: dict[Word, set[Word]] = defaultdict(set)
    for row in rows:
        tested[row.name].update(name for name, _ in row.tests)
    # A priority cannot put a variable above its parent, but each of its rows can free one.
    freed = {}
    for name, (element, lesser) in _importance(root).items():
        if tested[name].isdisjoint(lesser):
            yield element.statement("priority", [[name], lesser], None)
        else:
            freed[name] = lesser
    for row in rows:
        yield from row._replace(freed=freed.get(row.name, [])).statements(domains)


def _rows(table: Element, domains: Domains) -> Iterator[Row]:
    """Yield the rows of one table. Its `GIVEN` only repeats the variables that they test."""
    table.allow("FOR", "GIVEN", "TABLE")
    name = table.one("FOR").word()
    for body in table.all("TABLE"):
        body.allow("CPTROW")
        for row in body.children:
            row.allow("PARENTVALUE", "PREFERENCE")
            tests = [setting_in(each, text) for each, text in _listed(row, "PARENTVALUE")]
            orders = [order_in(*each, ">", name, domains) for each in _listed(row, "PREFERENCE")]
            yield Row(row, name, tests, orders, [])


def _listed(row: Element, tag: str) -> list[tuple[Element, str]]:
    return [(each, text) for each in row.all(tag) for text in each.text.split(",") if text.strip()]


def _importance(root: Element) -> dict[Word, tuple[Element, list[Word]]]:
    """Return, for each variable, its first `REL-IMP` element and all less important variables.

    They are merged because CRISNER frees them together, in whichever element each is named.
    """
    found: dict[Word, tuple[Element, list[Word]]] = {}
    for element in root.all("REL-IMP"):
        element.allow("IMP-VARIABLE", "IMP-THAN")
        name = element.one("IMP-VARIABLE").word()
        for than in (each for each in element.all("IMP-THAN") if each.text):
            _, lesser = found.setdefault(name, (element, []))
            if than.word() not in lesser:
                lesser.append(than.word())
    return found
