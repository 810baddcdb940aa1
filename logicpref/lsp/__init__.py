"""A language server for `.cpn` files, which speaks the Language Server Protocol through pygls.

The analysis itself is in `logicpref.editing`, and this package translates it to the protocol. The
entry point is `server.serve`, which the command `logicpref lsp` calls. A message passes through:

- `stdio`, which reads it from standard input and handles the end of the process.
- `server`, which routes it to the open document that it is about.
- `documents`, which holds each file's text, restarts its review on an edit, and converts positions.
- `features`, which has a function for each request, such as hover, completion or rename.

Diagnostics are pushed to the editor whenever the background review has a new result.
"""
