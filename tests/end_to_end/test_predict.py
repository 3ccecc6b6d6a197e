from pathlib import Path

import numpy as np
import pytest
from finding_helpers import Page, noisy_runs, rows_of, write_lines
from vector_helpers import numbered, random_matrix, save, unit

MATRIX = random_matrix(120, 12)
RATINGS = np.round(4 + 3 * unit(MATRIX)[:, 0] + 0.4 * random_matrix(120, 1, 9)[:, 0], 2)
TABLE = ["item,warmth", *(f"w{row},{rating:.2f}" for row, rating in enumerate(RATINGS[:100]))]


def predict(shardvec, lines, *options, vectors=None):
    vectors = vectors or [save("v.bin", numbered(120), MATRIX)]
    return shardvec.json("predict", *vectors, "--ratings", write_lines("r.csv", lines), "--target", "warmth", *options)


@pytest.mark.parametrize(("items", "dim"), [(100, 12), (25, 40)])
def test_agrees_with_scikit_learn(shardvec, items, dim):
    linear_model = pytest.importorskip("sklearn.linear_model")
    rows = unit(random_matrix(items + 2, dim) + 0.5)
    values = 3 * rows[:items, 0] + 0.2 * random_matrix(items, 1, 9)[:, 0]
    table = ["item,warmth", *(f"w{row},{value}" for row, value in enumerate(values))]
    new = write_lines("new.txt", [f"w{items}", f"w{items + 1}"])
    (target,) = predict(shardvec, table, "--items", new, vectors=[save("v.bin", numbered(items + 2), rows)])["targets"]

    def fit(chosen):
        return linear_model.RidgeCV(alphas=np.logspace(-3, 3, 25)).fit(rows[:items][chosen], values[chosen])

    folds = np.array([item["fold"] for item in target["fitted"]])
    expected, standardized = np.zeros((2, items))
    for fold in range(1, 11):
        every = fit(folds != fold).predict(rows[:items])
        expected[folds == fold] = every[folds == fold]
        standardized[folds == fold] = ((every - every.mean()) / every.std())[folds == fold]
    assert [item["predicted"] for item in target["fitted"]] == pytest.approx(expected, abs=1e-4)
    r = np.corrcoef(standardized, values)[0, 1]
    assert target["r"] == pytest.approx(r, abs=1e-4)
    assert target["interval"] == pytest.approx(
        np.tanh(np.arctanh(r) + np.array([-1.96, 1.96]) * (2 / (items - 3)) ** 0.5), abs=1e-4
    )
    whole = fit(folds > 0)
    assert target["penalty"] == pytest.approx(whole.alpha_)
    assert [item["predicted"] for item in target["predictions"]] == pytest.approx(whole.predict(rows[items:]), abs=1e-4)


def test_shuffled_ratings_give_r_near_zero_even_when_items_repeat(shardvec):
    random = np.random.default_rng(0)
    columns = np.array([random.permutation(RATINGS) for _ in range(20)]).T
    names = [f"c{column}" for column in range(20)]
    lines = [
        f"{spelling}{row}," + ",".join(map(str, values)) for row, values in enumerate(columns) for spelling in "wW"
    ]
    write_lines("r.csv", ["item," + ",".join(names), *lines])
    options = [f"--target={name}" for name in names]
    targets = shardvec.json("predict", save("v.bin", numbered(120), MATRIX), "--ratings", "r.csv", *options)["targets"]
    assert {(target["items"], target["repeated_rows"]) for target in targets} == {(120, 120)}
    assert abs(np.mean([target["r"] for target in targets])) < 0.1


def test_missing_ratings_are_counted_and_never_read_as_zero(shardvec):
    (clean,) = predict(shardvec, TABLE)["targets"]
    extra = ["w100,", "w101,NA", "w102,#DIV/0!", "w103", "w104,nan", "w0,", "yak,3"]
    (target,) = predict(shardvec, TABLE + extra)["targets"]
    assert target["fitted"] == clean["fitted"]
    counts = [target[key] for key in ("items", "missing", "without_rating", "without_vector", "unrated_rows")]
    assert counts == [100, 6, 5, 1, 6]
    done = shardvec("predict", "v.bin", "--ratings", "r.csv", "--target", "warmth")
    assert "missing: 6; line 102" in done.stderr


def test_a_row_of_totals_is_left_out(shardvec):
    (clean,) = predict(shardvec, TABLE)["targets"]
    (target,) = predict(shardvec, [*TABLE, f"w110,{RATINGS[:100].sum():.1f}"])["targets"]
    assert target["fitted"] == clean["fitted"]


