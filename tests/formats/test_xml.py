import pytest

import logicpref as lp
from tests.oracle import Oracle
from tests.theories import KINDS, THEORIES, random_model

NET = """\ufeff<?xml version='1.0' encoding='us-ascii'?>
<PREFERENCE-SPECIFICATION>
<PREFERENCE-STATEMENT><ID>1</ID><PREFERENCE-VARIABLE>b</PREFERENCE-VARIABLE>
  <CONDITION> a = C++ </CONDITION><PREFERENCE>1:2:3</PREFERENCE></PREFERENCE-STATEMENT>
<PREFERENCE-STATEMENT><PREFERENCE-VARIABLE>a</PREFERENCE-VARIABLE><CONDITION> </CONDITION>
  <PREFERENCE>Go:C++</PREFERENCE><PREFERENCE>Go</PREFERENCE></PREFERENCE-STATEMENT>
<PREFERENCE-VARIABLE><VARIABLE-NAME>b</VARIABLE-NAME><DOMAIN-VALUE>1</DOMAIN-VALUE>
  <DOMAIN-VALUE>2</DOMAIN-VALUE><DOMAIN-VALUE>3</DOMAIN-VALUE></PREFERENCE-VARIABLE>
<PREFERENCE-VARIABLE><VARIABLE-NAME>a</VARIABLE-NAME>
  <DOMAIN-VALUE>C++</DOMAIN-VALUE><DOMAIN-VALUE>Go</DOMAIN-VALUE></PREFERENCE-VARIABLE>
</PREFERENCE-SPECIFICATION>
"""
CPN = "var b: 1, 2, 3\nvar a: C++, Go\nprefer b: 1 > 2 > 3 if a = C++\nprefer a: Go > C++\n"


def query(kind="Dominance", net="net.xml"):
    outcomes = "".join(
        f"<OUTCOME><LABEL>{label}</LABEL>"
        + "".join(
            f"<ASSIGNMENT><PREFERENCE-VARIABLE>{name}</PREFERENCE-VARIABLE>"
            f"<VALUATION>{value}</VALUATION></ASSIGNMENT>"
            for name, value in zip("ab", values)
        )
        + "</OUTCOME>"
        for label, values in [("WORSE", ["C++", "3"]), ("BETTER", ["Go", "1"])]
    )
    return (
        f"<PREFERENCE-QUERY><QUERY-TYPE>{kind}</QUERY-TYPE><PREFERENCE-SPECIFICATION-FILENAME>"
        f"{net}</PREFERENCE-SPECIFICATION-FILENAME>{outcomes}</PREFERENCE-QUERY>"
    )


def test_a_query_finds_its_net_or_takes_the_one_given(write):
    net, asked = write("net.xml", NET), write("q.XML", query())
    expected = lp.loads(CPN + "query (1, Go) > (3, C++)")
    assert lp.load(asked) == lp.load(net, asked) == expected
    assert lp.load(write("net.cpn", CPN), asked) == expected
    with pytest.raises(lp.InputError, match="different nets"):
        lp.load(asked, write("other.xml", query(net="elsewhere.xml")))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<ID>1</ID>", "<REGARDLESS-OF>c</REGARDLESS-OF>", ":3:23: there is no variable 'c'"),
        ("<ID>1</ID>", "<REGARDLESS-OF>b</REGARDLESS-OF>", ":3:23: this statement is about b"),
        ("<ID>1</ID>", "<CONDITON>a=Go</CONDITON>", "Did you mean 'CONDITION'"),
        ("1:2:3", "1:4", ":4:35: b has no value '4'"),
        ("1:2:3", "1>2", "better:worse"),
        ("a = C++", "a", "variable=value"),
        ("</ID>", "", "not well-formed"),
        ("?>", '?><!DOCTYPE x [<!ENTITY e "e">]>', "entities are refused"),
        ("us-ascii", "klingon", "UTF-8"),
    ],
)
def test_bad_xml_is_refused_with_its_place(write, old, new, message):
    with pytest.raises(lp.InputError, match=message):
        lp.load(write("net.xml", NET.replace(old, new)))


def test_nets_that_people_wrote(data):
    contradictory, *others = sorted((data / "xml").glob("*.xml"))
    assert [len(lp.load(path).variables) for path in others] == [5, 3, 10, 3]
    with pytest.raises(lp.InputError, match="the rules of V0 form a cycle when V1 = 1, V2 = 0"):
        lp.load(contradictory)


