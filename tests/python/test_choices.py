"""Choices and models side by side, against the command."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest
import shardvec

pytestmark = pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
WORDS = [f"t{topic}w{word}" for topic in range(4) for word in range(8)]
COLUMNS = {"option": ["left", "right"], "chosen": "taken"}


@pytest.fixture(scope="module")
def trials():
    """People mostly take the item of the later topic."""
    draw = np.random.default_rng(0)
    table = pd.DataFrame([draw.choice(WORDS, 2, replace=False) for _ in range(400)], columns=["left", "right"])
    lead = table["left"].str[1].astype(int) - table["right"].str[1].astype(int)
    table["taken"] = table["left"].where(2 * lead + draw.logistic(size=400) > 0, table["right"])
    return table.assign(who=np.arange(400) % 8)


def test_a_table_gives_what_the_command_gives_for_its_file(runs, trials):
    runs[0].save("m.svv")
    trials.to_csv("t.csv", index=False)
    flags = ["--choices=t.csv", "--option=left", "--option=right", "--chosen=taken", "--subject=who", "--json"]
    wanted = json.loads(subprocess.check_output([shardvec.sweeps.program(), "predict", "m.svv", *flags]))["choices"]
    positions = trials.assign(taken=np.where(trials["taken"] == trials["left"], 1.0, 2.0))
    for table in (trials, "t.csv", trials.to_dict("records"), positions):
        found = shardvec.predict_choices("m.svv", table, **COLUMNS, subject="who")
        assert found.data["choices"] == wanted
    assert wanted["new_items"]["accuracy"] > 0.7 and len(found) == len(found.to_pandas()) == 2
    assert [found[1][f"accuracy_sample_{end}"] for end in ("low", "high")] == wanted["new_items"]["accuracy_interval"]
    utilities = found.to_pandas("items")
    assert utilities["utility"].corr(utilities["item"].str[1].astype(int)) > 0.9


def test_new_trials_get_probabilities(runs, trials):
    new = {"left": ["t3w1", "t0w1"], "right": ["t0w2", "t3w2"]}
    found = shardvec.predict_choices(runs[0], trials, **COLUMNS, subject="who", new_trials=new).to_pandas()
    assert list(found["probability"] > 0.5) == [True, False, False, True]


def test_models_are_set_side_by_side(runs, trials):
    noise = shardvec.KeyedVectors(24)
    noise.add_vectors(WORDS, np.random.default_rng(1).standard_normal((len(WORDS), 24)))
    models = {"trained": runs, "noise": noise}
    ratings = shardvec.predict(models, WORDS, [int(word[1]) for word in WORDS])
    choices = shardvec.predict_choices(models, trials, **COLUMNS)
    for row in (*ratings, *(row for row in choices if (row["target"], row["measure"]) == ("new_items", "accuracy"))):
        assert (row["low"] > 0) if row["model"] == "trained" else (row["high"] < 0)
    assert (len(ratings), len(choices)) == (1, 4)


def test_mistakes_name_their_remedy(runs, trials):
    with pytest.raises(ValueError, match="no column named 'middle'"):
        shardvec.predict_choices(runs[0], trials, ["left", "middle"], "taken")
    with pytest.raises(ValueError, match="count from 1"):
        shardvec.predict_choices(runs[0], trials.assign(taken=np.arange(400) % 2), **COLUMNS)
    with pytest.raises(ValueError, match="one model"):
        shardvec.predict_choices({"a": runs[0], "b": runs[1]}, trials, **COLUMNS, new_trials=trials)