SAVED = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "UTF-16 with tabs": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a title and blank rows": lambda text: ("sep=,\nwarmth\n,\n" + text.replace("\n", ",,\n,,,\n")).encode("utf-8-sig"),
    "R's row names": lambda text: "".join(
        f'"{row or ""}","' + line.replace(",", '","') + '"\n' for row, line in enumerate(text.splitlines())
    ).encode(),
    "other headings": lambda text: text.replace("item,warmth", "Brand, Warmth\u00a0").encode(),
    "another order": lambda text: "\n".join([TABLE[0], *TABLE[:0:-1]]).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_result_is_the_same_however_the_file_was_saved(shardvec, form):
    (clean,) = predict(shardvec, TABLE)["targets"]
    Path("saved.csv").write_bytes(SAVED[form]("\n".join(TABLE)))
    (target,) = shardvec.json("predict", "v.bin", "--ratings", "saved.csv", "--target", "warmth")["targets"]
    assert (target["r"], target["items"], target["missing"]) == (clean["r"], 100, 0)


@pytest.mark.parametrize("form", ["({})", "{}-", "\u2212{}", "'-{}"])
def test_negative_numbers_in_a_spreadsheets_formats(shardvec, form):
    (target,) = predict(shardvec, [*TABLE, "w100," + form.format(1.5)])["targets"]
    assert target["fitted"][-1]["rating"] == -1.5


def test_where_chooses_rows(shardvec):
    lines = ["domain,year," + TABLE[0]] + [f"{key},{line}" for line in TABLE[1:] for key in ("food,2020", "brand,2020")]
    lines += [f"food,1990,w{row},9" for row in range(110)]
    (target,) = predict(shardvec, lines, "--where", "domain=food", "--where", "year>=2000")["targets"]
    assert target == predict(shardvec, TABLE)["targets"][0]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (
            ["item,heat", "w0,1"],
            (),
            "has no column 'warmth'; give --target one of its headings, which are [item, heat]",
        ),
        (["item,warmth,warmth", "w0,1,2"], (), "two columns are named 'warmth'"),
        ([*TABLE, "w100,3,5"], (), "r.csv:102: the header has 2 columns, but this row has 3"),
        ([*TABLE, 'w100,"1,234"'], (), "r.csv:102: the comma in '1,234'"),
        ([*TABLE, '"w100,3'], (), "r.csv:102: a quoted cell is not closed"),
        (["a,b,warmth", "w0,w1,1"], (), "head one of [a, b] `item`, or name it with --column"),
        (["item,warmth", "w0,high"], (), "holds no number (line 2 has 'high')"),
        ([*TABLE, "w100,45%"], (), "r.csv:102: '45%' is not a plain number"),
        (TABLE[:4], (), "only 3 items have both"),
        (["item,warmth", *(f"w{row},2" for row in range(9))], (), "nothing to predict"),
        (TABLE, ("--where", "item=yak"), "no row meets --where"),
    ],
)
def test_bad_ratings_are_explained(shardvec, lines, options, message):
    files = (save("v.bin", numbered(120), MATRIX), "--ratings", write_lines("r.csv", lines))
    assert message in shardvec("predict", *files, "--target", "warmth", *options, status=1).stderr


def test_several_runs_give_each_figure_its_spread(shardvec):
    paths, _ = noisy_runs(3)
    new = write_lines("new.csv", ["id,item", "1,w110", "2,yak"])
    alone = [predict(shardvec, TABLE, "--items", new, vectors=[path])["targets"][0] for path in paths]
    outputs = ("--html", "page.html", "--per-item", "items.csv")
    (target,) = predict(shardvec, TABLE, "--items", new, "--spread", "seeds", *outputs, vectors=paths)["targets"]
    assert target["r_spread"]["values"] == [run["r"] for run in alone]
    assert target["r"] == pytest.approx(np.mean([run["r"] for run in alone]))
    assert len(rows_of(Path("items.csv").read_text())) == Page("page.html").tags.count("circle") == 100

    options = ("--ratings", "r.csv", "--target", "warmth", "--items", new, "--csv")
    known, unknown = rows_of(shardvec("predict", *paths, *options).stdout)
    predictions = [run["predictions"][0]["predicted"] for run in alone]
    assert float(known["sd"]) == pytest.approx(np.std(predictions, ddof=1), abs=1e-6)
    assert (known["spread"], unknown["item"], unknown["predicted"]) == ("unknown", "yak", "")
