"""The baseline for entailment: the model checker ABC, on the query as a circuit.

Latches hold the outcome. In one step, each variable whose input is on makes a flip that the old
values allow, which is sound in an acyclic net. The output says "at the worse outcome". ABC gets
the variables that our own pruning leaves, and is timed without its start-up and parsing.
"""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.measure import timed
from logicpref.model.masks import members
from logicpref.reasoning.fixing import fix

PROGRAM = "berkeley-abc"
ENGINES = ("bmc3", "pdr")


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


def circuit_of(net, better, worse):
    differing = [x for x in net.moves.flips if better[x] != worse[x]]
    parts = net.moves.around(differing, fix(net.moves, better, worse).fixed)
    flips = {x: own for part in parts for x, own in part.flips.items()}
    circuit = Circuit()
    # A variable has its first value when none of its latches is on.
    latches = {x: [f"x{x}_{v}" for v in range(1, own.size)] for x, own in flips.items()}
    has = {x: [circuit.none_of(names), *names] for x, names in latches.items()}

    def meeting(conditions):
        tests = [circuit.any_of([has[x][v] for v in members(values)]) for x, values in conditions]
        return circuit.all_of(tests)

    for x, own in flips.items():
        allowing = [[] for _ in range(own.size)]
        for move in own.moves:
            excepted = list(map(meeting, move.unless))
            applies = circuit.all_of([meeting(move.needs), circuit.none_of(excepted)])
            for target in members(move.sets[0].values):
                allowing[target].append(applies)
        wishes = [circuit.input()] * 2 if own.size == 2 else [circuit.input() for _ in allowing]
        goes_to = []
        for wish, moves in zip(wishes, allowing):
            goes_to.append(circuit.all_of([wish, circuit.any_of(moves), circuit.none_of(goes_to)]))
        stays = circuit.none_of(goes_to)
        for value, latch in enumerate(latches[x], 1):
            new = circuit.any_of([goes_to[value], circuit.all_of([stays, latch])])
            circuit.lines.append(f".latch {new} {latch} {int(better[x] == value)}")
    return circuit.text(circuit.all_of([has[x][worse[x]] for x in flips]))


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
            output, spent = run(f"read q.aig; {engine} -T {seconds}")
            if "was asserted" in output or "Property proved" in output:
                found = "was asserted" in output, max(0, spent - start_up)
                best = found if best[0] is None or found[1] < best[1] else best
    return best
