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
        ("1,a,90", "1,c,90", "a.arff:6:1: .* does not list"),
        ("1,a,90", "1,a,inf", "a.arff:6:1: .* limit"),
        ("1,a,90", "1,a", "a.arff:6:1: .* one value for each"),
        ("{a,b}", "{a,a}", "listed twice"),
    ],
)
def test_errors(write, old, new, message):
    with pytest.raises(lp.InputError, match=message):
        lp.load(write("a.arff", ARFF.replace(old, new)))


def test_reference_files(data):
    clean = lp.load(data / "forms" / "clean.arff")
    for name in ("sparse_spaced", "spaced_braces", "labels_last"):
        assert lp.load(data / "forms" / f"{name}.arff") == clean
    for name, line in [("trailing_commas", 7), ("ranged_integer", 4)]:
        with pytest.raises(lp.InputError, match=f"arff:{line}:"):
            lp.load(data / "forms" / f"{name}.arff")
    sizes = [len(lp.load(path).variables) for path in sorted((data / "multilabel").glob("*.arff"))]
    assert sizes == [6, 19, 6, 7, 45, 14]
