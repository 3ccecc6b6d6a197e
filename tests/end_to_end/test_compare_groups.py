"""`compare`: its estimate against NumPy, and its test in simulations whose truth is known."""

import itertools
import json

import numpy as np
import pytest
from finding_helpers import Page, rows_of, write_lines
from vector_helpers import numbered, random_matrix, save, unit

WORDS = numbered(300)
MATRIX = random_matrix(len(WORDS), 24)


def packed(shardvec, records, *options):
    """Returns the start of a command."""
    fields = [f"--keep-field={name}" for name in records[0] if name != "text"]
    shardvec("pack", write_lines("a.jsonl", map(json.dumps, records)), "-o", "a.svp", *fields, *options)
    return "compare", save("a.bin", WORDS, MATRIX), "--corpus", "a.svp"


def articles(seed, outlets, each, taste=1.0, length=150):
    """Outlets have tastes in words, which have nothing to do with their side."""
    chance = np.random.default_rng(seed)
    for outlet in range(outlets):
        shares = np.exp(taste * chance.standard_normal(len(WORDS)))
        for number in range(each(outlet)):
            text = " ".join(chance.choice(WORDS, length, p=shares / shares.sum()))
            yield {"text": text, "outlet": f"o{outlet}", "side": "ab"[outlet % 2], "year": 2000 + number % 3}


def share_below(result, key):
    return np.mean([item[key] < 0.05 for item in result["items"] if item[key] is not None])


def expected_difference(records, item, by):
    tokens = [word for record in records for word in record["text"].split()]
    weights = {word: 1e-4 / (1e-4 + tokens.count(word) / len(tokens)) for word in set(tokens)}
    rows = dict(zip(WORDS, unit(unit(MATRIX) - unit(MATRIX).mean(axis=0))))
    cells = {}
    for record in records:
        words = record["text"].split()
        for at in np.flatnonzero(np.array(words) == item):
            around = words[max(at - 5, 0) : at] + words[at + 1 : at + 6]
            context = unit(sum(weights[word] * rows[word] for word in around))
            cells.setdefault((record[by], record["outlet"]), []).append(context)
    counts = np.array([len(cell) for cell in cells.values()])
    means = np.array([np.mean(cell, axis=0) for cell in cells.values()])
    total = counts.sum()
    within = sum(((cell - np.mean(cell, axis=0)) ** 2).sum() for cell in cells.values()) / (total - len(cells))
    across = counts @ ((means - counts @ means / total) ** 2).sum(axis=1)
    between = max((across - (len(cells) - 1) * within) / (total - counts @ counts / total), 0)
    precision = 1 / (between + within / counts)
    means -= precision @ means / precision.sum()
    groups, outlets = map(np.array, zip(*cells))
    pairs = np.outer(precision, precision) * (outlets[:, None] != outlets)

    def mean_product(first, second):
        return np.average(means @ means.T, weights=pairs * np.outer(groups == first, groups == second))

    both = list(itertools.combinations(set(groups), 2))
    distances = [mean_product(a, a) + mean_product(b, b) - 2 * mean_product(a, b) for a, b in both]
    return np.average(distances, weights=[precision[groups == a].sum() * precision[groups == b].sum() for a, b in both])


@pytest.mark.parametrize("by", ["side", "third", "half"])
def test_the_difference_and_q_agree_with_numpy(shardvec, by):
    records = [
        {**record, "third": int(record["outlet"][1:]) % 3, "half": number % 2}
        for number, record in enumerate(articles(1, 12, lambda outlet: 4 + outlet, taste=0.5, length=300))
    ]
    command = (*packed(shardvec, records), "--by", by, "--cluster", "outlet", "--limit", 8)
    items = shardvec.json(*command, "--threads", 3)["items"]
    for item in items[::3]:
        assert item["difference"] == pytest.approx(expected_difference(records, item["item"], by), abs=1e-6)
        assert item["count"] == sum(record["text"].split().count(item["item"]) for record in records)
    p = np.array([item["p"] for item in items])
    assert [item["q"] for item in items] == pytest.approx(np.minimum.accumulate((p * 8 / np.arange(1, 9))[::-1])[::-1])
    assert shardvec.json(*command, "--threads", 1)["items"] == items


