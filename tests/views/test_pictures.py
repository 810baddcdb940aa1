"""Drawings and plots: what they show, and that any name survives each output format."""

import random
import re
import shutil
import struct
from dataclasses import replace
from html import unescape
from itertools import permutations, product

import numpy as np
import pytest

import logicpref as lp
from tests.conftest import BUYER

NAME = 'C++ <b>"x"</b> & \\N ]]> #1;'
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


@pytest.fixture
def awkward():
    rules = [lp.Prefer(NAME, ["<&>", '"q"']), lp.Prefer("y", ["a b", "c"], {NAME: "<&>"})]
    return lp.build({NAME: ["<&>", '"q"'], "y": ["a b", "c"]}, rules)


def test_awkward_names_survive_text_outputs(awkward, tmp_path):
    lp.dump(awkward, tmp_path / "net.xml")
    assert lp.load(tmp_path / "net.xml") == awkward
    title = re.search("<b>(.*?)</b>", lp.draw_net(awkward).mermaid())[1]
    assert not set(title) & set('<>"&\\')
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), title) == NAME
    html = lp.entails(awkward, ["<&>", "c"], ['"q"', "c"])._repr_html_()
    assert NAME not in html
    assert NAME in unescape(html)


@needs_graphviz
def test_awkward_names_survive_graphviz(awkward):
    answer = lp.entails(awkward, ["<&>", "a b"], ['"q"', "c"])
    assert NAME in unescape(awkward._repr_html_())
    for picture in (lp.draw_order(awkward), lp.draw_proof(awkward, answer)):
        assert '"<&>"' in unescape(picture.render("svg").decode())


def test_the_order_has_only_direct_arrows():
    picture = lp.draw_order(lp.loads("var x: a, b, c\nprefer x: a > b > c\nforbid x = a"))
    assert [edge[:2] for edge in picture.edges] == [(0, 1), (1, 2)]
    assert [node.shade for node in picture.nodes] == ["out", "top", "plain"]


