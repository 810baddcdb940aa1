"""The `logicpref` command line, built on click.

A command reads its arguments, calls the library, and prints a view of the result. It holds no
reasoning of its own. The entry point is `main.main`, and a call passes through these modules:

1. `main` sets up the process: encodings, signals and garbage collection.
2. `run` calls click, and turns any error into a message and an exit status from `status`.
3. `commands` lists the commands, and imports only the module of the one that was asked for.
4. That command loads its files with `inputs`, or with `columns` if they may be choices in CSV.
5. It calls the library, and hands the result to `logicpref.views`, which returns lines of text.
6. `output` prints those lines, or JSON. During long work, `progress` shows how far it has got.

The commands are grouped by task, and `options` defines the flags that they share:

- `init`: the starter model for a catalogue.
- `reasoning`: check, query and verify.
- `choosing`: best, rank, why and diff.
- `configuring`: options.
- `groups`: agree.
- `ask`: the interview, with `dialogues` for its input and output, and `resuming` for its files.
- `learning`: learn, evaluate and shares.
- `cbr`: ideal, recommend and retain, the commands of case-based reasoning.
- `files`: draw and convert.
- `editors`: studio and lsp.
- `generate` and `experiments`: random nets, and the studies.

To add a command, write it in one of these modules and name it in `commands._TASKS`. Its docstring
is its `--help` text, and the tests run the example in it.
"""
