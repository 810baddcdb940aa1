"""The command `agree`, its report, and the advice that leads to it and from it."""

import shlex

import pytest

import logicpref as lp

ROLES = "sales", "finance", "staff"


@pytest.fixture
def venue(examples):
    members = [word for role in ROLES for word in ("--member", examples / f"{role}.cpn")]
    return [examples / "venue.cpn", *members, "--items", examples / "venues.csv"]


def test_every_count_is_borne_out_by_why(cli, venue, examples):
    left = [each for each in cli("agree", *venue, "--json").records if each["behind"]]
    first = left[0]
    for role in ROLES:
        own = venue[0], "--member", examples / f"{role}.cpn", *venue[-2:], "--json"
        verdicts = [cli("why", *own, each["name"], first["name"]).records[0] for each in left[1:]]
        assert sum(each["relation"] == "better" for each in verdicts) == first["behind"][role]


def test_the_text_has_the_clash_and_a_command_that_works(cli, venue):
    text = cli("agree", *venue).out
    assert "setting: " in text.partition("Where the members clash")[2]
    assert "everyone: " in text
    assert " is better than " in cli(*shlex.split(text.splitlines()[-1])[1:]).out


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_the_report_has_each_member_and_keeps_names_as_text(cli, write, tmp_path, name):
    items = write("a.csv", "name,price\n<b>x</b>,1\ny,2\n")
    low = write("low.cpn", "numbers price\nprefer price: lower")
    high = write("high.cpn", "numbers price\nprefer price: higher")
    cli("agree", "--member", low, "--member", high, "--items", items, "-o", tmp_path / name)
    report = (tmp_path / name).read_text("utf-8")
    assert "low prefers 1 to 2, and high prefers 2 to 1" in report
    assert "<b>x</b>" not in report
    assert report.count("What was asked for") == 1


def test_a_whole_model_may_repeat_the_shared_files(cli, write):
    shared = "numbers price, seats\nvar bar: yes, no\ntotal cost: 5 if bar = yes\nrequire cost < 6"
    copy = lp.dumps(lp.loads(shared + "\nutility seats: 1 per unit"))
    members = {
        "copy": copy,
        "part": "numbers price\nprefer price: lower",
        "own": "prefer bar: yes > no",
        "empty": "# nothing yet",
    }
    flags = [w for name, text in members.items() for w in ("--member", write(f"{name}.cpn", text))]
    items = write("a.csv", "id,price,seats,bar\na,1,9,yes\nb,2,8,no\n")
    _, last = cli(
        "agree", write("shared.cpn", shared + "\nquery a > b"), *flags, "--items", items, "--json"
    ).records
    assert last["behind"] == {"copy": 1, "part": 1, "own": 1, "empty": 0}
    assert last["unanimous"] == "a"


def test_one_member_beside_an_empty_file(cli, write):
    one, empty = write("one.cpn", "numbers price\nprefer price: lower"), write("empty.cpn", "")
    items = "--items", write("a.csv", "id,price\na,2\nb,1\n")
    assert "The choice is b" in cli("agree", "--member", one, *items).out
    assert "empty has stated no" in cli("agree", "--member", empty, "--member", one, *items).out


def test_vetoes_that_leave_nothing_are_named(cli, venue, write, tmp_path):
    grand = write("grand.cpn", "require seats > 250")
    run = cli("agree", *venue, "--member", grand, "-o", tmp_path / "a.md")
    assert run.status == 1
    named = [line.split(":")[0].strip() for line in run.out.splitlines() if "rules out" in line]
    assert named == ["grand", "finance"]
    assert "seats must be over 250" in (tmp_path / "a.md").read_text("utf-8")


def test_two_members_of_one_name_are_refused(cli, venue):
    assert "two members are called sales" in cli("agree", *venue, *venue[1:3]).err


@pytest.mark.parametrize("command", ["best", "check"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("prefer a: yes > no", "prefer a: no > yes"),
        ("prefer a: yes > no", "labels a"),
        ("prefer a: yes > no", "indifferent a"),
        ("prefer a: yes > no\nprefer b: yes > no\npriority a > b", "priority b > a"),
    ],
)
def test_files_that_contradict_each_other_point_to_agree(cli, write, command, one, other):
    run = cli(command, write("a.cpn", f"labels a, b\n{one}"), write("b.cpn", other))
    assert "'agree'" in run.out + run.err
    run = cli(command, write("c.cpn", f"labels a, b\n{one}\n{other}"))
    assert "'agree'" not in run.out + run.err


@pytest.mark.parametrize(
    ("shared", "own"), [("unit w: g", "numbers w\nunit w: kg"), ("", "unit w: kg")]
)
def test_a_members_unit_never_changes_a_shared_number(cli, write, shared, own):
    members = "--member", write("a.cpn", own), "--member", write("b.cpn", "")
    items = write("a.csv", "id,w\nlight,900 g\nheavy,3300 g\n")
    run = cli(
        "agree",
        write("s.cpn", f"numbers w\n{shared}\nrequire w <= 1500"),
        *members,
        "--items",
        items,
    )
    assert run.status == 2
    assert "w is in kg" in run.err


def test_a_member_who_saw_only_some_values_sets_no_item_aside(cli, write):
    member = write("a.cpn", "var brand: x, y\nprefer brand: x > y")
    items = write("a.csv", "id,brand\na,x\nb,y\nc,z\n")
    run = cli(
        "agree",
        write("s.cpn", "var brand: x, y, z"),
        "--member",
        member,
        "--items",
        items,
        "--json",
    )
    assert {each["name"]: each["behind"]["a"] for each in run.records} == {"a": 0, "b": 1, "c": 0}
