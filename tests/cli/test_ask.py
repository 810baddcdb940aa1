"""The command `ask`: its dialogues, its answer file, and resuming an interview."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

import logicpref as lp
from tests.conftest import ROOT

LAPTOPS = ROOT / "examples" / "laptops"
ITEMS = ("--items", f"{LAPTOPS}.csv")
AREAS = ("north", "south", "docks")
FLATS = "id,rent,area\na,700,north\nb,950,centre\nc,620,south\nd,810,north\ne,880,docks\n"


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine.cpn"


@pytest.fixture
def ask(cli, mine):
    def ask(*arguments, keys=""):
        return cli("ask", *arguments, "-o", mine, typed="".join(f"{k}\n" for k in keys.split()))

    return ask


@pytest.fixture
def recipes(examples, tmp_path):
    return shutil.copy(examples / "recipes.cpn", tmp_path)


def comparisons(path):
    model = lp.load(path)
    pairs = model.comparisons
    return [tuple(map(model.space.decode, pair)) for pair in zip(pairs.better, pairs.worse)]


def test_the_protocol_for_programs(ask):
    run = ask(*ITEMS, "--json", keys="a what skip undo = quit")
    assert [record["asked"] for record in run.records] == [0, 1, 1, 2, 1, 2, 2]
    assert set(run.records[0]) == {"asked", "a", "b", "pick", "confidence"}
    assert run.records[1] == run.records[4]
    assert set(run.records[-1]) == {"asked", "pick", "confidence", "short_list"}
    assert "not 'what'" in run.err


def test_it_asks_exactly_so_many_and_resumes_from_there(ask, mine):
    whole = ask(*ITEMS, "--json", "--questions", 4, keys="a skip b a a a").records
    assert whole[-1]["asked"] == 4
    mine.unlink()
    ask(*ITEMS, keys="a s")
    assert ask(*ITEMS, "--json", "--questions", 2, keys="b a a").records == whole[2:]


def test_it_ends_by_itself_with_reasons(ask):
    run = ask(f"{LAPTOPS}.cpn", *ITEMS, keys="a " * 30)
    assert "Question 26" not in run.out
    assert "Pick so far" in run.out
    assert "For it, beside no. 2" in run.out
    assert "only a guess" not in run.out


def test_without_answers_the_short_list_is_called_a_guess(ask):
    assert "only a guess" in ask(*ITEMS, keys="s q").out


@pytest.mark.parametrize("columns", [25, 44, 80])
def test_it_fits_the_terminal(ask, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert max(map(len, ask(*ITEMS, keys="a b q").out.splitlines())) <= columns


def test_the_file_works_with_other_commands(ask, cli, mine, tmp_path):
    pick = ask(f"{LAPTOPS}.cpn", *ITEMS, "--json", keys="a b = skip").records[-1]["pick"]
    assert cli("rank", mine, *ITEMS, "--json").records[0]["name"] == pick
    assert cli("why", mine, "Wren Go", pick, *ITEMS).status in (0, 1)
    assert cli("learn", mine, "-o", tmp_path / "learned.cpn").status == 0
    assert cli("ask", mine, *ITEMS, "--json").records[-1]["pick"] == pick


def test_the_file_keeps_what_was_given(ask, mine, examples):
    ask(examples / "desktop.cpn", "--given", "cost<=900", keys="a")
    assert max(each.totals["cost"] for each in lp.best(lp.load(mine)).optima) <= 900
    assert "started from desktop.cpn --given cost <= 900" in ask().err


def test_answers_keep_their_meaning_when_a_model_joins(ask, mine):
    ask(*ITEMS, keys="a b")
    before = comparisons(mine)
    assert "Going on from 2 answers" in ask(f"{LAPTOPS}.cpn", *ITEMS).err
    assert comparisons(mine) == [
        tuple(side | {"ram": str(side["ram"])} for side in pair) for pair in before
    ]


def test_a_catalogue_may_change_its_values_but_not_its_columns(ask, write, mine):
    items = write("flats.csv", FLATS)
    ask("--items", items, "--questions", 6, keys="a a a a a a")
    write("flats.csv", FLATS.replace("docks", "hills").replace("centre", "hills"))
    run = ask("--items", items)
    assert "set aside" not in run.err
    assert len(comparisons(mine)) == 6

    before = mine.read_text()
    write("flats.csv", FLATS.replace("area", "part"))
    run = ask("--items", items)
    assert run.status == 2
    assert "new: part; gone: area" in run.err
    assert mine.read_text() == before


def test_what_an_editor_does_to_the_file_changes_nothing(ask, mine):
    last = ask(*ITEMS, "--json", keys="a b").records[-1]
    mine.write_text("# my laptop\n" + mine.read_text().replace("\n", " \r\n"))
    assert ask(*ITEMS, "--json").records[-1] == last
    assert mine.read_text().startswith("# my laptop\n# An interview")


def test_nothing_that_was_typed_into_the_file_is_lost(ask, mine):
    ask(f"{LAPTOPS}.cpn", *ITEMS, keys="a")
    text = mine.read_text().replace("prefer price", "forbid colour = blue\nprefer price")
    mine.write_text(text + "require weight < 1.5\n")
    run = ask(f"{LAPTOPS}.cpn", *ITEMS, "--json", keys="undo")
    assert max(each["outcome"]["weight"] for each in run.records[-1]["short_list"]) < 1.5
    assert "# no longer in the model: forbid colour = blue" in mine.read_text()
    assert not comparisons(mine)


def test_answers_can_go_into_the_model_itself(ask, mine):
    own = "var a: x, y, z\nvar b: u, v\n"
    mine.write_text(own)
    ask(mine, keys="a b")
    before = comparisons(mine)
    assert mine.read_text().startswith(own + "compare")
    mine.write_text(mine.read_text().replace(own, "var b: u, v\nvar a: z, x, y\n"))
    assert comparisons(mine) == before


def test_answers_are_not_counted_twice(ask, cli, mine, tmp_path):
    ask(*ITEMS, keys="a")
    assert "holds an interview" in cli("ask", mine, *ITEMS, "-o", tmp_path / "other.cpn").err


def test_a_new_case_is_retained_or_printed(cli, recipes):
    arguments = ("ask", recipes, "--problem", "season=winter", "--given", "guests=3")
    before = lp.load(recipes)
    assert "case case17 (guests = 3, season = winter)" in cli(*arguments, typed="a\nq\nn\n").err
    assert lp.load(recipes) == before
    cli(*arguments, typed="a\ns\nb\nq\ny\n")
    after = lp.load(recipes)
    assert after.cases.names[-1] == "case17"
    assert len(after.comparisons) == len(before.comparisons) + 2


def test_answers_without_a_file_survive_a_kill(cli, recipes):
    arguments = ["ask", str(recipes), "--json", "--problem", "season=winter"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "logicpref", *arguments], **pipes) as process:
        for answer in ("a", "b", "undo", "a"):
            process.stdout.readline()
            print(answer, file=process.stdin, flush=True)
        last = json.loads(process.stdout.readline())
        assert cli(*arguments).records[0]["asked"] == 0  # these answers are still in use
        process.kill()
    assert cli(*arguments[:-1], "season=summer").records[0]["asked"] == 0
    assert cli(*arguments, "--retain", "mine").records[0] == last
    assert lp.load(recipes).cases.names[-1] == "mine"
    assert cli(*arguments).records[0]["asked"] == 0


def test_answers_stay_with_their_problem(ask, cli, recipes):
    ask(recipes, "--problem", "season=winter", keys="a q n")
    assert "another problem" in ask(recipes, "--problem", "season=summer", "--retain", "x").err
    assert "another file" in cli("ask", recipes, "--problem", "season=winter", "-o", recipes).err


def test_a_population_from_a_survey(ask, write):
    rows = (f"p{at},t{at},{area},{int(area == 'docks')}\n" for at in range(9) for area in AREAS)
    survey = write("survey.csv", "person,task,area,chosen\n" + "".join(rows))
    items = write("areas.csv", "id,area\n" + "".join(f"in {a},{a}\n" for a in AREAS))
    options = ("--population", survey, "--task", "task", "--choice", "chosen", "--person", "person")
    assert ask("--items", items, *options, "--json").records[0]["pick"] == "in docks"


def test_a_first_column_of_prices_stays_a_variable(ask, write):
    items = write("flats.csv", "rent,area\n700,north\n950,south\n")
    assert "The items are named by their row numbers" in ask("--items", items).err


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_one_key_answers_in_a_terminal_and_a_kill_loses_nothing(mine):
    import pty
    import termios

    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "logicpref", "ask", *ITEMS, "-o", mine]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE) as process:
        for key in (b"a", b"\x1b[C", None):
            assert any(b"quit" in line for line in process.stdout)
            while termios.tcgetattr(terminal)[3] & termios.ICANON:
                assert process.poll() is None
            if key:
                os.write(keyboard, key)
        process.send_signal(signal.SIGKILL)
    os.close(keyboard)
    os.close(terminal)
    assert len(comparisons(mine)) == 2


def test_a_stored_interview_can_still_be_resumed(ask, mine):
    shutil.copy(ROOT / "tests" / "stored" / "interview.cpn", mine)
    assert ask(*ITEMS, "--json").records[0]["asked"] == 4
    assert len(comparisons(mine)) == 3
