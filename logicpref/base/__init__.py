"""What every other package needs, and nothing that is about preferences.

- `errors` has every exception, and `problems` an error or warning with its place in a file.
- `phrases` has the pieces that messages are made of.
- `limits` states the size limits, and `arguments` checks the arguments of public functions.
- `files` reads a file and replaces one atomically; `resources` finds the project's own files.
- `names` compares and looks up the names that users choose.
- `arrays` has the numpy types, `masks` sets as bit masks, and `graph` the graph algorithms.
"""
