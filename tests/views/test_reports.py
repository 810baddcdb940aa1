"""The report on a short list: that what it says is true, and that users' text stays text."""

import csv
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas
import pytest
from markdown_it import MarkdownIt

import logicpref as lp
from logicpref.model.domain.quoting import quote
from logicpref.views.report.ranking import ranking_report
from tests.oracle import Oracle
from tests.theories import random_model

TENTS = """numbers price, weight
var colour: red, green
unit weight: kg
prefer price: lower
prefer weight: lower
indifferent colour
require price <= 500
"""
ITEMS = """name,price,weight,colour,brand
Cheap,$100,3,red,Acme
Light,$220.50,1.2,green,Apex
Poor,$230,3.5,red,
Vague,$90,,red,Acme
Dear,$900,1,red,Acme
Unpriced,,2,red,Acme
Garbled,$150,heavy,red,Acme
"""
HOSTILE = [
    "<script>alert(1)</script>",
    "a | b \\| c \\",
    "*a* __b__ _c_ ~~d~~ `e`",
    "[x](y) ![x](y) <http://a.b>",
    "# heading #",
    "- item",
    "1. item",
    "> quote",
    "{{ 7 * 7 }} {% raw %}",
    "&amp; &#60; \"'",
    "<!-- a",
]
OWN_TAGS = {
    ".html": "html head meta title style body main h1 h2 h3 h4 p table thead tbody tr th td a span "
    "bdi article div ul li b section footer",
    ".md": "h1 h2 h3 p table thead tbody tr th td ul li strong",
}


