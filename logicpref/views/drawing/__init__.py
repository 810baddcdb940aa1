"""Draws a CP-net, the order that it induces, or a proof, as a graph.

The entry points are the public `draw_net`, `draw_order` and `draw_proof`. Each builds a `Picture`,
which is a list of boxes and arrows without positions. Graphviz or Mermaid lays it out later.

- `nets` draws the parent graph, with each variable's conditional preference table.
- `orders` draws the Hasse diagram of dominance, and falls back on `layers` if that is too large.
- `proofs` draws a flipping sequence, a cycle or a refutation.
- `parts` defines the boxes and arrows, and `pictures` the `Picture` that holds and saves them.
- `dot` and `mermaid` write a picture in those two languages.
"""
