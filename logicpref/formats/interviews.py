"""The file that an interview keeps its answers in.

It starts with a part that is rewritten: a copy of the model's statements, so that the file stands
alone, and the utility that the answers suggest. Below that, lines are only added, or taken back.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from logicpref.asking.interview import Interview
from logicpref.asking.results import Choice, Reply
from logicpref.errors import InputError
from logicpref.formats.cpn.reader import Entry, read
from logicpref.formats.cpn.source import LINE_BREAK, split
from logicpref.formats.cpn.writer import Writer
from logicpref.formats.files import PathLike, extension, read_text, write_atomically
from logicpref.formats.io import TABLE_EXTENSIONS, dumps, entries_of
from logicpref.model.model import Model
from logicpref.model.net import Net
from logicpref.model.quoting import quote
from logicpref.model.sampling import statements_of, with_statements_of
from logicpref.problems import Place

_START = "# An interview. Down to the line of dashes, 'logicpref ask' rewrites this file."
_UTILITY = "# What the answers suggest so far:"
_END = "# ----------"
_SKIPPED = "# skipped: "
_ANSWER = re.compile(rf"(?:compare |{_SKIPPED})(.*)  # question [0-9]+\b.*")


class _Parts(NamedTuple):
    """The lines of the `copy` of the statements, of the `utility`, and the `rest`."""

    copy: list[str]
    utility: list[str]
    rest: list[str]


class AnswerFile:
    """It is read anew for each change, so that what an editor adds meanwhile is kept."""

    def __init__(self, path: PathLike) -> None:
        if extension(path) in (".xml", *TABLE_EXTENSIONS):
            raise InputError("answers are written as .cpn.", Place(str(path)), "file")
        self._path = path
        self._statements: list[str] = []
        self._has_own_utility = False

    def _parts(self) -> _Parts:
        text = read_text(self._path) if Path(self._path).is_file() else ""
        lines = LINE_BREAK.split(text.rstrip()) if text.strip() else []
        if not (lines[:1] == [_START] and _END in lines):
            return _Parts([], [], lines)
        end = lines.index(_END)
        utility = lines.index(_UTILITY) if _UTILITY in lines[:end] else end
        return _Parts(lines[:utility], lines[utility : end + 1], lines[end + 1 :])

    def _entries(self, lines: list[str], skipping: int) -> list[Entry]:
        return list(split("\n" * skipping + "\n".join(lines), str(self._path)))

    def has_a_model(self) -> bool:
        copy, _, rest = self._parts()
        return bool(self._entries(copy + rest, 0))

    def model(self, files: Sequence[PathLike], stated: Model | None) -> Model:
        """What these `files` have `stated`, or else the copy, with what was added here by hand."""
        copy, utility, rest = self._parts()
        by_hand = ["" if _ANSWER.fullmatch(line) else line for line in rest]
        added = self._entries(by_hand, len(copy) + len(utility))
        if stated is None:
            entries = self._entries(copy, 0)
            self._statements = copy[1:]
        else:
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
        copy, utility, rest = self._parts()
        found = map(_ANSWER.fullmatch, rest)
        compares = [f"compare {each[1]}" if each else "" for each in found]
        declarations = dumps(Model.of(Net(model.space)))
        entries = [*split(declarations, "the model"), *self._entries(compares, len(copy + utility))]
        saved = read(entries, str(self._path))
        pairs, replies = saved.comparisons, []
        for better, worse, tie, line in zip(pairs.better, pairs.worse, pairs.tie, pairs.line):
            is_skipped = rest[line - 1 - len(copy + utility)].startswith(_SKIPPED)
            answer: Choice = "skip" if is_skipped else "=" if tie else "a"
            replies.append(Reply(saved.space.decode(better), saved.space.decode(worse), answer))
        return replies

    def add(self, interview: Interview) -> None:
        """Its last answer."""
        line = _answer_line(interview.model, interview.answers_by_outcome[-1])
        line += f"  # question {interview.asked}"
        a, b, answer = interview.answers[-1]
        if isinstance(a, str) and isinstance(b, str):
            one, other = map(quote, (b, a) if answer == "b" else (a, b))
            line += f": {one} {'over' if answer in ('a', 'b') else 'and'} {other}"
        self._write(interview, [*self._parts().rest, line])

    def take_back(self, interview: Interview) -> None:
        rest = self._parts().rest
        answers = [at for at, line in enumerate(rest) if _ANSWER.fullmatch(line)]
        self._write(interview, [line for at, line in enumerate(rest) if at not in answers[-1:]])

    def refresh(self, interview: Interview) -> None:
        self._write(interview, self._parts().rest)

    def _write(self, interview: Interview, rest: list[str]) -> None:
        """A file that has its own declarations gets nothing but answers."""
        head = []
        if self._statements:
            utility = [] if self._has_own_utility else list(Writer(interview.model).utility())
            head = [_START, *self._statements, *[_UTILITY] * bool(utility), *utility, _END]
        write_atomically(self._path, "\n".join([*head, *rest]) + "\n")


def _statements_text(model: Model) -> str:
    net_only = replace(statements_of(model), utility=(), slopes=(), worth_of_none=None, comment="")
    return dumps(with_statements_of(net_only, model))


def _answer_line(model: Model, reply: Reply) -> str:
    """A `compare` statement, or for a question that was skipped, a comment."""
    a, b, answer = reply
    outcomes = [b, a] if answer == "b" else [a, b]
    model = Model.of(Net(model.space)).including(outcomes)
    better, worse = map(model.point, outcomes)
    pair = Writer(model).pair(better, worse, tie=answer in ("=", "skip"))
    return _SKIPPED + pair if answer == "skip" else f"compare {pair}"


def case_statements(interview: Interview, name: str, problem: Mapping[str, str]) -> list[str]:
    """A new case, with the interview's answers as its feedback."""
    features = ", ".join(f"{quote(key)} = {quote(value)}" for key, value in problem.items())
    told = (reply for reply in interview.answers_by_outcome if reply.answer != "skip")
    model = interview.model
    return [
        f"case {quote(name)}" + (f" ({features})" if features else ""),
        *(f"{_answer_line(model, reply)} in {quote(name)}" for reply in told),
    ]
