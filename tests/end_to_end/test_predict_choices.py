from pathlib import Path

import numpy as np
import pytest
from finding_helpers import Page, noisy_runs, rows_of, write_lines
from vector_helpers import numbered, random_matrix, save, unit

MATRIX = random_matrix(40, 6)
UTILITIES = 3 * unit(MATRIX)[:, 0]
COLUMNS = ("--option", "a", "--option", "b", "--option", "c", "--chosen", "taken")
HEADER = "who,a,b,c,taken"


def simulate(utilities, count=600, seed=0, items=30):
    """Each trial's subject, its three options, and the position chosen. `utilities` may have a row for each subject."""
    random, tastes = np.random.default_rng(seed), np.atleast_2d(utilities)
    subjects = np.arange(count) % len(tastes)
    options = np.array([random.choice(items, 3, replace=False) for _ in subjects])
    return subjects, options, (tastes[subjects[:, None], options] + random.gumbel(size=options.shape)).argmax(1)


def table_of(subjects, options, places, chosen=lambda row, place: f"w{row[place]}"):
    rows = zip(subjects, options, places)
    return [HEADER, *(f"s{who},w{row[0]},w{row[1]},w{row[2]},{chosen(row, place)}" for who, row, place in rows)]


TRIALS = simulate(UTILITIES)
TABLE = table_of(*TRIALS)


def arguments(lines, matrix=MATRIX):
    return "predict", save("v.bin", numbered(len(matrix)), matrix), "--choices", write_lines("t.csv", lines), *COLUMNS


def predict(shardvec, lines, *options, matrix=MATRIX):
    return shardvec.json(*arguments(lines, matrix), *options)["choices"]


