"""`agree`: orders a catalogue's items for several people, who each have a model of their own.

The models are never merged, so members may disagree and may use different columns. The entry point
is the module `agree`, and a call takes this path:

1. `members` reads the same items for each member's model.
2. `vetoes` collects everyone's constraints, and finds those that clash if no item is left.
3. `preferences` decides, for one member, each pair of the items that nobody vetoes.
4. `tally` counts the items that each member prefers to each item, and sorts by those counts.
5. `clashes` finds where the members disagree, and what each gives up for an item.
"""
