"""The studio: a local web page with an editor for a model, and live answers beside it.

It is built on NiceGUI and CodeMirror, and analyses the text with `logicpref.editing`. The entry
point is `server.serve`, which the command `logicpref studio` calls.

The server holds the state that all browser tabs share:

- `server` listens on the loopback address, and `guard` refuses any request without the token.
- `projects` opens the files or an example. `items` watches the catalogue's file.
- `shelf` keeps the models that were started on the welcome page, with their uploads.
- `files` holds each file's text, saves it, and keeps unsaved work in a recovery file.
- `elicitation` does the same for the givens and the interview's answers.

Each browser tab has its own elements:

- `page` lays them out and connects them. Without a file, `welcome` comes first.
- `address` keeps what is in view through a reload. `manual` shows the pages of the manual.
- `writing` is the side with the editors and the list of problems, and `saving` adds its buttons.
- `preferences` has the buttons below the editor that write a rule.
- `editor` is the server's half of `editor.js`. The two exchange changes as `splices`.
- `panels` are the tabs with the answers, and `givens` is the field for conditions above them.
- `downloads` has the buttons that give a result as a report or a table.
- `widgets` has the small elements that all of these use, and `wording` fits messages to the page.

Typing goes from `editor.js` through `editor` to the open file, which announces the change to every
page. Each page then starts a background review, and passes the resulting model to its panels.
"""
