"""Thin wrappers around the external solvers, and the control of time and parallel work.

The rest of the code reaches a solver through this package, so that deadlines and Ctrl-C are handled
in one place. A public function makes a `Deadline` from its `timeout` and passes it down. A wrapper
raises `OutOfTimeError` once it has passed, and the public function turns that into an unknown or
incomplete result.

The solvers:

- `sat` runs MiniSat, and `maxsat` the RC2 algorithm for weighted MaxSAT, both from PySAT.
- `bits` encodes variables with finite domains as SAT variables, and `cardinality` counts of them.
- `cpsat` runs CP-SAT from OR-Tools, for problems with linear sums.
- `asp` runs clingo, for answer set programs.
- `linear` runs HiGHS, for linear programs.

Time and parallel work:

- `deadline` defines the time limits.
- `waiting` runs a solver in a thread, so that it can be stopped.
- `interrupts` keeps a Ctrl-C that Python would drop.
- `portfolio` shares one thread's time among several methods.
- `jobs` runs work in several processes, and `cluster` on a Dask cluster.
"""
