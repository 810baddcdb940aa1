"""The commands `best` and `rank`, and consistency and parallel queries from the command line."""

from tests.formats.test_xml import query

LOOP = """var A: a, b
var B: a, b
prefer A: a > b if B = a
prefer A: b > a if B = b
prefer B: b > a if A = a
prefer B: a > b if A = b
"""


def test_best_streams_outcomes_and_then_says_if_that_is_all(cli, examples):
    command = "best", examples / "bike.cpn", "--json", "--given"
    *optima, last = cli(*command, "climate=wet, route=city, load=light, parking=indoors").records
    assert [optimum["outcome"]["style"] for optimum in optima] == ["folding", "trekking"]
    assert last == {"complete": True}
    clash = cli(*command, "style=folding, drive=belt")
    assert clash.status == 1
    assert len(clash.records[0]["clash"]) == 1


def test_a_catalogue_as_a_spreadsheet_saves_it(cli, examples, write):
    text = (examples / "bikes.csv").read_text()
    saved = "Our range;;\r\n\r\n" + text.replace(",", ";").replace("wet", " WET ").replace(
        "\n", "\r\n"
    )
    clean, messy = (
        cli("rank", examples / "bike.cpn", "--json", "--items", path).records
        for path in (examples / "bikes.csv", write("a.csv", saved))
    )
    assert clean == messy
    assert [(row["name"], row["layer"]) for row in (clean[0], clean[-1])] == [
        ("City Belt", 1),
        ("Volt Hub", None),
    ]


def test_consistency_in_check_and_as_an_xml_query(cli, write, tmp_path):
    loop = write("loop.cpn", LOOP)
    assert "Inconsistent: these flips lead from" in cli("check", loop).out
    assert cli("convert", loop, tmp_path / "net.xml").status == 0
    run = cli("query", write("q.xml", query("consistency")), "--json", "--verify")
    assert (run.records[0]["consistent"], run.records[0]["verified"]) == (False, True)
    assert cli("verify", loop, write("a.jsonl", run.out)).status == 0


def test_queries_in_parallel_keep_their_order(cli, examples):
    assert cli("query", examples / "bike.cpn", "--jobs", 2) == cli("query", examples / "bike.cpn")
