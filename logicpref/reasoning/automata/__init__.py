"""Dominance testing in long, thin nets, by variable elimination with finite automata.

Variables are eliminated children first. All that the remaining variables need to know about the
eliminated ones is an automaton. It reads the successive values of their remaining parents, and
accepts if those let all the eliminated variables reach their targets. The method is exact. Its
cost grows with the number of such parents, and hardly with the length of a flipping sequence.

- `automaton` defines these automata, and minimises them.
- `elimination` chooses the order of the variables, and builds an automaton for each.
- `sequences` reads a flipping sequence off the automata.
"""
