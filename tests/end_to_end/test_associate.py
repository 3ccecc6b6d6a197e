"""associate and axis, and the spread of figures over runs."""

from itertools import combinations

import numpy as np
import pytest
from finding_helpers import Page, noisy_runs, rows_of, write_lines
from vector_helpers import numbered, random_matrix, save, unit

MATRIX = random_matrix(120, 12)


def associate(shardvec, vectors, targets, attributes, *options):
    files = [write_lines(f"set{i}.txt", (f"w{row}" for row in rows)) for i, rows in enumerate([*targets, *attributes])]
    return shardvec.json("associate", *vectors, "--targets", *files[:-2], "--attributes", *files[-2:], *options)


def by_formula(values, first):
    """The effect size, and the exact one-sided and two-sided p."""

    def difference(chosen):
        return values[list(chosen)].mean() - np.delete(values, chosen).mean()

    every = np.array([difference(chosen) for chosen in combinations(range(len(values)), first)])
    return every[0] / values.std(ddof=1), (every >= every[0]).mean(), (abs(every) >= abs(every[0]) - 1e-12).mean()


def figures(test):
    return test["effect_size"], test["p"], test["p_two_sided"]


def test_weat_agrees_with_numpy(shardvec):
    vectors = [save("v.bin", numbered(120), MATRIX)]
    cosines = unit(MATRIX)[:13] @ unit(MATRIX)[20:29].T
    expected = by_formula(cosines[:, :4].mean(axis=1) - cosines[:, 4:].mean(axis=1), 6)
    sets = [range(6), range(6, 13)], [range(20, 24), range(24, 29)]
    found = associate(shardvec, vectors, *sets)
    assert found["exact"]
    assert figures(found) == pytest.approx(expected, abs=1e-6)
    for item, row in zip(found["items"], cosines, strict=True):
        assert figures(item) == pytest.approx(by_formula(row, 4), abs=1e-6)

    single = associate(shardvec, vectors, sets[0][:1], sets[1])
    assert single["effect_size"] is None and [*map(figures, single["items"])] == [*map(figures, found["items"][:6])]
    drawn = [associate(shardvec, vectors, *sets, "--permutations", 1500, "--seed", seed) for seed in (1, 1, 2)]
    assert not drawn[0]["exact"]
    assert drawn[0]["p"] == drawn[1]["p"] != drawn[2]["p"]
    assert figures(drawn[0]) == pytest.approx(expected, abs=0.04)


def test_random_sets_are_significant_one_time_in_twenty(shardvec):
    vectors = [save("v.bin", numbered(120), MATRIX)]
    random = np.random.default_rng(0)
    p = []
    for _ in range(150):
        x, y, a, b = random.permutation(120)[:32].reshape(4, 8)
        p.append(associate(shardvec, vectors, [x, y], [a, b], "--permutations", 199, "--threads", 1)["p"])
    assert 0.015 <= np.mean(np.array(p) < 0.05) <= 0.085
    assert np.mean(p) == pytest.approx(0.5, abs=0.06)


def test_unknown_and_repeated_items_are_left_out_and_counted(shardvec):
    vectors = [save("v.bin", numbered(120), MATRIX)]
    clean = associate(shardvec, vectors, [[0, 1, 2], [3, 4]], [[5, 6], [7, 8]])
    found = associate(shardvec, vectors, [[0, 1, 999, 2, 1], [3, 4]], [[5, 6], [7, 8]])
    assert figures(found) == figures(clean)
    assert found["targets"][0] == {"name": "set0.txt", "items": 3, "missing": ["w999"]}
    write_lines("none.txt", ["yak"])
    command = ("associate", "v.bin", "--targets", "set0.txt", "--attributes", "set2.txt")
    assert "none.txt: none of its items has a vector" in shardvec(*command, "none.txt", status=1).stderr
    assert "--attributes two" in shardvec(*command, status=2).stderr


def test_an_effect_sizes_interval_stays_possible(shardvec):
    paths, _ = noisy_runs(2, noise=2)
    options = ("--spread", "bootstrap", "--html", "page.html")
    found = associate(shardvec, paths, [range(4), range(4, 8)], [range(8, 12), range(12, 16)], *options)
    assert found["effect_size_spread"]["interval"] == pytest.approx([-(3.5**0.5), 3.5**0.5])
    assert found["p_spread"] is None
    assert "2 bootstrap samples" in Page("page.html").text


