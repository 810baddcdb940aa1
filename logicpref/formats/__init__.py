"""Reads and writes the files that hold models, data and answers.

The entry points are `load`, `loads`, `dump` and `dumps` in `io`, which picks a format by the file's
extension. Names become integer codes here, so that the rest of the package works on codes.

- `cpn` is logicpref's own language, and the only format that holds all of a model.
- `xml` holds the nets and queries of GenCPnet and CRISNER. It is read as `.cpn` statements.
- `uvl` reads feature models, and `dimacs` formulas in CNF. They too are read as `.cpn` statements.
- `named_constraints` has `Allow` and `Require`, by which a program gives constraints to `build`.
- `members` reads the models of a group, each from the shared files and a file of its own.
- `arff` reads multi-label data as a case base.
- `preflib` reads PrefLib's rankings as comparisons.

CSV files are read by the packages `surveys` and `catalogue`. The other modules keep work on disk:

- `starter` writes a first model for a catalogue, with rules to choose from.
- `allow_table` writes a spreadsheet of combinations as an `allow` statement.
- `retain` appends statements to a `.cpn` file safely.
- `interviews` keeps the answers of an interview in a `.cpn` file, so that it can be resumed.
- `recovery` keeps unsaved work through a crash.
- `answers` reads the saved answers to queries, for `verify`.
- `results` holds what the commands that only write a file have to report.

To add a format, write a reader that returns a `Model`, and list its extension in `io`.
"""
