"""The commands of case-based reasoning, and their studies."""


def test_compare_shows_where_hill_climbing_misses_the_optimum(cli, examples):
    recipes = examples / "recipes.cpn"
    hill, exact, *others = cli("ideal", recipes, "--search", "compare", "--json").records
    assert list(exact)[:7] == [
        "search",
        "outcome",
        "beta",
        "log_likelihood",
        "bound",
        "status",
        "seconds",
    ]
    assert hill["outcome"] != exact["outcome"]
    assert [other["outcome"] for other in others] == [exact["outcome"]] * 3
    out = cli("ideal", recipes, "--search", "compare").out
    assert "they differ on" in out
    assert "at a local optimum" in out


def test_recommend_honours_the_problems_constraints(cli, examples):
    command = "recommend", examples / "recipes.cpn", "--top", 50, "--json", "--problem"
    records = cli(*command, "season=summer, vegetarian=yes").records
    assert len(records) == 50
    assert {record["outcome"]["salmon"] for record in records} == {"no"}
    assert cli(*command, "vegetarian=yes", "--given", "bacon=yes").status == 1
    assert "Did you mean 'season'?" in cli(*command, "seson=summer").err


def test_the_studies_write_tables_and_plots(cli, examples, tmp_path):
    common = "--repeats", 2, "--json", "-o", tmp_path
    rows = cli(
        "experiment", "cbr", examples / "moods.arff", "--pairs", 15, "-k", 3, *common
    ).records
    assert [row["agent"] for row in rows] == ["supervised", "hill", "exact", "vote", "ask"]
    assert all(row["hamming_loss"] < row["no_label_loss"] for row in rows)
    (row,) = cli("experiment", "search", "--labels", 6, "--comparisons", 20, *common).records
    assert row["proved"] == 1
    assert len(list(tmp_path.glob("*.png"))) == 2
