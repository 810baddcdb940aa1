"""Keeps the answers of an interview in a `.cpn` file, from which `ask` can resume.

The file has a *head*, down to a line of dashes, that is rewritten on each change. The head has a
copy of the model's statements, so that the file stands alone; the conditions that were given, as
constraints; and the utility that the answers suggest. Outside the head, a line is only ever added,
or removed when its answer is taken back, so the user may write statements of their own there.

Each answer is a `compare` statement that names its variables, so that it keeps its meaning when the
declarations are reordered. A skipped question is a comment.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, extension, read_text, write_atomically
from logicpref.base.phrases import listing
from logicpref.base.problems import Place
from logicpref.elicitation.interview import Interview, open_to_questions
from logicpref.elicitation.results import Choice, Reply
from logicpref.formats.cpn.reader import Entry, read
from logicpref.formats.cpn.source import LINE_BREAK, split
from logicpref.formats.cpn.writer import Writer
from logicpref.formats.io import NOT_CPN_EXTENSIONS, TABLE_EXTENSIONS, dumps, entries_of
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Space
from logicpref.model.domain.units import are_alike
from logicpref.model.domain.variable import unit_statement
from logicpref.model.model import Model
from logicpref.model.transform.finite import statements_of, with_statements_of
from logicpref.model.transform.given import Given, conditioned_on, declared_in

_START = "# An interview. Down to the line of dashes, 'logicpref ask' rewrites this file."
_SOURCES = "# It started from: "
_PROBLEM = "# It is about the problem: "
_GIVEN = "# What was given:"
_UTILITY = "# What the answers suggest so far:"
_END = "# ----------"
_SKIPPED = "# skipped: "
_DROPPED = "# no longer in the model: "
_ANSWER = re.compile(rf"\s*(?:compare |{_SKIPPED})(.*[)}}])\s*# question [0-9]+\b.*")
_BETWEEN_STATEMENTS = re.compile(r"\n(?! +\()")
_DECLARATION = re.compile(r"(?:var|numbers|labels|unit) ")


class Occasion(NamedTuple):
    """What an interview started from and which problem it is about, as the user typed them.

    The file records these because its answers alone do not tell.
    """

    sources: str
    problem: str


class _Lines:
    """The parts of an answer file. Each dict maps line numbers, from 0, to lines.

    Attributes:
        start: The number of the head's first line.
        head: The lines of the head, stripped.
        copy: The copy of the model's statements, within the head.
        outside: All the lines outside the head.
        answers: Those of them that are answers.
        by_hand: The others, which the user wrote.
    """

    def __init__(self, path: PathLike) -> None:
        text = read_text(path).rstrip() if Path(path).is_file() else ""
        lines = LINE_BREAK.split(text) if text else []
        stripped = [line.strip() for line in lines]
        self.start = end = 0
        if _START in stripped:
            self.start = stripped.index(_START)
            if _END not in stripped[self.start :]:
                message = f"the line '{_END}' is gone. Put it back above the first answer."
                raise InputError(message, Place(str(path), self.start + 1), "syntax")
            end = stripped.index(_END, self.start) + 1
        head = range(self.start, end)
        copy_end = next((at for at in head if stripped[at] in (_GIVEN, _UTILITY, _END)), end)
        remarks = (_START, _SOURCES, _PROBLEM)
        self.head = [stripped[at] for at in head]
        self.copy = {
            at: lines[at]
            for at in range(self.start, copy_end)
            if not stripped[at].startswith(remarks)
        }
        self.outside = {at: line for at, line in enumerate(lines) if at not in head}
        self.answers = {at: line for at, line in self.outside.items() if _ANSWER.fullmatch(line)}
        self.by_hand = {at: line for at, line in self.outside.items() if at not in self.answers}

    def remark(self, start: str) -> str:
        """Return the rest of the head's line that begins with `start`, or "" if there is none."""
        return next((line.removeprefix(start) for line in self.head if line.startswith(start)), "")


def is_answer_file(path: PathLike) -> bool:
    """Return whether this is a `.cpn` file with the head of an interview."""
    return extension(path) == ".cpn" and bool(_Lines(path).head)