def test_a_variable_that_is_freed_and_tested_is_tested_in_the_worse_outcome(write):
    model = lp.load(write("net.xml", NET.replace("<ID>1</ID>", "<REGARDLESS-OF>a</REGARDLESS-OF>")))
    trade_offs = (
        "prefer (b = 1, a = Go) > (b = 2, a = C++)\nprefer (b = 2, a = Go) > (b = 3, a = C++)"
    )
    assert model == lp.loads(CPN + trade_offs)


def network(*importance):
    def row(parents, preference):
        cells = f"<PARENTVALUE>{parents}</PARENTVALUE><PREFERENCE>{preference}</PREFERENCE>"
        return f"<CPTROW>{cells}</CPTROW>"

    variables = "".join(
        f"<VARIABLE TYPE='preference'><NAME>{name}</NAME><OUTCOME>0</OUTCOME><OUTCOME>1</OUTCOME>"
        "<OUTCOME>2</OUTCOME></VARIABLE>"
        for name in "abc"
    )
    tables = "".join(
        f"<CONDITIONAL-PREFERENCE><FOR>{name}</FOR><TABLE>{rows}</TABLE></CONDITIONAL-PREFERENCE>"
        for name, rows in {"a": row("", "0>1, 1>2"), "c": row("a=0,b=1", "2>0")}.items()
    )
    ranks = "".join(
        f"<REL-IMP><IMP-VARIABLE>{more}</IMP-VARIABLE><IMP-THAN>{less}</IMP-THAN></REL-IMP>"
        for more, less in importance
    )
    return f"<NETWORK><NAME>n</NAME>{variables}{tables}{ranks}</NETWORK>"


def test_the_older_dialect(write):
    head = "".join(f"var {name}: 0, 1, 2\n" for name in "abc")
    head += "prefer a: 0 > 1 > 2\nprefer c: 2 > 0 if a = 0, b = 1\n"
    pooled = lp.load(write("a.xml", network("ab", "ac", ("b", ""))))
    assert pooled == lp.loads(head + "priority a > {b, c}")
    trade_offs = "".join(f"prefer (c = 2, b = {b}) > (c = 0, b = 1) if a = 0\n" for b in "02")
    assert lp.load(write("b.xml", network("cb"))) == lp.loads(head + trade_offs)
    with pytest.raises(lp.InputError, match=r"c\.xml:1:\d+: there is no variable 'z'"):
        lp.load(write("c.xml", network("az")))


@pytest.mark.parametrize("kind", THEORIES)
def test_xml_says_no_more_than_a_theory_and_less_only_with_a_note(kind, tmp_path):
    whole = 0
    for seed in range(12):
        model = random_model(seed, **THEORIES[kind])
        if seed % 2:
            kept = [each for each in model.rules if isinstance(each, lp.Prefer | lp.Priority)]
            model = lp.build(model.variables, kept)
        notes = lp.dump(model, tmp_path / "net.xml")
        relation = lp.diff(model, lp.load(tmp_path / "net.xml")).relation
        assert relation == "same" or (relation == "less" and notes) or model.net.indifferences
        whole += not notes
    assert whole >= 3


def same_tables(one, other, points):
    return one.variables == other.variables and all(
        flips.order(point) == other.net.moves.flips[x].order(point)
        for x, flips in one.net.moves.flips.items()
        for point in points
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_net_means_the_same_as_xml(kind, tmp_path, held_as):
    for seed in range(8):
        model = random_model(seed, **KINDS[kind], constraints=1)
        (note,) = lp.dump(model, tmp_path / "net.xml")
        assert "1 constraint" in note
        assert same_tables(model, lp.load(tmp_path / "net.xml"), Oracle(model).points)


@pytest.mark.parametrize("value", ["a:b", " a", "", "a\x00"])
def test_a_name_that_xml_would_change_is_refused(value, tmp_path):
    with pytest.raises(lp.InputError, match="XML cannot hold"):
        lp.dump(lp.build({"x": [value]}), tmp_path / "net.xml")


@pytest.mark.long
def test_reference_nets_survive_the_round_trip(data, tmp_path):
    for path in [*(data / "xml").glob("[hps]*.xml"), *(data / "gencpnet").glob("*/cpnet*.xml")]:
        model = lp.load(path)
        lp.dump(lp.loads(lp.dumps(model)), tmp_path / "net.xml")
        assert lp.load(tmp_path / "net.xml") == model
