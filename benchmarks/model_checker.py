"""The baseline for entailment: the model checker ABC, on the query as a circuit.

Latches hold the outcome. In one step each variable has a turn, children first, to make a flip and
any other move that sets it, if inputs say so. The output says "at the worse outcome". ABC gets
the variables that our own pruning leaves, and is timed without its start-up and parsing.
"""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.measure import timed
from logicpref.base.masks import members
from logicpref.reasoning.prefilters.fixing import fix

PROGRAM = "berkeley-abc"
ENGINES = ("bmc3", "pdr")
_REPEATED_BELOW = 0.5  # seconds; the best of three, as for the start-up that is taken off


class Circuit:
    """BLIF text. A signal is a name."""

    def __init__(self):
        self.inputs = []
        self.lines = []

    def gate(self, signals, rows):
        name = f"g{len(self.lines)}"
        self.lines += [" ".join([".names", *signals, name]), *rows]
        return name

    def all_of(self, signals):
        return self.gate(signals, [f"{'1' * len(signals)} 1".strip()])

    def none_of(self, signals):
        return self.gate(signals, [f"{'0' * len(signals)} 1".strip()])

    def any_of(self, signals):
        return self.none_of([self.none_of(signals)])

    def input(self):
        self.inputs.append(f"i{len(self.inputs)}")
        return self.inputs[-1]

    def text(self, output):
        head = [".model query", " ".join([".inputs", *self.inputs]), f".outputs {output}"]
        return "\n".join([*head, *self.lines, ".end", ""])


class Step(Circuit):
    """`has[x][v]` says that x has the value v, after the turns so far."""

    def __init__(self, sizes):
        super().__init__()
        # A variable has its first value when none of its latches is on.
        self.latches = {x: [f"x{x}_{v}" for v in range(1, size)] for x, size in sizes.items()}
        self.has = {x: [self.none_of(names), *names] for x, names in self.latches.items()}

    def meeting(self, conditions):
        tests = [self.any_of([self.has[x][v] for v in members(vs)]) for x, vs in conditions]
        return self.all_of(tests)

    def applying(self, move):
        return self.all_of(
            [self.meeting(move.needs), self.none_of([*map(self.meeting, move.unless)])]
        )

    def first_wished(self, allowed):
        """Of some signals, the first that is on and whose input is on too."""
        taken = []
        for signal in allowed:
            taken.append(self.all_of([self.input(), signal, self.none_of(taken)]))
        return taken

    def assign(self, x, goes_to):
        stays = self.none_of(goes_to)
        kept = (self.all_of([stays, old]) for old in self.has[x])
        self.has[x] = [self.any_of(list(pair)) for pair in zip(goes_to, kept)]

    def single_turn(self, x, moves, frees=()):
        allowing = [[] for _ in self.has[x]]
        for move in moves:
            applies = self.applying(move)
            for target in members(move.sets[0].values):
                allowing[target].append(applies)
        allowed = list(map(self.any_of, allowing))
        if len(allowed) == 2:
            spec = self.input()
            goes_to = [self.all_of([spec, signal]) for signal in allowed]
        else:
            goes_to = self.first_wished(allowed)
        self.assign(x, goes_to)
        self.free(frees, self.any_of(goes_to))

    def trade_turn(self, move):
        (made,) = self.first_wished([self.applying(move)])
        for x, values in move.sets:
            self.assign(
                x, [made if values >> v & 1 else self.any_of([]) for v in range(len(self.has[x]))]
            )
        self.free(move.frees, made)

    def free(self, variables, made):
        for x in variables:
            self.assign(x, self.first_wished([made] * len(self.has[x])))


def circuit_of(net, better, worse):
    differing = [x for x in net.moves.flips if better[x] != worse[x]]
    parts = net.moves.around(differing, fix(net.moves, better, worse).fixed)
    step = Step({x: net.space.sizes[x] for part in parts for x in part.flips})
    at_goal = step.all_of([values[worse[x]] for x, values in step.has.items()])
    for part in parts:
        for x in reversed(part.flips):
            step.single_turn(x, part.flips[x].moves)
            for family in (each for each in part.changing.get(x, ()) if each.sets[0] == x):
                if len(family.sets) == 1:
                    step.single_turn(x, family.moves, family.frees)
                else:
                    for move in family.moves:
                        step.trade_turn(move)
    for x, latches in step.latches.items():
        for value, latch in enumerate(latches, 1):
            step.lines.append(f".latch {step.has[x][value]} {latch} {int(better[x] == value)}")
    return step.text(at_goal)


def model_check(net, better, worse, seconds):
    """The verdict of the quicker engine and its time; or None, and the limit."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "q.blif").write_text(circuit_of(net, better, worse))

        def run(command):
            arguments = [PROGRAM, "-c", command]
            return timed(subprocess.check_output, arguments, cwd=folder, text=True)

        run("read_blif q.blif; strash; zero; write_aiger q.aig")
        start_up = min(run("read q.aig")[1] for _ in range(3))
        best = None, seconds
        for engine in ENGINES[::-1]:
            if engine == "bmc3" and best[0] is False:
                break  # it can only say yes
            command = f"read q.aig; {engine} -T {seconds}"
            output, spent = run(command)
            if spent < _REPEATED_BELOW:
                spent = min(spent, run(command)[1], run(command)[1])
            if "was asserted" in output or "Property proved" in output:
                found = "was asserted" in output, max(0, spent - start_up)
                best = found if best[0] is None or found[1] < best[1] else best
    return best