class Page(HTMLParser):
    """The tags and the text of a report, which is rendered first if it is Markdown."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        source = path.read_text("utf-8")
        markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        self.feed(markdown.render(source) if path.suffix == ".md" else source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += "" if self.lasttag == "style" else data


def lines(points):
    return [point.lead + point.rest for point in points]


def report_on(model, items, **options):
    model = lp.loads(model) if isinstance(model, str) else model
    return ranking_report(lp.rank(model, items, **options).rows)


def wishes(model, items, **options):
    sections = report_on(model, items, **options).wishes
    return [line for section in sections for line in lines(section.points)]


@pytest.fixture
def tents(write):
    model = lp.loads(TENTS)
    return model, lp.load_items(write("tents.csv", ITEMS), model)


def test_the_items_side_by_side(tents):
    report = report_on(*tents)
    names = [entry.name for entry in report.entries]
    rows = {row.name: dict(zip(names, row.values)) for row in (*report.rows, *report.other_rows)}
    assert rows["price"] == {
        "Cheap": ("$100", False),
        "Light": ("$220.50", False),
        "Vague": ("$90", True),
        "Poor": ("$230", False),
    }
    assert (rows["weight"]["Light"], rows["weight"]["Vague"]) == (("1.2 kg", True), (None, False))
    assert not any(value.is_best for value in rows["colour"].values())
    assert (rows["brand"]["Light"].text, rows["brand"]["Poor"].text) == ("Apex", None)
    entries = dict(zip(names, report.entries))
    assert lines(entries["Cheap"].gives_up) == [
        "price: $10 more than Vague",
        "weight: 1.8 kg more than Light",
    ]
    assert not entries["Vague"].gives_up
    assert "Its weight is not known." in entries["Vague"].remarks
    assert report.summary[0] == "Of 7 items, 4 are known to meet the requirements."
    assert report.summary[-1] == "The last is a runner-up."


def test_each_item_that_is_left_out_has_one_cause(tents):
    left_out = report_on(*tents, top=2).left_out
    assert left_out.key.startswith("5 of 7 items are not on the list.")
    assert lines(left_out.points) == [
        "1 item fails a requirement: Dear.",
        "1 item lacks a value that is needed to check a requirement: Unpriced.",
        "1 item has a value that could not be understood: Garbled.",
        "1 item meets the requirements, but has a clearly better rival: Poor.",
        "1 item has no clearly better rival, but did not fit on the list: Vague.",
    ]
    assert left_out.points[0].details == ("1 fails “price must be at most $500”.",)


def test_what_is_undecided_is_not_called_unbeaten(tents):
    rows = lp.rank(*tents, top=1).rows
    first, second, third = rows.placed[:3].tolist()
    doubts = {first: np.array([third]), second: np.array([third])}
    report = ranking_report(replace(rows, undecided=doubts))
    assert "was found in the time allowed" in report.summary[1]
    assert "could not be settled" in report.entries[0].remarks[0]
    undecided, unbeaten = lines(report.left_out.points)[-2:]
    assert undecided.startswith("1 item may or may not have a clearly better rival")
    assert unbeaten.startswith("1 item has no clearly better rival")


@pytest.mark.parametrize("seed", range(30))
def test_the_counts_agree_with_brute_force(seed):
    model = random_model(seed, constraints=2, wider=2, classes=seed % 2, budget=seed % 3 == 0)
    oracle, top = Oracle(model), 1 + seed % 7
    points = sorted({point for pair in oracle.pairs(seed, 12) for point in pair})
    items = {f"i{at}": model.space.decode(point) for at, point in enumerate(points)}
    report = report_on(model, items, top=top)
    feasible = [point for point in points if oracle.feasible(point)]
    listed = [points[int(entry.name[1:])] for entry in report.entries]
    rest = [point for point in feasible if point not in listed]
    beaten = sum(any(oracle.dominates(other, point) for other in feasible) for point in rest)
    expected = [len(points) - len(feasible), beaten, len(rest) - beaten]
    assert len(listed) == min(top, len(feasible))
    assert [int(p.lead.split()[0]) for p in report.left_out.points] == list(filter(None, expected))


def test_every_kind_of_statement_is_put_in_words():
    model = """numbers price, screen
    var use: office, video, games
    var ram: 8, 16, 32, 64
    var brand: acme, apex, zenith
    var colour: black, silver
    feature guests: number
    unit ram: GB
    prefer price: lower
    prefer screen: near 14 regardless of brand
    prefer ram: higher if use != office, price >= 500, price < 900
    prefer ram: 16 > {8, 32} > 64 otherwise
    prefer brand: acme > zenith
    indifferent brand: acme, apex
    indifferent colour
    priority price > {screen, brand} if use = office
    prefer (ram = 32, screen = 13) > (ram = 16, screen = 15) if use = video regardless of brand
    total cost: 100
    total cost: -0.5 if ram <= 16
    require ram >= 16 if use = video
    forbid price > 600, price < 700
    require cost <= 200 if colour = black
    forbid brand = zenith, guests > 2
    forbid brand = acme, guests > 9
    utility price: -0.0000123456 per unit from 100 to 900
    utility brand = acme: 0.4 error 0.1
    utility brand = acme, use = games: -1
    """
    item = {"price": 500, "screen": 14, "use": "video", "ram": 16, "brand": "acme"}
    items = pandas.DataFrame([{"id": "one", **item, "colour": "black", "stock": 3}])
    assert wishes(model, items, given={"guests": 4, "stock": "> 0", "cost": "< 150"}) == [
        "guests is 4.",
        "cost must be under 150.",
        "stock must be over 0.",
        "ram must be at least 16 GB if use is video.",
        "price must be at most 600 or at least 700.",
        "cost must be at most 200 if colour is black.",
        "brand must be acme or apex.",
        "price: lower is better.",
        "screen: nearer to 14 is better, regardless of brand.",
        "ram: if use is video or games and price is at least 500 and under 900, higher is better.",
        "ram: in all other cases, 16 GB comes first, then 8 GB or 32 GB, then 64 GB.",
        "brand: acme is better than zenith.",
        "colour does not matter.",
        "brand: acme and apex are equally good.",
        "price matters more than screen and brand if use is office.",
        "ram 32 GB with screen 13 is better than ram 16 GB with screen 15 if use is video, "
        "regardless of brand.",
        "cost starts at 100; minus 0.50 if ram is at most 16 GB.",
        "price: -0.0000123 for each unit from 100 up to 900.",
        "brand: +0.4 for acme.",
        "use and brand: -1 if brand is acme and use is games.",
    ]


def test_a_rule_that_another_extends_is_not_repeated():
    model = "var x: a, b, c, d\nprefer x: a > b\nprefer x: a > d\nprefer x: a > b > c"
    assert wishes(model, [["a"]]) == [
        "x: a is better than d.",
        "x: a comes first, then b, then c.",
    ]


def test_bins_are_explained():
    model = "var price: low, mid, high\nbins price: 10, 25\nprefer price: lower"
    assert wishes(model, [["low"]], given={"price": 5}) == [
        "price must be low.",
        "price: lower is better.",
        "price: low is under 10, mid is from 10 and high is from 25.",
    ]


def test_hundreds_of_statements_are_summed_up():
    values = [f"v{at}" for at in range(100)]
    text = f"var key: {', '.join(values)}\nprefer key: {' > '.join(values)}\nlabels a, b\n"
    for value in values:
        text += f"prefer a: yes > no if key = {value}\nforbid b = yes, key = {value}\n"
        text += f"utility key = {value}: 1\n"
    said = wishes(text, [["v0", "no", "no"]])
    assert "a: what is better depends on key, by 100 rules." in said
    assert "64 more are not shown." in said
    assert any(line.endswith("then v10, then 88 others, then v99.") for line in said)
    assert len(said) < 45
    assert max(map(len, said)) < 200


def test_a_utility_alone_tells_what_is_given_up():
    model = (
        "numbers price\nvar tea: black, green\nutility price: -1 per unit\nutility tea = green: 3"
    )
    report = report_on(model, {"a": [5, "black"], "b": [6, "green"]})
    assert [lines(entry.gives_up) for entry in report.entries] == [
        ["price: 1 more than a (6 against 5)"],
        ["tea: black, where b has green"],
    ]
    assert report.rows[-1] == ("score", [("-3.00", True), ("-5.00", False)])


def test_when_nothing_is_feasible(tents, tmp_path):
    lp.rank(*tents, given={"price": "< 50"}).save(tmp_path / "none.md")
    text = Page(tmp_path / "none.md").text
    assert text.startswith("No item qualifies\n")
    assert "At least one would if price could be as high as $90." in text
    assert "Side by side" not in text


def test_bare_numbers_and_long_names():
    model = "numbers a, b\nprefer a: lower\nprefer b: lower"
    frame = pandas.DataFrame({"id": ["7", "x" * 50, "z"], "a": [1, 2, 3], "b": [2, 1, 1]})
    entries = {e.name: e for e in report_on(model, frame.assign(make="Audi")).entries}
    number = list(entries).index("x" * 50) + 1
    assert lines(entries["x" * 50].gives_up) == ["a: 1 more than item 7 (2 against 1)"]
    assert lines(entries["Item 7 (Audi)"].gives_up) == [
        f"b: 1 more than no. {number} (2 against 1)"
    ]
    assert entries["z"].reason == f"a fallback for no. {number}"


def test_a_long_table_shows_where_the_items_differ():
    model = lp.build(dict.fromkeys("abcdefghijklm", float), [lp.Prefer("a", "lower")])
    report = report_on(model, [[1] * 13, [2] + [1] * 12])
    assert [row.name for row in report.rows] == ["a"]
    assert report.table_notes[0].endswith("l: 1; m: 1.")
    assert lines(report.wishes[0].points)[1].endswith("m: nothing was said about what is better.")


@pytest.mark.parametrize("ending", [".html", ".md"])
def test_users_text_stays_text(ending, tmp_path):
    def page(text):
        name, other = quote(text), quote(f"{text} 2")
        model = lp.loads(
            f"var {name}: {name}, {other}, b\nprefer {name}: {name} > {other}\nforbid {name} = b"
        )
        values = [text, f"{text} 2", "b"]
        items = pandas.DataFrame({"id": values, text: values, f"{text} 3": text * 30})
        lp.rank(model, items).save(tmp_path / f"short{ending}")
        return Page(tmp_path / f"short{ending}")

    plain = page("WORD")
    assert set(plain.tags) <= set(OWN_TAGS[ending].split())
    for text in HOSTILE:
        hostile = page(text)
        assert hostile.tags == plain.tags, text
        assert f"{text}: {text} 2, where {text} has {text}" in hostile.text
        assert f"{text}: {text} is better than {text} 2." in hostile.text
    hostile = page("a\n\n# b\x1b[0m\u202ec")
    assert hostile.tags == plain.tags
    assert "a # b\\u001b[0m\\u202ec must be" in hostile.text


@pytest.mark.parametrize("ending", [".html", ".HTM", ".md", ".markdown", ".csv", ".tsv"])
def test_the_command_writes_what_save_does(ending, cli, examples, tmp_path):
    files = examples / "laptops.cpn", "--items", examples / "laptops.csv"
    assert cli("rank", *files, "-o", tmp_path / f"command{ending}").status == 0
    model = lp.load(files[0])
    lp.rank(model, lp.load_items(files[2], model)).save(tmp_path / f"saved{ending}")
    written = [(tmp_path / f"{name}{ending}").read_bytes() for name in ("command", "saved")]
    assert written[0] == written[1]


@pytest.mark.parametrize("top", [None, 8])
def test_the_terminal_lists_the_items_of_the_report(top, cli, examples, tmp_path):
    files = examples / "laptops.cpn", "--items", examples / "laptops.csv"
    run = cli("rank", *files, "--json", "-o", tmp_path / "short.md", *["--top", top] * bool(top))
    text = (tmp_path / "short.md").read_text("utf-8")
    names = re.findall(r"^### \d+\. (.*)", text, re.MULTILINE)
    assert names == [record["name"] for record in run.records]
    assert len(names) == (top or 5)
    assert not re.search(r"\.cpn|\.csv|layer|dominat|feasible|utility|constraint", text)


def test_another_format_is_refused(cli, tents, tmp_path):
    run = cli("rank", tmp_path / "absent.cpn", "-o", tmp_path / "short.pdf")
    assert run.status == 2
    assert "for a report, in .html or .md" in run.err
    with pytest.raises(lp.InputError, match=r"cannot be written as \.pdf"):
        lp.rank(*tents).save(tmp_path / "short.pdf")
    assert not (tmp_path / "short.pdf").exists()


def test_the_page_fetches_nothing_and_fits_a_phone(browser, tmp_path):
    names = [f"variable_{at}_" * 5 for at in range(30)]
    with (tmp_path / "items.csv").open("w", newline="") as file:
        rows = ([f"item_{at}_" * 20, *range(at, at + 30), "https://a.b/" * 30] for at in range(20))
        csv.writer(file).writerows([["id", *names, "link"], *rows])
    model = lp.build(dict.fromkeys(names, float), [lp.Prefer(name, "lower") for name in names])
    lp.rank(model, lp.load_items(tmp_path / "items.csv", model), top=20).save(tmp_path / "a.html")
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "a.html").as_uri())
    for width in (320, 700, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.get_by_role("columnheader").count() == 20
    assert requests == [(tmp_path / "a.html").as_uri()]
