"""Centring, added context vectors, position weights, and ensembles of unlike models."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from topics import SMALL, purity
from vector_helpers import load, unit


@pytest.fixture
def command(topic_pack):
    return ("train", topic_pack, "-o", "v.bin", "--epochs", 2, "--deterministic", *SMALL)


def centred(matrix):
    return unit(unit(matrix) - unit(matrix).mean(axis=0))


def test_a_finished_checkpoint_is_finished_again_in_other_ways(shardvec, command):
    command = (*command, "--hs", "--checkpoint", "state", "--save-context", "c.bin")
    shardvec(*command)
    inputs, context = load("v.bin")[1], load("c.bin")[1]
    for flags, wanted in (
        ("--center", centred(inputs)),
        ("--add-context", inputs + context),
        ("--add-context --center", centred(inputs + context)),
    ):
        shardvec(*command, *flags.split())
        assert load("v.bin")[1] == pytest.approx(wanted, abs=1e-6)
        assert (load("c.bin")[1] == context).all()


def test_convert_centres_on_the_first_words_before_it_selects(shardvec):
    matrix = np.random.default_rng(0).random((30_100, 2)) + 0.1
    matrix[30_000:] *= -1
    matrix[5] = 0
    Path("v.glove").write_text("".join(f"w{row} {x} {y}\n" for row, (x, y) in enumerate(matrix)))
    Path("words.txt").write_text("w30050\nw5\nw7\n")
    shardvec("convert", "v.glove", "c.bin", "--center", "--words", "words.txt")
    mean = unit(np.delete(matrix[:30_001], 5, axis=0)).mean(axis=0)
    found = load("c.bin")[1]
    assert found == pytest.approx(unit(unit(matrix[[30_050, 7]]) - mean), abs=1e-4)


def test_centring_does_not_hide_a_collapse(shardvec):
    flags = ("--tokenizer", "whitespace", "--dim", 100, "--epochs", 1, "--sample", 0, "--min-count", 1, "--center")
    words = np.random.default_rng(0).integers(300, size=(2000, 10))
    np.savetxt("noise.txt", words, fmt="w%d")
    assert "collapsed" in shardvec("train", "noise.txt", "-o", "v.bin", *flags).stderr


@pytest.mark.parametrize("flags", ["--threads 1", "--threads 9", "--deterministic", "--threads 4 --replicas 2"])
def test_position_weights_tell_what_comes_before_from_what_comes_after(shardvec, flags):
    # Words a and b have the same neighbours, but on opposite sides.
    random = np.random.default_rng(0)
    lines = (
        f"x{x} a{word} y{y}\ny{y} b{word} x{x}\n"
        for x, y, word in random.integers(200, size=(60_000, 3)) % (200, 200, 20)
    )
    Path("order.txt").write_text("".join(lines))
    command = ("train", "order.txt", "-o", "v.bin", "--tokenizer", "whitespace", "--model", "cbow", "--window", 1)

    def likeness_across(*more):
        shardvec(*command, *SMALL, "--add-context", *flags.split(), *more)
        words, matrix = load("v.bin")
        a, b = (unit(matrix[[word[0] == kind for word in words]]) for kind in "ab")
        return (a @ b.T).mean() / (a @ a.T).mean()

    plain = likeness_across()
    # The two sides start alike, and part by chance, so some seeds leave them together.
    assert plain > 0.8 and any(likeness_across("--position-weights", "--seed", seed) < 0 for seed in range(16))


@pytest.mark.parametrize("window", [1, 2, 4])
def test_training_on_keeps_the_position_weights(shardvec, window):
    # Each word is followed by the next of a ring, in sentences so short that only the nearest offsets occur.
    Path("ring.txt").write_text("".join(f"w{line % 20} w{(line + 1) % 20}\n" for line in range(20_000)))
    command = ("train", "ring.txt", "-o", "v.bin", *SMALL, "--threads", 1, "--model", "cbow", "--position-weights")
    before = shardvec.json(*command, "--window", 2, "--checkpoint", "state")["loss"][-1]
    frozen = ("--continue-from", "state", "--epochs", 1, "--alpha", 1e-9, "--window", window)
    assert shardvec.json(*command, *frozen)["loss"][0] == pytest.approx(before, rel=0.05)


def test_a_blend_resumes_to_the_same_bytes_and_is_the_sum_of_its_kept_members(shardvec, command):
    command = (*command, "--ensemble", 3, "--blend", "--center", "--save-members", "kept/runs")
    shardvec(*command, "--threads", 3, "--replicas", 3)
    whole = Path("v.bin").read_bytes()
    members = [load(f"kept/runs/member-{number}.bin")[1] for number in (1, 2, 3)]
    assert load("v.bin")[1] == pytest.approx(unit(sum(members)), abs=1e-5) and purity("v.bin") > 0.99

    saving = (*command, "--checkpoint", "state", "--threads", 2)
    for _ in range(2):
        shardvec(*saving, "--replicas", 2, "--time-limit", "0.000001s", status=75)
    shardvec(*saving)
    assert Path("v.bin").read_bytes() == whole


def test_a_folder_of_members_holds_one_whole_ensemble(shardvec, command):
    shardvec(*command, "--ensemble", 4, "--save-members", "kept")
    smaller = (*command, "--ensemble", 2, "--save-members", "kept")
    assert "would replace" in shardvec(*smaller, "--init", "kept/member-4.bin", status=2).stderr
    for _ in range(2):
        shardvec(*smaller, "--checkpoint", "state")
        assert sorted(path.name for path in Path("kept").iterdir()) == [
            f"member-{n}.bin{ending}" for n in "12" for ending in ("", ".shardvec")
        ]
    assert "member is missing" in shardvec(*smaller, "--checkpoint", "state", "--save-members", "late", status=1).stderr


def test_a_blend_s_second_member_is_a_positional_cbow(shardvec, command):
    log = shardvec(*command, "--ensemble", 2, "--blend", "--save-members", "kept", "--verbose").stderr
    cbow = "--model cbow --position-weights --add-context --window 8 --negative 11 --seed"
    shardvec(*command, *cbow.split(), log.split("member 2 has the seed ")[1].split()[0])
    member, alone = load("kept/member-2.bin")[1], unit(load("v.bin")[1])
    assert member @ member.T == pytest.approx(alone @ alone.T, abs=1e-4)


def test_ensembles_of_two_seeds_share_no_member(shardvec, command):
    cosines = []
    for seed in (1, 2, 1_000_001):
        shardvec(*command, "--epochs", 1, "--ensemble", 3, "--seed", seed, "--save-members", seed)
        members = (load(path)[1] for path in Path(str(seed)).glob("*.bin"))
        cosines += [member @ member.T for member in members]
    assert len(cosines) == 9 and all(abs(a - b).max() > 0.01 for a, b in itertools.combinations(cosines, 2))


def test_vectors_start_within_the_range(shardvec, command):
    shardvec(*command, "--alpha", 1e-12, "--start-range", 12)
    assert np.abs(load("v.bin")[1]).max() == pytest.approx(12 / 24, rel=0.01)


def test_decay_shrinks_an_unopposed_vector_by_the_root_of_its_count(shardvec):
    # At so low a rate nothing is learnt, and the context vectors stay near zero.
    Path("text.txt").write_text("rare common\n" * 100 + "common other\n" * 1500)
    command = ("train", "text.txt", "-o", "v.bin", "--dim", 500, "--sample", 0, "--epochs", 1, "--threads", 1)

    def lengths(decay):
        shardvec(
            *command, "--preset", "classic", "--alpha", 1e-3, "--min-alpha", 1e-3, "--negative", 1, "--decay", decay
        )
        words, matrix = load("v.bin")
        return np.linalg.norm(matrix[[words.index("rare"), words.index("common")]], axis=1)

    assert np.log(lengths(0) / lengths(10)) == pytest.approx([0.1, 0.4], rel=0.1)


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ("--decay 1 --hs", "drop --hs"),
        ("--position-weights", "add --model cbow"),
        ("--add-context --hs --negative 0", "raise --negative"),
        ("--blend", "--ensemble 2"),
        ("--save-members kept", "add --ensemble"),
    ],
)
def test_settings_that_cannot_work_are_refused(shardvec, command, flags, remedy):
    assert remedy in shardvec(*command, *flags.split(), status=2).stderr
