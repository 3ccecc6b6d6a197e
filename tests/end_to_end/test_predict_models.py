from pathlib import Path

import numpy as np
import pytest
from finding_helpers import Page, noisy_runs, rows_of, write_lines
from vector_helpers import numbered, random_matrix, save, unit

MATRIX = random_matrix(120, 12)
RATINGS = 3 * unit(MATRIX)[:, 0] + 0.4 * random_matrix(120, 1, 9)[:, 0]
TABLE = ["item,warmth", *(f"w{row},{rating}" for row, rating in enumerate(RATINGS))]


def ratings(lines=TABLE):
    return "--ratings", write_lines("r.csv", lines), "--target", "warmth"


def test_the_difference_and_its_interval_agree_with_a_jackknife(shardvec):
    linear_model = pytest.importorskip("sklearn.linear_model")
    blurred = MATRIX + random_matrix(120, 12, 1)
    paths = save("a.bin", numbered(120), blurred), save("b.bin", numbered(120), MATRIX)
    (row,) = shardvec.json("predict", "--model", "a=a.bin", "--model", "b=b.bin", *ratings())["differences"]
    folds = np.array([item["fold"] for item in shardvec.json("predict", paths[0], *ratings())["targets"][0]["fitted"]])
    predicted = np.zeros((2, 120))
    for own, rows in zip(predicted, (unit(blurred), unit(MATRIX))):
        for fold in range(1, 11):
            model = linear_model.RidgeCV(alphas=np.logspace(-3, 3, 25)).fit(rows[folds != fold], RATINGS[folds != fold])
            every = model.predict(rows)
            own[folds == fold] = ((every - every.mean()) / every.std())[folds == fold]

    def difference(kept):
        first, second = np.corrcoef(RATINGS[kept], predicted[:, kept])[0, 1:]
        return second - first

    error = np.std([difference(np.arange(120) != item) for item in range(120)]) * 119**0.5
    assert (row["model"], row["against"]) == ("b", "a")
    assert row["difference"] == pytest.approx(difference(folds > 0), abs=1e-4)
    assert (row["high"] - row["low"]) / 2 == pytest.approx(1.98 * 2**0.5 * error, rel=0.05)


def test_only_the_items_that_every_model_has_are_used(shardvec):
    save("a.bin", numbered(110), MATRIX[:110])
    save("b.bin", numbered(120)[10:], random_matrix(110, 20))
    done = shardvec("predict", "--model", "a=a.bin", "b=b.bin", *ratings())
    assert "b: items without a vector: 10 of 120" in done.stderr
    found = shardvec.json("predict", "--model", "a=a.bin", "b=b.bin", *ratings())["scores"]
    shared = ratings(TABLE[:1] + TABLE[11:111])
    alone = [shardvec.json("predict", path, *shared)["targets"][0]["r"] for path in ("a.bin", "b.bin")]
    assert [(row["value"], row["tested"]) for row in found] == [(pytest.approx(r), 100) for r in alone]


def test_items_that_one_model_cannot_tell_apart_are_one_item(shardvec):
    save("cased.bin", numbered(120) + [word.upper() for word in numbered(120)], random_matrix(240, 12))
    save("lower.bin", numbered(120), MATRIX)
    table = ratings(TABLE + [line.upper() for line in TABLE[1:]])
    found = shardvec.json("predict", "--model", "cased=cased.bin", "--model", "lower=lower.bin", *table)
    assert [row["tested"] for row in found["scores"]] == [120, 120]


def test_runs_are_averaged_and_every_pair_is_shown(shardvec):
    paths, _ = noisy_runs(4)
    models = ("--model", f"<b>={paths[0]}", paths[1], "--model", f"c={paths[2]}", "--model", f"d={paths[3]}")
    Path("result.json").write_text(shardvec("predict", *models, *ratings(), "--html", "page.html", "--json").stdout)
    rows = rows_of(shardvec("predict", *models, *ratings(), "--csv").stdout)
    assert [(row["model"], row["against"]) for row in rows] == [("c", "<b>"), ("d", "<b>"), ("d", "c")]
    both, third = (shardvec.json("predict", *runs, *ratings())["targets"][0]["r"] for runs in (paths[:2], paths[2:3]))
    assert float(rows[0]["difference"]) == pytest.approx(third - both, abs=1e-6)
    page = Page("page.html")
    assert page.tags.count("circle") == 3
    assert "b" not in page.tags
    assert "3 models were compared on the 120 items" in shardvec("methods", "result.json").stdout.replace("\n", " ")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--model", "a=v.bin"), "two models or more"),
        (("--model", "v.bin"), "must be NAME=VECTORS"),
        (("v.bin", "--model", "a=v.bin", "b=v.bin"), "give either VECTORS"),
        ((), "give either VECTORS"),
        (("--model", "a=v.bin", "b=v.bin", "--items", "r.csv"), "--items is for one model"),
        (("v.bin", "--subject", "who"), "--subject is for --choices"),
    ],
)
def test_wrong_requests_are_explained(shardvec, options, message):
    save("v.bin", numbered(120), MATRIX)
    assert message in shardvec("predict", *options, *ratings(), status=2).stderr
