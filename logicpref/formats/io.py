"""`load` and `dump`: the format follows the file's extension."""

from collections.abc import Sequence

from logicpref.base.arguments import require_type
from logicpref.base.errors import InputError, XmlError
from logicpref.base.files import PathLike, extension, identity, read_text, write_atomically
from logicpref.base.phrases import listing
from logicpref.base.problems import Place
from logicpref.formats.cpn.reader import Entry, read
from logicpref.formats.cpn.source import split
from logicpref.formats.cpn.writer import Writer
from logicpref.formats.xml import reader as xml_reader
from logicpref.formats.xml.tree import read_tree
from logicpref.formats.xml.writer import left_out, xml_text
from logicpref.model.model import Model, require_model

CSV_EXTENSIONS = (".csv", ".tsv")
# The kinds from .wmd on are graphs, which the reader refuses by name.
PREFLIB_EXTENSIONS = (
    ".soc",
    ".soi",
    ".toc",
    ".toi",
    ".cat",
    ".wmd",
    ".tog",
    ".mjg",
    ".wmg",
    ".pwg",
)
TABLE_EXTENSIONS = (*CSV_EXTENSIONS, *PREFLIB_EXTENSIONS, ".arff")


def load(*paths: PathLike) -> Model:
    """Read `.cpn` files, XML nets and XML queries as one model.

    XML queries that are given alone bring in the net that they name. An ARFF or PrefLib file, or a
    CSV file with a row per pair, is read alone; `load_choices` reads the other CSV layouts.
    """
    if not paths:
        raise InputError("name at least one file.")
    if set(map(extension, paths)).intersection(TABLE_EXTENSIONS):
        if len(paths) > 1:
            raise InputError("a table of data is read alone. To add to one, convert it to .cpn.")
        return _load_table(paths[0])
    return read(entries_of(paths), str(paths[0]))


def entries_of(paths: Sequence[PathLike]) -> list[Entry]:
    """The statements of some `.cpn` and XML files."""
    entries: list[Entry] = []
    queries = []
    files = list({identity(path): path for path in paths}.values())
    for path in files:
        if extension(path) == ".xml":
            root = read_tree(path)
            entries += xml_reader.statements(root)
            if root.tag == xml_reader.QUERY:
                queries.append(root)
        else:
            entries += split(read_text(path), str(path))
    nets = list(dict.fromkeys(map(xml_reader.net_file, queries)))
    if len(nets) > 1:
        raise XmlError(
            f"these queries are about different nets: {listing(nets)}. Take one at a time."
        )
    if len(queries) == len(files):
        entries += xml_reader.statements(read_tree(nets[0]))
    return entries


def _load_table(path: PathLike) -> Model:
    """These readers are imported here, because most runs need none of them."""
    from logicpref.formats.arff.cases import read_arff
    from logicpref.formats.preflib import read_preflib
    from logicpref.surveys.choices import load_choices

    if extension(path) in PREFLIB_EXTENSIONS:
        return read_preflib(path)
    return read_arff(path) if extension(path) == ".arff" else load_choices(path)


def loads(text: str) -> Model:
    """Read a model from `.cpn` text."""
    require_type("the text", text, str, "a str")
    return read(split(text, "<text>"), "<text>")


def dumps(model: Model) -> str:
    """A model as `.cpn` text, which `loads` reads back equal."""
    require_model(model)
    return Writer(model).text()


def dump(model: Model, path: PathLike) -> tuple[str, ...]:
    """Write `.cpn` text or an XML net, whole or not at all. Returns notes on anything left out."""
    require_model(model)
    if extension(path) in TABLE_EXTENSIONS:
        raise InputError("a model is written as .cpn or .xml.", Place(str(path)))
    if extension(path) != ".xml":
        write_atomically(path, dumps(model))
        return ()
    write_atomically(path, xml_text(model.net))
    if lost := left_out(model):
        note = f"XML holds only variables, rules and priorities. Left out: {listing(lost, 20)}."
        if model.net.trade_offs or model.net.indifferences:
            note += " So it may entail less."
        return (note,)
    return ()
