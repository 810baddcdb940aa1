"""The tabs beside the studio's editor, each of which shows the result of a library call.

- `panel` is the base class. It runs the call in a thread, and cancels it when the text changes.
- `net` shows the CP-net and the verdicts, and `proof` steps through the proof of one of them.
- `best` lists the undominated outcomes.
- `configure` shows which values of a product are still open, and takes choices.
- `catalogue` ranks the items, and `comparison` explains how two of them compare.
- `interview` asks the user questions to find their best choice.
- `search` compares exact search for the ideal solution with hill climbing.

To add a tab, subclass `Panel`, implement `work`, and register it in `logicpref.studio.page`.
"""
