"""`why`: sets two outcomes side by side, and explains how they stand to each other.

The entry point is the module `why`. It asks `reasoning.queries.entails` about both directions,
which gives the relation and its proof. For items with blank cells, `blanks` does so for each way to
fill them in that could matter. `suggestions` then sorts the variables that differ by the
side that they speak for. For an incomparable pair, it also drafts statements that would decide it.
"""