def softmax(values):
    odds = np.exp(values - values.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def newton(design, places, penalties):
    """The penalised conditional logit's weights. The design is trials by options by features."""
    weights = np.zeros(design.shape[2])
    for _ in range(25):
        chances = softmax(design @ weights)
        centred = design - np.einsum("to,tof->tf", chances, design)[:, None]
        gradient = centred[np.arange(len(places)), places].sum(0) - penalties * weights
        scaled = (centred * np.sqrt(chances)[..., None]).reshape(-1, len(weights))
        weights += np.linalg.solve(scaled.T @ scaled + np.diag(penalties), gradient)
    return weights


@pytest.mark.parametrize("dim", [6, 60])
def test_utilities_and_probabilities_agree_with_numpy(shardvec, dim):
    rows = unit(random_matrix(40, dim) + 0.5)
    subjects, options, places = simulate(6 * rows[:, 0])
    new = write_lines("new.csv", ["a,b,c", "w2,w0,w1", "w3,,w4", "w35,w36,w0", "w0,yak,w1"])
    found = predict(shardvec, table_of(subjects, options, places), "--trials", new, matrix=rows)
    seen, unseen = (
        rows @ newton(rows[options], places, np.full(dim, found[test]["penalty"]))
        for test in ("new_trials", "new_items")
    )
    expected = {f"w{row}": seen[row] - seen[:30].mean() for row in range(30)}
    expected |= {f"w{row}": unseen[row] - unseen[:30].mean() for row in (35, 36)}
    assert {row["item"]: row["utility"] for row in found["utilities"]} == pytest.approx(expected, abs=1e-3)
    chances = [*softmax(seen[[2, 0, 1]]), *softmax(seen[[3, 4]]), *softmax(unseen[[35, 36, 0]]), None, None, None]
    assert [row["probability"] for row in found["predictions"]] == pytest.approx(chances, abs=1e-3)
    assert [row["trial"] for row in found["predictions"] if row["new_items"]] == [3, 3, 3]


def test_subjects_known_subjects_agree_with_numpy_and_predict_better(shardvec):
    rows = unit(MATRIX)
    subjects, options, places = simulate(UTILITIES + 2 * random_matrix(5, 6, 1) @ rows.T)
    table = table_of(subjects, options, places)
    new = write_lines("new.csv", ["who,a,b,c", "s3,w0,w1,w2", "stranger,w0,w1,w2"])
    found = predict(shardvec, table, "--subject", "who", "--trials", new)
    own = np.einsum("ts,tof->tosf", np.eye(5)[subjects], rows[options]).reshape(*options.shape, -1)
    penalties = np.repeat([found["new_trials"]["penalty"]] + [found["new_trials"]["subject_penalty"]] * 5, 6)
    weights = newton(np.concatenate([rows[options], own], 2), places, penalties).reshape(6, 6)
    expected = [*softmax(rows[:3] @ (weights[0] + weights[4])), *softmax(rows[:3] @ weights[0])]
    assert [row["probability"] for row in found["predictions"]] == pytest.approx(expected, abs=1e-3)
    assert [row["known_subject"] for row in found["predictions"]] == [True] * 3 + [False] * 3
    pooled = predict(shardvec, table)
    for test in ("new_trials", "new_items"):
        assert found[test]["log_loss"] < pooled[test]["log_loss"] - 0.1


def test_scores_come_near_those_of_the_true_utilities(shardvec):
    _, options, places = TRIALS
    chances = softmax(UTILITIES[options])
    found = predict(shardvec, TABLE)
    assert (found["trials"], found["items"], found["chance"]) == (600, 30, pytest.approx(1 / 3))
    assert found["new_trials"]["trials"] == 600
    for test in ("new_trials", "new_items"):
        assert found[test]["accuracy"] == pytest.approx(np.mean(chances.argmax(1) == places), abs=0.03)
        assert found[test]["log_loss"] == pytest.approx(-np.log(chances[np.arange(600), places]).mean(), abs=0.08)


def test_tastes_unrelated_to_meaning_are_at_chance_on_new_items_alone(shardvec):
    tables = [table_of(*simulate(2 * random_matrix(1, 30, seed), 400, seed)) for seed in range(20)]
    found = [predict(shardvec, table, matrix=random_matrix(30, 50, 99)) for table in tables]
    assert np.mean([one["new_trials"]["accuracy"] for one in found]) > 0.65
    assert np.mean([one["new_items"]["accuracy"] for one in found]) == pytest.approx(1 / 3, abs=0.04)
    assert np.mean([one["new_items"]["log_loss"] for one in found]) == pytest.approx(np.log(3), abs=0.1)


def test_the_order_of_options_and_of_rows_changes_nothing(shardvec):
    subjects, options, places = TRIALS
    chosen_first = np.array([np.roll(row, -place) for row, place in zip(options, places)])
    table = table_of(subjects, chosen_first[::-1], 0 * places)
    assert predict(shardvec, table, "--threads", 3) == predict(shardvec, TABLE, "--threads", 1)


def test_options_with_one_vector_share_the_credit(shardvec):
    found = predict(shardvec, table_of(*TRIALS[:2], 0 * TRIALS[2]), matrix=np.ones((30, 4)))
    assert [found[test]["accuracy"] for test in ("new_trials", "new_items")] == pytest.approx([1 / 3] * 2)


@pytest.mark.parametrize(
    "chosen",
    [
        lambda row, place: place + 1,
        lambda row, place: f"{place + 1}.0",
        lambda row, place: "ABC"[place],
        lambda row, place: f"W{row[place]}",
    ],
)
def test_a_choice_is_a_name_a_heading_or_a_position(shardvec, chosen):
    assert predict(shardvec, table_of(*TRIALS, chosen)) == predict(shardvec, TABLE)


def test_numbered_items_are_not_taken_for_positions(shardvec):
    path = save("ids.bin", [str(row) for row in range(40)], MATRIX)
    table = write_lines("ids.csv", [HEADER, *(line.replace("w", "") for line in TABLE[1:])])
    found = shardvec.json("predict", path, "--choices", table, *COLUMNS)["choices"]
    assert found["new_trials"] == predict(shardvec, TABLE)["new_trials"]


def test_unusable_trials_are_counted(shardvec):
    table = table_of(np.arange(600) % 2, *TRIALS[1:])
    extra = ["s0,w1,w2,w3,", "s0,w1,w2,w3,NA", "s0,w1,w2,w3,w4", ",w1,w2,w3,w1", "s0,w1,yak,w3,w1", "s0,w1,W1,,w1"]
    done = shardvec(*arguments(table + extra), "--subject", "who")
    assert "t.csv: trials left out because the choice is not among the options: 1, first at line 604" in done.stderr
    found = predict(shardvec, table + extra, "--subject", "who")
    assert found["left_out"] == {
        "without_choice": 2,
        "not_among_options": 1,
        "without_subject": 1,
        "without_vector": 1,
        "one_option": 1,
    }
    assert found["new_trials"] == predict(shardvec, table, "--subject", "who")["new_trials"]


def test_a_zero_among_names_is_only_a_stray_choice(shardvec):
    assert predict(shardvec, [*TABLE, "s0,w1,w2,w3,0"])["left_out"]["not_among_options"] == 1


def test_a_perfect_score_gets_no_interval(shardvec):
    found = predict(shardvec, [HEADER, *["s0,w1,w2,w3,w1"] * 20])["new_trials"]
    assert (found["accuracy"], found["accuracy_interval"]) == (1, [None, None])


def test_a_blank_option_makes_a_smaller_trial(shardvec):
    found = predict(shardvec, TABLE + ["s0,w1,,w3,w3"] * 600)
    assert (found["trials"], found["chance"]) == (1200, pytest.approx((1 / 3 + 1 / 2) / 2))


def test_items_that_are_always_together_cannot_be_new(shardvec):
    table = table_of(*simulate(UTILITIES, 60, items=3))
    found = predict(shardvec, table, "--html", "page.html")
    assert (found["new_items"]["trials"], found["new_items"]["accuracy"]) == (0, None)
    assert "New items: no test" in shardvec(*arguments(table)).stdout


@pytest.mark.parametrize(
    ("lines", "options", "status", "message"),
    [
        (TABLE, ("--subject", "person"), 1, "t.csv: has no column 'person'; give --subject one of its headings"),
        (TABLE, ("--option", "a"), 2, "the column 'a' is named twice"),
        (TABLE, ("--ratings", "t.csv"), 2, "exclude each other"),
        (TABLE, ("--where", "who=nobody"), 1, "no row meets --where"),
        (TABLE[:1], (), 1, "has no trial"),
        (TABLE[:9], (), 1, "only 8 trials have a choice"),
        (table_of(*TRIALS, lambda row, place: place), (), 1, "positions count from 1"),
        (table_of(*TRIALS, lambda row, place: "yes"), (), 1, "not among the options (line 2 has 'yes')"),
    ],
)
def test_bad_trials_are_explained(shardvec, lines, options, status, message):
    assert message in shardvec(*arguments(lines), *options, status=status).stderr


def test_runs_give_a_spread_a_page_and_a_method(shardvec):
    paths, _ = noisy_runs(2)
    table = write_lines("t.csv", [*TABLE, "s0,w1,w2,<b>w3,w1"])
    options = ("--choices", table, *COLUMNS)
    alone = [shardvec.json("predict", path, *options)["choices"]["new_items"]["accuracy"] for path in paths]
    done = shardvec("predict", *paths, *options, "--html", "page.html", "--per-item", "items.csv", "--json")
    Path("result.json").write_text(done.stdout)
    assert shardvec.json("predict", *paths, *options)["choices"]["new_items"]["accuracy_spread"]["values"] == alone
    page = Page("page.html")
    assert len(rows_of(Path("items.csv").read_text())) == page.tags.count("circle")
    assert "b" not in page.tags
    assert [row["test"] for row in rows_of(shardvec("predict", *paths, *options, "--csv").stdout)] == [
        "new_trials",
        "new_items",
    ]
    assert "conditional logit (McFadden, 1974)" in shardvec("methods", "result.json").stdout.replace("\n", " ")


def test_models_are_compared_on_the_same_trials(shardvec):
    save("noise.bin", numbered(29), random_matrix(29, 9, 5))
    shared = predict(shardvec, [line for line in TABLE if "w29" not in line])
    models = ("--model", "noise=noise.bin", "--model", "true=v.bin")
    found = shardvec.json("predict", *models, "--choices", write_lines("t.csv", TABLE), *COLUMNS)
    assert found["left_out"]["without_vector"] == 600 - shared["trials"]
    for row in found["scores"][1::2]:
        assert row["value"] == pytest.approx(shared[row["target"]][row["measure"]])
    accuracy, loss = found["differences"][2:]
    assert accuracy["low"] > 0 > loss["high"]