def test_under_the_null_only_whole_outlets_give_honest_p(shardvec):
    command = packed(shardvec, list(articles(2, 200, lambda outlet: 3 + 400 // (outlet + 4))))
    result = shardvec.json(*command, "--by", "side")
    assert result["cluster"] == "outlet"
    assert result["independent"].startswith("200 values of 'outlet', in")
    assert 0.02 < share_below(result, "p") < 0.09
    assert share_below(result, "q") < 0.01
    differences = [item["difference"] for item in result["items"]]
    assert abs(np.mean(differences)) < 0.3 * np.std(differences)
    # The same outlets write in every year.
    years = shardvec.json(*command, "--by", "year", "--bin", 1, "--cluster", "outlet")
    assert [group["group"] for group in years["groups"]] == ["2000", "2001", "2002"]
    assert 0.02 < share_below(years, "p") < 0.09


def test_documents_of_few_outlets_mislead_if_taken_as_independent(shardvec):
    records = list(articles(3, 10, lambda _: 60))
    np.random.default_rng(0).shuffle(records)
    command = (*packed(shardvec, records), "--by", "side", "--permutations", 200, "--limit", 100)
    assert share_below(shardvec.json(*command, "--no-cluster"), "p") > 0.5
    assert share_below(shardvec.json(*command), "p") < 0.15


def test_a_small_and_terse_group_is_no_difference(shardvec):
    records = [
        {"text": record["text"], "side": side}
        for side, count, length in (("a", 300, 400), ("b", 40, 100))
        for record in articles(count, count, lambda _: 1, taste=0, length=length)
    ]
    result = shardvec.json(*packed(shardvec, records), "--by", "side")
    assert result["cluster"] is None
    assert 0.02 < share_below(result, "p") < 0.09


def test_a_planted_difference_is_found_and_described(shardvec):
    records = list(articles(4, 40, lambda _: 6, taste=0.3))
    for record in records:
        around = "w7 w7" if record["side"] == "a" else "w8 w8"
        record["text"] += f". {around} new york {around}. <b> w1"
        record["side"] = {"a": "<b>", "b": "=b"}[record["side"]]
    items = write_lines("items.txt", ["item", "w100", "New York", "new_york", "absent", "w101"])
    command = (*packed(shardvec, records), "--by", "side", "--groups", "=b", "<b>", "--items", items)
    done = shardvec(*command, "--json", "--html", "a.html")
    plain, planted, absent, _ = json.loads(done.stdout)["items"]
    assert planted["q"] < 0.001 < plain["q"]
    assert [(group["group"], group["count"]) for group in planted["groups"]] == [("=b", 120), ("<b>", 120)]
    for group, word in zip(planted["groups"], ("w8", "w7")):
        assert group["nearest"][0] == word
        assert word in group["telling"][:3]
    passage = planted["groups"][0]["passages"][0]
    assert passage["text"] == "w8 w8 new york w8 w8"
    assert records[passage["document"] - 1]["side"] == "=b"
    assert (absent["count"], absent["p"]) == (0, None)
    assert "not tested" in done.stderr
    assert "b" not in Page("a.html").tags
    assert list(rows_of(shardvec(*command, "--csv").stdout)[0]) == ["item", "count", "difference", "p", "q"]
    assert "Taken as independent: 40 values of 'outlet'" in shardvec(*command).stdout
    write_lines("a.json", [done.stdout])
    assert "rodriguez2023" in shardvec("methods", "a.json").stdout


def test_a_group_that_is_spelt_twice_or_marks_a_gap_is_pointed_out(shardvec):
    records = [
        {"text": "w1 w2 w3", "side": side, "lean": len(side) - 3} for side in ["left", "Left", "NA", "right"] * 5
    ]
    command = (*packed(shardvec, records), "--no-cluster", "--by")
    assert "'NA' is taken as a group" in shardvec(*command, "side").stderr
    done = shardvec(*command, "side", "--groups", "left", "right", "--json")
    assert "'left' and 'Left' are two values of 'side'" in done.stderr
    assert "NA" not in done.stderr
    assert json.loads(done.stdout)["other_documents"] == 10
    assert "two values" not in shardvec(*command, "lean").stderr  # -1 and 1


def test_bins_and_what_is_left_out(shardvec):
    dates = ["1999-12-31", "2000-01-05T10:00Z", "2000-02-01", "2011-03-01"] * 3 + ["", "7/23/17", "2050-01-01"]
    records = [{"text": "w1 w2 w3", "date": date, "who": date[:3]} for date in dates]
    command = (*packed(shardvec, records), "--by", "date")

    def groups(*options):
        result = shardvec.json(*command, "--no-cluster", *options)
        assert (result["blank_documents"], result["unbinned_documents"]) == (1, 1)
        return {group["group"]: group["documents"] for group in result["groups"]}

    assert groups("--bin", "year") == {"1999": 3, "2000": 6, "2011": 3}
    assert groups("--bin", 10) == {"1990": 3, "2000": 6, "2010": 3}
    assert groups("--bin", "month", "--groups", "2000-02", "2000-01") == {"2000-02": 3, "2000-01": 3}
    assert groups("--breaks", 2000, "2000-02") == {"before 2000": 3, "from 2000": 3, "from 2000-02": 7}
    warnings = shardvec(*command, "--bin", "year").stderr
    assert all(text in warnings for text in ("no date: 1", "'7/23/17'", "'2050' has only one document"))
    for options, status, text in [
        (("--bin", "year", "--cluster", "who"), 1, "each have only one value of 'who'"),
        (("--cluster", "author"), 1, "keeps only 'date', 'who'"),
        (("--groups", "2000-02-01", "x"), 1, "no document's date is 'x'"),
        (("--where", "date=2000-02-01"), 1, "needs two groups"),
        (("--bin", "week"), 2, "month, year or a number"),
        (("--breaks", 2010, 2000), 2, "rising"),
    ]:
        assert text in shardvec(*command, *options, status=status).stderr