class AnswerFile:
    """The file of one interview.

    Call `model` and `answers` to resume, then `begin`, and then `add` or `take_back` for each
    answer. The file is read again for each change, so that what an editor adds meanwhile is kept.
    """

    def __init__(self, path: PathLike) -> None:
        if extension(path) in NOT_CPN_EXTENSIONS:
            raise InputError("answers are written as .cpn.", Place(str(path)), "file")
        self._path = path
        self._statements: list[str] = []
        self._head: list[str] = []
        self._has_own_utility = False

    def _entries(self, lines: Mapping[int, str]) -> list[Entry]:
        """Split some lines into statements that keep their line numbers, for error messages."""
        text = "\n".join(lines.get(at, "") for at in range(max(lines, default=0) + 1))
        return list(split(text, str(self._path)))

    def occasion(self) -> Occasion | None:
        """Return the occasion of the last run, or None if it left no answers."""
        lines = _Lines(self._path)
        if lines.head and lines.answers:
            return Occasion(lines.remark(_SOURCES), lines.remark(_PROBLEM))
        return None

    def declared(self) -> Space | None:
        """Return the variables that the head declares, or None if it declares none."""
        copy = _Lines(self._path).copy
        entries = self._entries({at: line for at, line in copy.items() if _DECLARATION.match(line)})
        return read(entries, str(self._path)).space if entries else None

    def has_a_model(self, *, beyond_variables: bool) -> bool:
        """Return whether the file holds a model.

        With `beyond_variables`, a head that only declares variables does not count.
        """
        lines = _Lines(self._path)
        if not lines.head:
            return bool(self._entries(lines.outside))
        return bool(_statements_beyond_variables(lines.copy.values())) or not beyond_variables

    def model(self, files: Sequence[PathLike], stated: Model | None) -> Model:
        """Return the interview's model, with the statements that the user added to this file.

        It is based on `stated`, which was read from `files`. If that is None, it is based on the
        copy.
        """
        lines = _Lines(self._path)
        added = self._entries(lines.by_hand)
        if stated is None:
            entries = self._entries(lines.copy)
            self._statements = list(lines.copy.values())
        else:
            stated = open_to_questions(stated)
            self._statements = [*_statements_text(stated).splitlines(), ""]
            if not added:
                return stated
            is_text = files and not set(map(extension, files)).intersection(TABLE_EXTENSIONS)
            entries = entries_of(files) if is_text else list(split(dumps(stated), str(self._path)))
        model = read([*entries, *added], str(self._path))
        stated_utility = (stated.utility, stated.slopes) if stated else ((), ())
        self._has_own_utility = sum(map(len, stated_utility)) < len(model.utility + model.slopes)
        return model

    def answers(self, model: Model) -> list[Reply]:
        """Return the saved answers. It is an error if they are about other variables."""
        lines = _Lines(self._path)
        if not lines.answers:
            return []
        self._require_same_variables(model.space)
        compares = {at: _ANSWER.sub(r"compare \1", line) for at, line in lines.answers.items()}
        declarations = split(dumps(Model.of(Net(model.space))), "the model")
        saved = read([*declarations, *self._entries(compares)], str(self._path))
        pairs, replies = saved.comparisons, []
        for better, worse, tie, line in zip(pairs.better, pairs.worse, pairs.tie, pairs.line):
            is_skipped = lines.answers[line - 1].lstrip().startswith(_SKIPPED)
            answer: Choice = "skip" if is_skipped else "=" if tie else "a"
            replies.append(Reply(saved.space.decode(better), saved.space.decode(worse), answer))
        return replies

    def _require_same_variables(self, space: Space) -> None:
        old = self.declared() or space
        changes = {
            "new": [name for name in space.names if name not in old.index],
            "gone": [name for name in old.names if name not in space.index],
        }
        if changed := "; ".join(
            f"{how}: {listing(names)}" for how, names in changes.items() if names
        ):
            message = (
                f"its answers are about other variables ({changed}). Start a new file with -o."
            )
            raise InputError(message, Place(str(self._path)), "bad-outcome")
        for name, unit in old.units.items():
            if (now := space.units.get(name)) is None or not are_alike([unit, now]):
                message = (
                    f"its answers have {name} in {unit}. Make the model say "
                    f"{unit_statement(name, unit)!r}, or start a new file with -o."
                )
                raise InputError(message, Place(str(self._path)), "bad-outcome")

    def begin(self, interview: Interview, model: Model, given: Given, occasion: Occasion) -> int:
        """Write the head, and return how many statements of the old copy are no longer in it.

        Those statements are kept as comments.
        """
        lines = _Lines(self._path)
        if self._statements:
            remarks = zip((_SOURCES, _PROBLEM), occasion)
            self._head = [_START, *(start + text for start, text in remarks if text)]
            self._head += self._statements
            self._head += _section(_GIVEN, _given_as_constraints(model, given))
        kept = set(_statements_beyond_variables(self._statements))
        dropped = [s for s in _statements_beyond_variables(lines.copy.values()) if s not in kept]
        comments = [_DROPPED + line for statement in dropped for line in statement.split("\n")]
        self._write(interview, lines, added=comments)
        return len(dropped)

    def add(self, interview: Interview) -> None:
        """Append the interview's last answer, and update the head."""
        line = _answer_line(interview.model, interview.answers_by_outcome[-1])
        line += f"  # question {interview.asked}"
        a, b, answer = interview.answers[-1]
        if isinstance(a, str) and isinstance(b, str):
            one, other = map(quote, (b, a) if answer == "b" else (a, b))
            line += f": {one} {'over' if answer in ('a', 'b') else 'and'} {other}"
        self._write(interview, _Lines(self._path), added=[line])

    def take_back(self, interview: Interview) -> None:
        """Remove the file's last answer, and update the head."""
        lines = _Lines(self._path)
        if lines.answers:
            del lines.outside[max(lines.answers)]
        self._write(interview, lines, added=[])

    def _write(self, interview: Interview, lines: _Lines, added: Sequence[str]) -> None:
        """Rewrite the file. One that had its own declarations from the start gets no head."""
        head = self._head
        if head:
            utility = [] if self._has_own_utility else list(Writer(interview.model).utility())
            head = [*head, *_section(_UTILITY, utility), _END]
        kept = list(lines.outside.values())
        text = "\n".join([*kept[: lines.start], *head, *kept[lines.start :], *added])
        write_atomically(self._path, text + "\n")


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return [title, *lines] if lines else []


