"""An independent check of every answer, by answer set programming on clingo.

The programs in encodings/ state the definitions of moves and proofs directly. They see only the
statements as they were written, and none of the compiled moves that the searches use. So a bug in a
search or in the compiler cannot also hide in the check.

- `checker` is the entry point for `verify`. It checks each form of proof.
- `engine` decides a query with clingo alone, for `engine="asp"`.
- `facts` writes a net as facts, for both, and `automata` writes the automata that support a walk.
- `reachability` runs explicit-state search in clingo, for both.
"""
