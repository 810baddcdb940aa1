"""Analyses `.cpn` text while it is being typed, for the language server and the studio.

The ordinary reader gives no model for a file with errors, but an editor needs answers about
half-written text. The entry point is `draft.Draft`, an immutable snapshot of the text.

Questions about words need no model, and are answered from single statements:

- `unfinished` parses the longest valid prefix of a statement, and completes it with empty tokens.
- `roles` says what each word of that statement is, such as a variable, a value or a keyword.
- `draft` builds the symbol table from those roles: where each name is declared and used.
- `completion`, `descriptions` (hover text) and `renaming` answer an editor's requests from it.

The studio's tabs keep their logic here too. `configuring` says what each control of a configurator
shows and does, and `effects` what a statement on offer would do to a ranking.

Errors, verdicts and warnings need a model, and are worked out in the background:

- `review` is called after each edit, through `start_review`, and reports results as they come.
- `reading` gives it every error, and the model of the statements that have none.
- `blame` rewords errors that the symbol table explains better.
- `plausible` restates a cycle with numbers that a user could meet.
- `worker` runs it in a thread, and cancels it when the text changes again.

Two modules serve the studio's controls: `preferring` writes a clicked order into the text, and
`conditions` reads what is typed into the field Given.
"""
