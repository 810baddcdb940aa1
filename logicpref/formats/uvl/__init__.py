"""Reads a feature model in the Universal Variability Language (UVL) as `.cpn` statements.

The entry point is `statements` in `reader`. A feature becomes a label, the tree and the constraints
become `require` statements, and a numeric attribute becomes a total.

- `syntax` runs the parser for grammar/uvl.lark, follows the indentation, and words syntax errors.
- `formulas` translates constraints, and refuses the arithmetic that has no counterpart here.
- `reader` translates the tree of features and their attributes.
"""
