"""Reads and writes the `.cpn` language, which docs/language.md describes.

The entry points are `read` in `reader`, and `Writer` in `writer`. Text becomes a model like this:

1. `source` splits it into statements, so that one mistake does not hide the next.
2. `syntax` parses each with the LALR(1) grammar in grammar/cpn.lark, and `diagnosis` words any
   syntax error. `shortcuts` is a fast path for the statements that fill large files.
3. `declarations` collects the names of variables, features and totals, and `kinds` groups them.
4. `sizes` refuses a file that would expand past the limits.
5. The other statements are applied to one collector, whose class is built up in four modules:
   `preferences` (the net), `utilities` (the utility and ranges), `constraints`, and `contents` (all
   the rest). `outcomes` encodes the outcomes that they mention, and `rows` the rows of a table.

A statement is applied by calling the collector's method that is named after its grammar rule. So to
add a statement, add its rule to the grammar, its keyword to `source.KEYWORDS`, a method to a
collector, and its text to `writer`.
"""
