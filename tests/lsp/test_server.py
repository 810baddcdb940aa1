"""The language server as an editor meets it: a process, on its standard input and output."""

import json
import signal
import subprocess
import sys

import pytest

import logicpref as lp
from tests.conftest import endless, some_long

URI = "file:///nowhere/my%20model.cpn"
KANJI = "\U00020bb7"  # a letter outside the BMP
TEXT = f"""\
# \U0001f377 \u2028 \x0c\r
var {KANJI}: "\U0001f969", fish\r
var wine: red, white\r
prefer {KANJI}: "\U0001f969" > fish\r
prefer wine: red > white if {KANJI} = "\U0001f969"\r
prefer wine: white > red if {KANJI} = fsh\r
query ("\U0001f969", red) > (fish, red)  # \U0001f377\r
"""
CORRECTED = TEXT.replace("fsh", "fish")


class Editor:
    def __init__(self, encoding="utf-16", **workspace):
        command = [sys.executable, "-m", "logicpref", "lsp", "--timeout", "600"]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen(command, **pipes)
        self.codec = {"utf-8": "utf-8", "utf-16": "utf-16-le"}[encoding]
        self.unit = len("a".encode(self.codec))
        self.asked = self.version = 0
        capabilities = {"general": {"positionEncodings": [encoding]}, "workspace": workspace}
        self.ask("initialize", processId=None, rootUri=None, capabilities=capabilities)
        self.send(method="initialized", params={})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, is_wanted):
        while True:
            headers = dict(line.split(b": ") for line in iter(self._header_line, b""))
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if is_wanted(message):
                return message

    def _header_line(self):
        return self.process.stdout.readline().strip()

    def ask(self, method, **params):
        self.asked += 1
        self.send(id=self.asked, method=method, params=params or None)
        answer = self.wait_for(lambda each: each.get("id") == self.asked)
        return answer.get("result", answer.get("error"))

    def request(self, method, **params):
        return self.ask(f"textDocument/{method}", textDocument={"uri": URI}, **params)

    def type(self, text):
        self.text, self.version = text, self.version + 1
        document = {"uri": URI, "version": self.version}
        if self.version == 1:
            params = {"textDocument": document | {"languageId": "cpn", "text": text}}
            self.send(method="textDocument/didOpen", params=params)
        else:
            params = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.send(method="textDocument/didChange", params=params)

    def diagnostics(self):
        found = self.wait_for(lambda each: each.get("params", {}).get("version") == self.version)
        return found["params"]["diagnostics"]

    def verdicts(self):
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}
        return self.request("inlayHint", range=whole)

    def at(self, line, word):
        before = self.text.split("\n")[line].rpartition(word)[0]
        return {"line": line, "character": len(before.encode(self.codec)) // self.unit}

    def offset(self, position):
        lines = self.text.split("\n")
        units = lines[position["line"]].encode(self.codec)[: position["character"] * self.unit]
        return sum(len(line) + 1 for line in lines[: position["line"]]) + len(
            units.decode(self.codec)
        )

    def within(self, span):
        return self.text[self.offset(span["start"]) : self.offset(span["end"])]

    def edited(self, edit):
        text = self.text
        for change in reversed(edit["changes"][URI]):
            start, end = (self.offset(change["range"][side]) for side in ("start", "end"))
            text = text[:start] + change["newText"] + text[end:]
        return text

    def leave(self):
        self.ask("shutdown")
        self.send(method="exit")
        assert self.process.communicate(timeout=60)[1] == b""
        assert self.process.returncode == 0


@pytest.fixture
def start():
    editors = []
    yield lambda *args, **kwargs: editors.append(Editor(*args, **kwargs)) or editors[-1]
    for each in editors:
        each.process.kill()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_an_editing_session_uses_every_feature(start, encoding):
    editor = start(encoding)
    editor.type(TEXT)
    (error,) = editor.diagnostics()
    assert (editor.within(error["range"]), error["code"]) == ("fsh", "unknown-name")
    assert editor.verdicts()[0]["label"] == "=> entailed, without the lines that have errors"

    (fix,) = editor.request("codeAction", range=error["range"], context={"diagnostics": [error]})
    assert editor.edited(fix["edit"]) == CORRECTED
    items = editor.request("completion", position=editor.at(5, "sh"))["items"]
    assert [item["label"] for item in items] == ['"\U0001f969"', "fish"]
    assert editor.within(items[0]["textEdit"]["range"]) == "fsh"

    editor.type(CORRECTED)
    assert editor.diagnostics() == []
    (hint,) = editor.verdicts()
    assert (hint["label"], hint["position"]) == ("=> entailed", editor.at(6, "  #"))
    about_wine = editor.request("hover", position=editor.at(4, "wine"))["contents"]["value"]
    assert about_wine.startswith(f"wine: red, white\nParents: {KANJI}\nRules:\n  line 5: prefer")
    assert "line 4:" in editor.request("hover", position=editor.at(6, "query"))["contents"]["value"]
    assert editor.request("definition", position=editor.at(6, "fish"))["range"][
        "start"
    ] == editor.at(1, "fish")

    renamed = editor.request("rename", position=editor.at(4, KANJI), newName="main course")
    assert editor.edited(renamed) == CORRECTED.replace(KANJI, '"main course"')
    refusal = editor.request("rename", position=editor.at(4, KANJI), newName="wine")
    assert "declared already" in refusal["message"]
    uses = editor.request(
        "references", position=editor.at(2, "red"), context={"includeDeclaration": False}
    )
    assert [editor.within(each["range"]) for each in uses] == ["red"] * 4

    numbers = editor.request("semanticTokens/full")["data"]
    var, name, value = (numbers[at : at + 3] for at in (5, 10, 15))
    width = len(KANJI.encode(editor.codec)) // editor.unit
    assert (var, name, value) == ([1, 0, 3], [0, 4, width], [0, width + 2, width + 2])
    editor.leave()


def test_solving_blocks_nothing_and_an_edit_cancels_it(start):
    """The query would take far longer than any test may."""
    editor, hard = start(inlayHint={"refreshSupport": True}), lp.dumps(endless())
    editor.type(hard)
    editor.diagnostics()
    assert [hint["label"] for hint in editor.verdicts()] == ["=> solving..."]
    assert (
        "hole0: empty"
        in editor.request("hover", position=editor.at(0, "hole0"))["contents"]["value"]
    )
    editor.type(CORRECTED)
    editor.wait_for(lambda each: each.get("method") == "workspace/inlayHint/refresh")
    assert [hint["label"] for hint in editor.verdicts()] == ["=> entailed"]
    editor.type(hard)
    editor.diagnostics()
    editor.leave()


def test_an_editor_that_asks_just_once_still_gets_the_easy_verdicts(start):
    editor = start()
    editor.type(lp.dumps(endless()) + "query first > first with (hole0 = shut)")
    assert [hint["label"] for hint in editor.verdicts()] == ["=> solving...", "=> entailed"]
    editor.type("var a: x\n" * 10_000)
    assert len(editor.request("semanticTokens/full")["data"]) == 5_000 * 3 * 5
    last_line = {"start": editor.at(9_999, "var"), "end": editor.at(9_999, "x")}
    assert editor.request("semanticTokens/range", range=last_line)["data"][:3] == [9_999, 0, 3]


def test_it_ends_when_the_editor_goes_away(start):
    editor = start()
    editor.type("")
    editor.type("var")
    assert editor.diagnostics()[0]["code"] == "syntax"
    assert editor.request("completion", position={"line": 7, "character": 70})["items"]
    half_a_message = b'Content-Length: 50\r\n\r\n{"jsonrpc"'
    assert editor.process.communicate(half_a_message, timeout=60)[1] == b""
    assert editor.process.returncode == 0


def test_code_actions_are_of_the_kinds_that_were_asked_for(start):
    editor = start()
    editor.type(TEXT)
    (error,) = editor.diagnostics()

    def count(*only):
        context = {"diagnostics": [error], "only": only}
        return len(editor.request("codeAction", range=error["range"], context=context))

    assert count("quickfix") == count("refactor", "quickfix") == count("") == 1
    assert count("source.fixAll") == count("refactor", "source") == count("quickfix.other") == 0


def test_exit_without_shutdown_has_status_1(start):
    editor = start()
    editor.send(method="exit")
    assert editor.process.wait(timeout=60) == 1
    assert editor.process.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("number", some_long([signal.SIGTERM, signal.SIGINT], signal.SIGINT))
def test_a_signal_ends_it_while_it_solves_and_its_input_is_open(start, number):
    editor = start()
    editor.type(lp.dumps(endless()))
    editor.diagnostics()
    editor.process.send_signal(number)
    assert editor.process.wait(timeout=60) == 130
    assert editor.process.stderr.read() == b"Interrupted.\n"
