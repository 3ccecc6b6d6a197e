"""Named sets of settings, and what overrules them."""

from pathlib import Path

import numpy as np
import pytest
from topics import purity
from vector_helpers import load, unit

SMALL = ("--dim", 24, "--sample", 0)


@pytest.fixture
def settings_of(shardvec, topic_pack):
    return lambda *flags: shardvec.json("train", topic_pack, "-o", "v.bin", *SMALL, *flags)["settings"]


def chosen(settings, *names):
    return tuple(settings[name] for name in names)


def test_a_preset_gives_the_bytes_of_the_settings_that_it_reports(settings_of):
    found = settings_of("--preset", "fast", "--deterministic")
    assert chosen(found, "preset", "center", "epochs") == ("fast", True, 6) and purity("v.bin") > 0.99
    first = Path("v.bin").read_bytes()
    names = ("epochs", "window", "alpha", "decay", "start_range")
    flags = (f"--{name.replace('_', '-')}={found[name]}" for name in names)
    settings_of(*flags, "--preset=classic", "--center", "--deterministic")
    assert Path("v.bin").read_bytes() == first


def test_options_overrule_a_preset_even_at_their_defaults(settings_of):
    Path("off.cfg").write_text("center = no\n")
    found = settings_of("--epochs", 5, "--preset", "fast", "--decay", 0, "--config", "off.cfg")
    assert chosen(found, "epochs", "decay", "center", "start_range") == (5, 0, False, 20)


@pytest.mark.parametrize(
    ("flags", "center"),
    [
        ("--no-center", False),
        ("--center=false", False),
        ("--center --no-center", False),
        ("--no-center --center=yes", True),
        ("--no-center=false", True),
        ("--no-center --config on.cfg", False),
    ],
)
def test_a_flag_is_switched_off_over_a_preset_and_a_config_file(settings_of, flags, center):
    Path("on.cfg").write_text("center = yes\n")
    assert settings_of("--preset", "fast", "--epochs", 1, *flags.split())["center"] is center


def test_every_kind_of_flag_has_an_opposite_and_none_takes_the_next_argument(shardvec):
    Path("t.csv").write_text("text\nsome words\n")
    Path("on.cfg").write_text("no-header = yes\nquiet = yes\n")
    for flags in (("--header", "--no-quiet"), ("--no-header=false", "--quiet=false")):
        assert shardvec("pack", "--config", "on.cfg", *flags, "t.csv", "-o", "c.svp").stderr
        assert shardvec("unpack", "c.svp").stdout == "some words\n"
    assert "true or false" in shardvec("unpack", "c.svp", "--documents=perhaps", status=2).stderr
    assert "unknown option --no-threads" in shardvec("pack", "t.csv", "--no-threads", status=2).stderr
    assert "--no-NAME" in shardvec("pack", "-qh").stdout


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        ("", (4, True, 1)),
        ("--ensemble 1", (1, False, 1)),
        ("--model cbow", (4, False, 0.5)),
        ("--hs --negative 0", (4, False, 0)),
    ],
)
def test_best_leaves_out_what_the_other_options_rule_out(settings_of, flags, wanted):
    found = settings_of("--preset", "best", "--epochs", 1, *flags.split())
    assert chosen(found, "ensemble", "blend", "decay") == wanted and purity("v.bin") > 0.99


def test_the_default_is_skip_gram_with_epochs_that_follow_the_corpus(shardvec, settings_of):
    assert chosen(settings_of(), "preset", "model", "center", "epochs") == ("balanced", "skipgram", True, 12)
    assert purity("v.bin") > 0.99
    shardvec("pack", "-", "-o", "large.svp", "--tokenizer", "whitespace", stdin="a b c d e f g h\n" * 2_500_000)
    for preset, epochs in (("balanced", 9), ("fast", 3)):
        found = shardvec.json("train", "large.svp", "-o", "v.bin", "--preset", preset, "--dim", 4)["settings"]
        assert chosen(found, "model", "epochs") == ("skipgram", epochs)


@pytest.mark.parametrize(("dim", "sample"), [(50, 1e-4), (200, 5e-5), (300, 4e-5)])
def test_fast_thins_the_sample_more_for_longer_vectors(shardvec, topic_pack, dim, sample):
    found = shardvec.json("train", topic_pack, "-o", "v.bin", "--preset", "fast", "--dim", dim)["settings"]
    assert found["sample"] == pytest.approx(sample)


def test_smoothing_adds_the_nearest_words_by_their_cosines_cubed(settings_of):
    settings_of("--epochs", 1, "--deterministic", "--smooth", 0)
    rows = load("v.bin")[1]
    cosines = rows @ rows.T - 9 * np.eye(len(rows))
    weights = np.where(cosines >= np.sort(cosines)[:, [-2]], cosines, 0) ** 3
    moved = unit(rows + 1.5 * weights @ rows / weights.sum(1, keepdims=True))
    settings_of("--epochs", 1, "--deterministic", "--smooth", 1.5)
    assert load("v.bin")[1] == pytest.approx(unit(moved - moved.mean(0)), abs=1e-4)


def test_best_spends_a_budget_on_members_and_resumes_with_as_many(shardvec, topic_pack, settings_of):
    best = ("--preset", "best", "--epochs", 1)
    plan = ("train", topic_pack, "-o", "v.bin", *SMALL, *best, "--dry-run")
    assert shardvec.json(*plan, "--time-budget", "9h")["words_to_train"] == 1000 * 200_000
    assert settings_of(*best, "--time-budget", "0.001s")["ensemble"] == 2
    settings_of(*best, "--ensemble", 4, "--checkpoint", "state")
    assert settings_of(*best, "--time-budget", "9h", "--checkpoint", "state")["ensemble"] == 4
