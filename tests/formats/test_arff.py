from collections import Counter
from random import Random

import pytest

import logicpref as lp

ARFF = """@relation 'songs: -C 1'
@attribute calm {0,1}
@attribute 'it\\'s' {a,b}
@attribute tempo numeric
@data
1,a,90
0,?,0
"""
CPN = """labels calm
feature "it's": a, b
feature tempo: number
case case1 ("it's" = a, tempo = 90)
case case2 (tempo = 0)
solution {calm} in case1
solution {} in case2
"""


@pytest.mark.parametrize(
    "text",
    [
        ARFF,
        "\ufeff" + ARFF.replace("\n", "\r\n\r\n").replace("@attribute ", "@ATTRIBUTE\t"),
        ARFF.replace("1,a,90\n0,?,0", "{ 0 1, 2 90 }\n{1 ?}"),
        ARFF.replace("{0,1}", "{1,0}"),
        ARFF.replace("{0,1}", "numeric"),
        ARFF.replace("{a,b}", "{ 'a' \"b\" } % a {comment}, with 'a quote"),
        ARFF.replace("tempo numeric", "tempo INTEGER [0,200]").replace("90", "9.0e1"),
        ARFF.replace("1,a,90", "1\t'a'  90, {1} % one"),
        ARFF.replace("songs:", "songs-weka.filters.Discretize-C 2-R: "),
        ARFF.replace("@data", "@attribute note string\n@data").replace("0\n", "0,'a, {b}\\n'\n"),
        ARFF.replace("@data", "@attribute b relational\n@attribute c real\n@end b\n@data").replace(
            "0\n", '0,"1\\n2"\n'
        ),
    ],
)
def test_forms_of_the_same_cases(write, text):
    assert lp.load(write("a.arff", text)) == lp.loads(CPN)


def test_the_label_file_wins(write):
    write("a.xml", '<labels xmlns="x"><label name="calm"/></labels>')
    assert lp.load(write("a.arff", ARFF.replace("-C 1", "-C -1"))) == lp.loads(CPN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-C 1", "", "which attributes are labels"),
        ("-C 1", "-C -1", "other than 0 and 1"),
        ("1,a,90", "1,c,90", "a.arff:6:3: .* does not list"),
        ("1,a,90", "1,a,inf", "a.arff:6:5: .* limit"),
        ("1,a,90", "1,a", "a.arff:6:4: .* one value for each"),
        ("{a,b}", "{a,a}", "listed twice"),
        ("1,a,90", "1,a,90,{-2}", "a.arff:6:9: .* from 0 to 1e.12, not '-2'"),
        ("1,a,90", "1,a,90,{1e13}", "a.arff:6:9: .* from 0 to"),
        ("1,a,90", "1,a,90,{?}", "a.arff:6:9: .* from 0 to"),
        ("1,a,90", "{0 1},{NaN}", "a.arff:6:8: .* from 0 to"),
        ("1,a,90", "1,a,90,{2", "a.arff:6:8: .* one value for each"),
    ],
)
def test_errors(write, old, new, message):
    with pytest.raises(lp.InputError, match=message):
        lp.load(write("a.arff", ARFF.replace(old, new)))


def test_convert_keeps_the_weights_of_dense_and_sparse_rows(cli, write, tmp_path):
    path = write("a.arff", ARFF.replace("1,a,90\n0,?,0", "1,a,90,{100}\n{1 ?},{0.25}"))
    assert cli("convert", path, tmp_path / "a.cpn").status == 0
    weighted = CPN.replace("in case1", "in case1 weight 100").replace(
        "in case2", "in case2 weight .25"
    )
    assert lp.load(tmp_path / "a.cpn") == lp.load(path) == lp.loads(weighted) != lp.loads(CPN)


def test_a_row_of_weight_zero_is_left_out_and_the_others_keep_their_names(write):
    model = lp.load(write("a.arff", ARFF.replace("0,?,0", "1,b,5,{0}\n0,?,0")))
    assert model == lp.loads(CPN.replace("case2", "case3"))
    assert model.notes == ("Left out, for a weight of 0: 1 row.",)


def test_reference_files(data):
    clean = lp.load(data / "forms" / "clean.arff")
    for name in (
        "sparse_spaced",
        "spaced_braces",
        "labels_last",
        "trailing_commas",
        "ranged_integer",
    ):
        assert lp.load(data / "forms" / f"{name}.arff") == clean
    sizes = [len(lp.load(path).variables) for path in sorted((data / "multilabel").glob("*.arff"))]
    assert sizes == [6, 19, 6, 7, 45, 14]


def test_fractions_dates_and_a_quoted_question_mark(write):
    text = "@relation 'r: -C 1'\n@attribute y {0,1}\n@attribute n integer\n@attribute q {'?',b}\n"
    text += '@attribute d date "yyyy-MM-dd HH:mm"\n@data\n1,-2.7,\'?\',"1970-01-02 00:01"'
    assert lp.load(write("a.arff", text)).cases.values.tolist() == [[-2.7, 0, 86_460]]


def test_the_parts_of_a_data_set_share_its_label_file(write):
    write("songs.xml", '<labels xmlns="x"><label name="calm"/></labels>')
    assert lp.load(write("songs-train.arff", ARFF.replace("-C 1", ""))) == lp.loads(CPN)


@pytest.mark.parametrize("piece", ["v, ", "'", "\\", "{", " ", "1", "' '"])
def test_a_very_long_line_ends(piece, write):
    """A pattern that backtracks would not."""
    with pytest.raises(lp.InputError, match=r"a\.arff:\d"):
        lp.load(write("a.arff", ARFF.replace("{a,b}", "{" + piece * 50_000 + " % }")))


def test_a_damaged_file_is_read_or_gets_an_error_with_its_place(write):
    random = Random(0)
    pieces = [*"'\"\\{},%? \n\t0-.e", "@data", "@end", " date ", " relational", "\\ud800", "1e999"]
    outcomes = Counter()
    for _ in range(1500):
        text = ARFF
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(pieces) + text[at + random.randint(0, 3) :]
        try:
            model = lp.load(write("a.arff", text))
        except lp.InputError as error:
            assert error.problems[0].place.file.endswith("a.arff"), text
            outcomes["refused"] += 1
        else:
            assert lp.loads(lp.dumps(model)) == model, text
            outcomes["read"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 50
