import re
import shutil
from html import unescape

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
    dashed = {(titles[edge.tail], titles[edge.head]) for edge in net.edges if edge.dashed}
    assert dashed == {("trade-off", "ram"), ("trade-off", "screen")}
    assert net.nodes[titles.index("priority")].lines == ("1. price", "2. ram, screen", "3. brand")
    assert "acme ~ apex" in net.dot()
    assert "regardless of" in lp.draw_proof(model, lp.entails(model, "cheap", "wide")).mermaid()
    order = lp.draw_order(lp.loads("var a: x, y, z\nprefer a: x > z\nindifferent a: x, y"))
    assert [(edge.tail, edge.head, edge.level) for edge in order.edges] == [
        (0, 2, False),
        (0, 1, True),
    ]
