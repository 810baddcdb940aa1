"""Graphs of a net, of the order that it gives, and of a proof."""
