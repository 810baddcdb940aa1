"""Loads and saves models. The format of a file follows from its extension."""

from collections.abc import Sequence

from logicpref.base.arguments import require_type
from logicpref.base.errors import InputError, XmlError
from logicpref.base.files import PathLike, extension, identity, read_text, write_atomically
from logicpref.base.phrases import listing
from logicpref.base.problems import Place
from logicpref.formats import dimacs
from logicpref.formats.cpn.reader import Entry, read
from logicpref.formats.cpn.source import split
from logicpref.formats.cpn.writer import Writer
from logicpref.formats.uvl import reader as uvl_reader
from logicpref.formats.xml import reader as xml_reader
from logicpref.formats.xml.tree import read_tree
from logicpref.formats.xml.writer import left_out, xml_text
from logicpref.model.model import Model, require_model
from logicpref.tables.table import WORKBOOK_EXTENSIONS

SPREADSHEET_EXTENSIONS = (".csv", ".tsv", *WORKBOOK_EXTENSIONS)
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
TABLE_EXTENSIONS = (*SPREADSHEET_EXTENSIONS, *PREFLIB_EXTENSIONS, ".arff")
DIMACS_EXTENSIONS = (".dimacs", ".cnf")
_ONLY_READ = (".uvl", *DIMACS_EXTENSIONS, *TABLE_EXTENSIONS)
NOT_CPN_EXTENSIONS = (".xml", *_ONLY_READ)


def load(*paths: PathLike) -> Model:
    r"""Read one or more files as one model.

    `.cpn`, UVL and DIMACS files, XML nets and XML queries can be combined. XML queries that are
    given alone bring in the net that they name. An ARFF or PrefLib file, or a CSV file or workbook
    with a row per pair, must be read alone. `load_choices` reads the other layouts of such tables.

    Args:
        *paths: The files. One whose extension is not known is read as `.cpn` text.

    Returns:
        The model. Its `notes` tell of any data that was left out or had to be interpreted.

    Raises:
        InputError: If a file cannot be read, is not valid, or is past a limit. Its `problems` give
            the place of each mistake.

    Example:
        >>> import logicpref as lp
        >>> from pathlib import Path
        >>> _ = Path("wine.cpn").write_text("var wine: red, white\nprefer wine: red > white\n")
        >>> lp.load("wine.cpn").variables
        {'wine': ('red', 'white')}
    """
    if not paths:
        raise InputError("name at least one file.")
    if set(map(extension, paths)).intersection(TABLE_EXTENSIONS):
        if len(paths) > 1:
            raise InputError("a table of data is read alone. To add to one, convert it to .cpn.")
        return _load_table(paths[0])
    return read(entries_of(paths), str(paths[0]))


def entries_of(paths: Sequence[PathLike]) -> list[Entry]:
    """Return the statements of some files that hold no table. One named twice is read once."""
    entries: list[Entry] = []
    queries = []
    files = list({identity(path): path for path in paths}.values())
    for path in files:
        if extension(path) == ".xml":
            root = read_tree(path)
            entries += xml_reader.statements(root)
            if root.tag == xml_reader.QUERY:
                queries.append(root)
        elif extension(path) == ".uvl":
            entries += uvl_reader.statements(read_text(path), str(path))
        elif extension(path) in DIMACS_EXTENSIONS:
            entries += dimacs.statements(read_text(path), str(path))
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
    """Read a file of data. The readers are imported here because most runs need none of them."""
    from logicpref.formats.arff.cases import read_arff
    from logicpref.formats.preflib import read_preflib
    from logicpref.surveys.choices import load_choices

    if extension(path) in PREFLIB_EXTENSIONS:
        return read_preflib(path)
    return read_arff(path) if extension(path) == ".arff" else load_choices(path)


def loads(text: str) -> Model:
    r"""Read a model from `.cpn` text.

    Args:
        text: Statements in the language that docs/language.md describes, in any order.

    Returns:
        The model.

    Raises:
        InputError: If the text is not valid, or is past a limit. Its `problems` give the line and
            column of each mistake.

    Example:
        >>> import logicpref as lp
        >>> lp.loads("var wine: red, white\nprefer wine: red > white").variables
        {'wine': ('red', 'white')}
    """
    require_type("the text", text, str, "a str")
    return read(split(text, "<text>"), "<text>")


def dumps(model: Model) -> str:
    r"""Write a model as `.cpn` text.

    Args:
        model: The model to write.

    Returns:
        Text that `loads` reads back as an equal model. It is in a standard order and spelling,
        without the comments of any file that the model was read from.

    Raises:
        InputError: If `model` is not a model.

    Example:
        >>> import logicpref as lp
        >>> lp.dumps(lp.loads("prefer wine:red>white\nvar wine:red,white")).splitlines()
        ['var wine: red, white', '', 'prefer wine: red > white']
    """
    require_model(model)
    return Writer(model).text()


def dump(model: Model, path: PathLike) -> tuple[str, ...]:
    r"""Write a model to a file, as `.cpn` text or as an XML net.

    The file is replaced in one step, so a failure leaves any old file as it was.

    Args:
        model: The model to write.
        path: The file. It is written as XML if its name ends in `.xml`.

    Returns:
        Notes on anything that was left out. There are none for `.cpn` text, but XML holds only
        variables, rules and priorities.

    Raises:
        InputError: If the file cannot be written, has the extension of a format that is only read,
            or is XML and the model has a `numbers` variable or a name that XML cannot hold.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads("var wine: red, white\nprefer wine: red > white")
        >>> lp.dump(model, "wine.xml")
        ()
        >>> lp.load("wine.xml") == model
        True
    """
    require_model(model)
    if extension(path) in _ONLY_READ:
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