def test_without_graphviz_text_formats_work_and_images_say_why(awkward, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    lp.draw_net(awkward).save(tmp_path / "net.dot")
    assert "n0 -> n1" in (tmp_path / "net.dot").read_text()
    assert "<b>y</b>" in awkward._repr_html_()
    with pytest.raises(lp.InputError, match="needs the program Graphviz"):
        lp.draw_net(awkward).save(tmp_path / "net.png")


def test_priorities_trade_offs_and_classes_are_drawn(examples):
    model = lp.load(BUYER)
    net = lp.draw_net(model)
    titles = [node.title for node in net.nodes]
    links = {(titles[edge.tail], edge.link, titles[edge.head]) for edge in net.edges}
    assert links == {
        ("use", "arrow", "ram"),
        *(("trade-off", "trade", name) for name in ("ram", "screen")),
        *(("price", "outweighs", name) for name in ("ram", "screen")),
        *((name, "outweighs", "brand") for name in ("ram", "screen")),
    }
    assert "matters more than" in net.dot()
    assert "matters more than" in net.mermaid()
    assert "acme ~ apex" in net.dot()
    assert "regardless of" in lp.draw_proof(model, lp.entails(model, "cheap", "wide")).mermaid()
    order = lp.draw_order(lp.loads("var a: x, y, z\nprefer a: x > z\nindifferent a: x, y"))
    links = [(edge.tail, edge.head, edge.link) for edge in order.edges]
    assert links == [(0, 2, "arrow"), (0, 1, "equal")]


CYCLIC = """\
var a: a1, a2
var b: b1, b2
prefer a: a1 > a2 if b = b1
prefer a: a2 > a1 if b = b2
prefer b: b2 > b1 if a = a1
prefer b: b1 > b2 if a = a2
"""


def test_a_cycle_is_drawn_as_one_with_the_statements_to_blame():
    model = lp.loads(CYCLIC)
    for picture in (lp.draw_order(model), lp.draw_proof(model, lp.consistency(model))):
        assert {node.shade for node in picture.nodes} == {"bad"}
        after = {picture.nodes[e.tail].title: picture.nodes[e.head].title for e in picture.edges}
        ring = ["(a1, b1)", "(a2, b1)", "(a2, b2)", "(a1, b2)"]
        assert after == dict(zip(ring, ring[1:] + ring[:1]))
        assert sorted(re.search(r"line (\d)", e.label)[1] for e in picture.edges) == list("3456")
    with pytest.raises(lp.InputError, match="is consistent"):
        lp.draw_proof(model, lp.consistency(lp.loads("var a: x")))


@pytest.mark.parametrize("seed", range(25))
def test_the_arrows_of_an_order_connect_exactly_the_entailed_pairs(seed):
    rng = random.Random(seed)
    rules = [
        lp.Prefer(x, rng.sample("uv", 2), {parent: value})
        for x, parent in zip("abc", (rng.choice(others) for others in ("bc", "ac", "ab")))
        for value in "uv"
        if rng.random() < 0.9
    ]
    model = lp.build(dict.fromkeys("abc", ("u", "v")), rules)
    picture, outcomes = lp.draw_order(model), list(product("uv", repeat=3))
    arrows = np.zeros((8, 8), dtype=int)
    for edge in picture.edges:
        arrows[edge.tail, edge.head] = 1
    reaches = np.linalg.matrix_power(arrows + np.eye(8, dtype=int), 8) > 0
    for a, b in permutations(range(8), 2):
        assert reaches[a, b] == bool(lp.entails(model, outcomes[a], outcomes[b]))


def test_a_refutation_is_drawn_with_what_is_out_of_reach(examples):
    model = lp.load(examples / "paper.cpn")
    answer = lp.entails(model, ["a2", "b2", "c1", "d2"], ["a2", "b2", "c2", "d1"])
    picture = lp.draw_proof(model, answer)
    (barrier,) = (edge for edge in picture.edges if edge.link == "blocked")
    assert picture.nodes[barrier.head][:2] == ("out of reach", ("C = c2",))
    for proof, said in [
        (lp.CountProof(("A", "B"), (("C", 0),)), "C: 0 times"),
        (lp.WalkProof(("A", "B"), ("C",)), "prefer C: c2 > c1 otherwise"),
    ]:
        nodes = lp.draw_proof(model, replace(answer, proof=proof)).nodes
        assert said in nodes[2].lines
        assert nodes[3].lines == ("C = c2",)


def test_a_drawn_refutation_has_item_names_and_all_relevant_statements(cli, write, tmp_path):
    trade_off = "prefer (a = x, b = q) > (a = y, b = p)"
    model = write("m.cpn", f"var a: x, y\nvar b: p, q\nprefer b: p > q\n{trade_off}")
    items = write("i.csv", "id,a,b\nOne,y,p\nTwo,x,q\n")
    cli("draw", model, "--items", items, "-q", "One > Two", "-o", tmp_path / "a.dot")
    drawn = unescape((tmp_path / "a.dot").read_text("utf-8"))
    assert all(text in drawn for text in (trade_off, "<b>One", "<b>Two", "not entailed"))


@needs_graphviz
@pytest.mark.parametrize("rules", ["", "prefer a: lower", "prefer a: lower\nprefer b: lower"])
@pytest.mark.parametrize("size", [12, 40, 400])
def test_a_catalogue_fits_a_page(rules, size):
    rng = random.Random(size)
    items = {f"Item number {at}": [rng.random(), rng.randrange(3)] for at in range(size)}
    picture = lp.draw_order(lp.loads(f"numbers a, b\n{rules}"), items)
    width, height = struct.unpack(">II", picture.render("png")[16:24])
    assert width < 1400 and height < 1400


@needs_graphviz
def test_pdf_and_dots_per_inch(cli, examples, write, tmp_path):
    def width(*arguments):
        assert cli("draw", *arguments, "-o", tmp_path / "a.png").status == 0
        return struct.unpack(">I", (tmp_path / "a.png").read_bytes()[16:20])[0]

    utility = write("u.cpn", "var a: x, y\nutility a = x: 1")
    for drawn in ([examples / "dinner.cpn"], [utility, "--utility"]):
        assert width(*drawn, "--dpi", 200) == pytest.approx(2 * width(*drawn, "--dpi", 100), abs=3)
        cli("draw", *drawn, "-o", tmp_path / "a.pdf")
        assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert cli("draw", utility, "--dpi", 0, "-o", tmp_path / "a.png").status == 2


def test_past_the_limits_of_mermaid_there_is_a_warning(cli, examples, tmp_path):
    lp.dump(lp.generate_net(400), tmp_path / "net.cpn")
    warned = cli("draw", tmp_path / "net.cpn", "-o", tmp_path / "a.mmd").err
    assert "maxEdges" in warned and "maxTextSize" in warned
    assert cli("draw", examples / "dinner.cpn", "-o", tmp_path / "a.mmd").err == ""


def test_a_plot_shows_japanese_names_or_says_that_it_cannot(tmp_path, monkeypatch):
    def plotted(name):
        notes = lp.plot_utility(lp.loads(f"var a: {name}, y\nutility a = y: 1"), tmp_path / "a.png")
        return notes, (tmp_path / "a.png").read_bytes()

    (notes, tea), (_, rice) = plotted("\u8336"), plotted("\u7c73")
    assert notes or tea != rice  # two missing letters would look alike
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    assert "No installed font has \u8336" in plotted("\u8336")[0][0]
    assert plotted("\u03b1\u0436")[0] == ()