@pytest.mark.parametrize("kind", ["seeds", "bootstrap"])
def test_axis_agrees_with_numpy_and_says_which_spread(shardvec, kind):
    _, matrices = noisy_runs(4, noise=0.1, folder="runs")
    write_lines("poles.csv", ["w0,w1", "w2,w3", "w4,yak"])
    write_lines("items.txt", ["w9", "<b>yak", "w10"])
    command = ("axis", "runs", "--poles", "poles.csv", "--items", "items.txt", "--spread", kind)
    found = shardvec.json(*command, "--html", "page.html")
    places = np.array([rows[9] @ unit(rows[0] - rows[1] + rows[2] - rows[3]) for rows in map(unit, matrices)])
    margin = 3.182446 * places.std(ddof=1)
    spread = found["items"][0]["place_spread"]
    assert spread["values"] == pytest.approx(places, abs=1e-6)
    band = pytest.approx([places.mean() - margin, places.mean() + margin], abs=1e-6)
    assert spread["interval"] == (band if kind == "bootstrap" else None)
    assert spread["kind"] == found["spread"] == kind
    assert [pole["used"] for pole in found["poles"]] == [True, True, False]
    rows = rows_of(shardvec(*command, "--csv").stdout)
    assert [(row["item"], row["place"] != "") for row in rows] == [("w9", True), ("<b>yak", False), ("w10", True)]
    assert Page("page.html").tags.count("circle") == 2
    assert "b" not in Page("page.html").tags


def test_axis_warns_of_a_reversed_pair_and_refuses_a_run_given_twice(shardvec):
    save("v.bin", numbered(6), [[1, 1], [-1, 1], [1, 2], [-1, 2], [1, 3], [-1, 3]])
    options = ("--poles", write_lines("poles.txt", ["w0 w1", "w2 w3", "w5 w4"]), "--items", write_lines("i", ["w0"]))
    assert "'w5' and 'w4' point against" in shardvec("axis", "v.bin", *options).stderr
    assert "given twice" in shardvec("axis", "v.bin", "./v.bin", *options, status=2).stderr


def test_one_word_against_one_has_a_leaning_and_no_effect_size(shardvec):
    rows = unit(MATRIX)
    leanings = rows[:2] @ (rows[5] - rows[6])
    found = associate(shardvec, [save("v.bin", numbered(120), MATRIX)], [[0], [1]], [[5], [6]])
    assert [test["leaning"] for test in [*found["items"], found]] == pytest.approx(
        [*leanings, leanings[0] - leanings[1]], abs=1e-6
    )
    assert {figures(test) for test in [*found["items"], found]} == {(None, None, None)}


def test_items_and_poles_that_find_the_same_words_count_once(shardvec):
    vectors = save("v.bin", numbered(120), MATRIX)
    clean = associate(shardvec, [vectors], [[0, 1], [3, 4]], [[5, 6], [7, 8]])
    write_lines("set0.txt", ["w0", "w0.", "(W0)", "w1"])
    sets = ("--targets", "set0.txt", "set1.txt", "--attributes", "set2.txt", "set3.txt")
    assert figures(shardvec.json("associate", vectors, *sets)) == figures(clean)
    once, twice = (
        shardvec.json("axis", vectors, "--poles", write_lines("p.csv", poles), "--items", "set1.txt")["items"]
        for poles in (["w0,w1", "w5,w6"], ["w0,w1", "W0,w1!", "w5,w6"])
    )
    assert once == twice


def test_a_leaning_that_only_follows_frequency_is_taken_out(shardvec):
    matrix = random_matrix(3000, 12)
    matrix[:, 0] += np.linspace(6, -6, 3000)
    starts = {"x": 300, "y": 2600, "a": 100, "b": 2800}
    x, y, a, b = (write_lines(name, numbered(3000)[start : start + 40]) for name, start in starts.items())
    found = shardvec.json("associate", save("v.bin", numbered(3000), matrix), "--targets", x, y, "--attributes", a, b)
    assert found["effect_size"] > 1.9 and found["frequency_correlation"] > 0.6
    assert abs(found["adjusted_effect_size"]) < 0.5 and abs(found["adjusted_leaning"]) < 0.03 * found["leaning"]


def test_several_runs_have_one_p_from_their_mean_cosines(shardvec):
    paths, matrices = noisy_runs(3, noise=1)
    cosines = np.mean([unit(rows)[:8] @ unit(rows)[8:16].T for rows in matrices], axis=0)
    found = associate(shardvec, paths, [range(4), range(4, 8)], [range(8, 12), range(12, 16)])
    expected = by_formula(cosines[:, :4].mean(axis=1) - cosines[:, 4:].mean(axis=1), 4)
    assert figures(found)[1:] == pytest.approx(expected[1:])