def _statements_beyond_variables(copy: Iterable[str]) -> list[str]:
    """Return the statements in some lines of the writer's. Only a table takes more than one."""
    statements = _BETWEEN_STATEMENTS.split("\n".join(copy))
    return [each for each in statements if each.strip() and not _DECLARATION.match(each)]


def _statements_text(model: Model) -> str:
    net_only = replace(
        statements_of(model), utility=(), slopes=(), worth_of_none=None, spreads=(), comment=""
    )
    return dumps(with_statements_of(net_only, model))


def _given_as_constraints(model: Model, given: Given) -> list[str]:
    model = conditioned_on(model, declared_in(model, given))
    return [Writer(model).constraint(each) for each in model.constraints if each.given]


def _answer_line(model: Model, reply: Reply) -> str:
    """Return a `compare` statement, or a comment for a question that was skipped."""
    a, b, answer = reply
    outcomes = [b, a] if answer == "b" else [a, b]
    model = Model.of(Net(model.space)).including(outcomes)
    better, worse = (Writer(model).by_name(model.point(outcome)) for outcome in outcomes)
    pair = f"{better} {'>' if answer in ('a', 'b') else '~'} {worse}"
    return _SKIPPED + pair if answer == "skip" else f"compare {pair}"


def case_statements(interview: Interview, name: str, problem: Mapping[str, Value]) -> list[str]:
    """Return the statements of a new case that has the interview's answers as its feedback."""
    features = ", ".join(f"{quote(key)} = {quote(str(value))}" for key, value in problem.items())
    return [
        f"case {quote(name)}" + (f" ({features})" if features else ""),
        *(f"{statement} in {quote(name)}" for statement in answer_statements(interview)),
    ]


def answer_statements(interview: Interview) -> list[str]:
    """Return a `compare` statement for each question that was not skipped."""
    model = interview.model
    answered = (reply for reply in interview.answers_by_outcome if reply.answer != "skip")
    return [_answer_line(model, reply) for reply in answered]
