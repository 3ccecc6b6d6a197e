"""eval against gensim, and sets as they are published."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from vector_helpers import random_matrix, save, unit


def write_benchmark():
    """Noisy analogies among words of which some have other cases, nearby or far away."""
    random = np.random.default_rng(3)
    stems, forms = random_matrix(150, 24, 1), random_matrix(3, 24, 2)
    vectors = {f"éß{stem}x{form}": stems[stem] + forms[form] for stem in range(150) for form in range(3)}
    plain = list(vectors)
    for word in plain[::4]:
        vectors[word.upper()] = vectors[word]
        vectors[word.capitalize()] = random.standard_normal(24)
    words = list(random.permutation(list(vectors)))
    save("v.bin", words, [vectors[word] + 0.6 * random.standard_normal(24) for word in words])
    with open("questions", "w", encoding="utf-8") as file:
        for form in (1, 2):
            print(f": form {form}\nonly three words", file=file)
            for a, c in random.integers(0, 160, (400, 2)):
                print(f"éß{a}x0 Éß{a}x{form} éß{c}x0 éß{c}x{form}", file=file)
    with open("pairs", "w", encoding="utf-8") as file:
        print("# comment", file=file)
        for _ in range(300):
            a, b = random.choice(plain, 2, replace=False)
            print(a, b, round(5 + 5 * unit(vectors[a]) @ unit(vectors[b])), sep="\t", file=file)


@pytest.mark.parametrize(("restrict", "fold"), [(300000, True), (500, True), (300000, False)])
def test_scores_equal_gensims(shardvec, restrict, fold):
    models = pytest.importorskip("gensim.models")
    write_benchmark()
    flags = ["--restrict", restrict] + ([] if fold else ["--case-sensitive"])
    scores = shardvec.json("eval", "v.bin", "--analogies", "questions", "--pairs", "pairs", *flags)
    (analogies,), (pairs,) = scores["analogies"], scores["pairs"]

    judge = models.KeyedVectors.load_word2vec_format("v.bin", binary=True)
    accuracy, sections = judge.evaluate_word_analogies("questions", restrict_vocab=restrict, case_insensitive=fold)
    assert analogies["accuracy"] == accuracy
    assert not fold or 0.2 < accuracy < 0.9
    assert [(ours["correct"], ours["attempted"]) for ours in [*analogies["sections"], analogies]] == [
        (len(theirs["correct"]), len(theirs["correct"]) + len(theirs["incorrect"])) for theirs in sections
    ]
    assert (analogies["total"], analogies["skipped_lines"]) == (800, 2)
    pearson, spearman, unknown = judge.evaluate_word_pairs("pairs", restrict_vocab=restrict, case_insensitive=fold)
    assert [pairs["pearson"], pairs["spearman"]] == pytest.approx([pearson[0], spearman[0]], abs=1e-6)
    assert pairs["coverage"] == pytest.approx(1 - unknown / 100)


PAIRS = [("a", "b", 9), ("a", "c", 2.5), ("a", "d", 4), ("b", "c", 8), ("a", "unknown", 1)]
LAYOUTS = {
    "tabs": ("", "{}\t{}\t{}\n"),
    "spaces": ("", "{}  {} {}\n"),
    "semicolons": ("", "{};{};{}\n"),
    "wordsim": ("\ufeffWord 1,Word 2,Human (mean)\r\n", "{},{},{}\r\n"),
    "wordsim with raters": ("Word 1\tWord 2\tHuman (mean)\t1\t2\n", "{}\t{}\t{}\t3\t7\n"),
    "simlex": ("word1\tword2\tPOS\tSimLex999\tconc(w1)\n", "{}\t{}\tA\t{}\t2.72\n"),
    "from R": ('"","x","y","score"\n', '"1","{}","{}",{}\n'),
    "ids": ("", "7\t{}\t{}\t{}\n"),
    "ids and a title": ("Ratings of 2019\n\nID,first,second,value\n", "12,{},{},{}\n"),
    "raters before their mean": ("term1;term2;r1;r2;Mean\n", "{};{};1;2;{}\n"),
    "mean before raters, without a header": ("", "{} {} {} 3 7\n"),
    "header with spaces": ("Word 1 Word 2 Score\n", "{} {} {}\n"),
}


@pytest.fixture
def small():
    return save("v.bin", "abcd", [[np.cos(angle), np.sin(angle)] for angle in (0, 0.1, 0.5, 2)])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_published_layouts(shardvec, small, layout):
    header, row = LAYOUTS[layout]
    Path("set").write_bytes((header + "".join(row.format(*pair) for pair in PAIRS)).encode())
    (score,) = shardvec.json("eval", small, "--pairs", "set")["pairs"]
    assert (score["attempted"], score["total"], score["skipped_lines"]) == (4, 5, 0)
    assert score["spearman"] == pytest.approx(0.8)


def test_decimal_commas_are_read_or_named(shardvec, small):
    rows = [(a, b, str(score).replace(".", ",")) for a, b, score in PAIRS]
    for row in "{};{};{}\n", "{}\t{}\t{}\n", "{} {} {}\n", '{},{},"{}"\n':
        Path("set").write_text("".join(row.format(*pair) for pair in rows))
        (score,) = shardvec.json("eval", small, "--pairs", "set")["pairs"]
        assert score["pearson"] == pytest.approx(np.corrcoef(np.cos([0.1, 0.5, 2, 0.4]), [9, 2.5, 4, 8])[0, 1])
    Path("set").write_text("".join(",".join(pair) + "\n" for pair in rows))
    assert (
        "set:2: most rows have 3 columns, but this row has 4"
        in shardvec("eval", small, "--pairs", "set", status=1).stderr
    )


def test_the_score_column_can_be_chosen(shardvec, small):
    Path("set").write_text("x,y,near,Far away\n" + "".join(f"{a},{b},{score},{-score}\n" for a, b, score in PAIRS))
    assert "any of the columns [near, Far away]" in shardvec("eval", small, "--pairs", "set", status=1).stderr
    for columns, expected in (["far_away"], [-0.8, -0.8]), ([4, "near"], [-0.8, 0.8]):
        flags = [f"--score-column={column}" for column in columns]
        scores = shardvec.json("eval", small, "--pairs", "set", "--pairs", "set", *flags)["pairs"]
        assert [score["spearman"] for score in scores] == pytest.approx(expected)
    assert (
        "numbers are [near, Far away]"
        in shardvec("eval", small, "--pairs", "set", "--score-column", 2, status=1).stderr
    )


@pytest.mark.parametrize("name", ["bats", "bats.zip"])
def test_bats_has_a_section_a_file_and_several_answers(shardvec, name):
    axes = np.eye(8)
    vectors = {"cow": axes[0], "calf": axes[0] + axes[7], "dog": axes[1], "pup": axes[1] + axes[7], "puppy": axes[2]}
    # Nearer than `calf` to dog : puppy :: cow : ?, but all are other answers for `dog`.
    whelps = {f"whelp{n}": axes[0] + axes[2] - axes[1] + (n + 1) * axes[3] / 10 for n in range(9)}
    save("v.bin", [*vectors, *whelps], [*vectors.values(), *whelps.values()])
    Path("bats/3_Encyclopedic").mkdir(parents=True)
    Path("bats/README.txt").write_text("two words\nper line\n")
    Path("bats/3_Encyclopedic/E06 [young].txt").write_text(
        f"cow\tcalf\r\ndog\tpuppy/pup/{'/'.join(whelps)}\r\nyak\tcalf\r\n"
    )
    Path("bats/3_Encyclopedic/E07 [wrong].txt").write_text("cow\tcalf\ndog\tpuppy\n")
    shutil.make_archive("bats", "zip", ".", "bats")
    (score,) = shardvec.json("eval", "v.bin", "--analogies", name)["analogies"]
    sections = [[section[key] for key in ("section", "correct", "attempted", "total")] for section in score["sections"]]
    assert sections == [["E06 [young]", 2, 2, 6], ["E07 [wrong]", 0, 2, 2]]


@pytest.mark.parametrize(
    ("content", "total"),
    [
        ("note,Word 4,Word 3,Word 2,Word 1\nx,nin\u0303a,nin\u0303o,ella,él\n", 1),
        ('Pairs only\n"él"\t"ella"\n"niño"\t"niña"\n', 2),
    ],
)
def test_analogies_from_a_spreadsheet(shardvec, content, total):
    save("v.bin", ["él", "ella", "niño", "niña", "sol"], [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [0, 0, -1]])
    Path("set").write_text(content, encoding="utf-8")
    (score,) = shardvec.json("eval", "v.bin", "--analogies", "set")["analogies"]
    assert (score["correct"], score["total"]) == (total, total)


def test_each_kind_of_set_can_have_its_own_limit(shardvec, small):
    Path("pairs").write_text("".join("{} {} {}\n".format(*pair) for pair in PAIRS))
    Path("questions").write_text("a b c d\na b a c\n")
    sets = ["--analogies", "questions", "--pairs", "pairs", "--restrict", 3]
    for more, attempted in ([], [1, 3]), (["--restrict-pairs", 4], [1, 4]):
        scores = shardvec.json("eval", small, *sets, *more)
        assert [scores[kind][0]["attempted"] for kind in ("analogies", "pairs")] == attempted


def test_what_cannot_be_scored_is_said(shardvec, small):
    Path("set").write_text("x y 1\nbroken\nx z 2\n")
    done = shardvec("eval", small, "--pairs", "set", "--json", status=1)
    assert '"spearman": null' in done.stdout
    assert "first at line 2" in done.stderr and "every item has a word" in done.stderr
    assert "set: holds no analogy" in shardvec("eval", small, "--analogies", "set", status=1).stderr
    Path("set").write_text("a b\n")
    assert "set: holds no word pair" in shardvec("eval", small, "--pairs", "set", status=1).stderr
    assert "--analogies" in shardvec("eval", small, status=2).stderr


def test_a_first_pair_without_a_score_is_no_header_and_two_pairs_have_no_correlation(shardvec, small):
    Path("set").write_text("a\td\tn/a\na\tb\t7.5\na\tc\t2.5\n")
    (score,) = shardvec.json("eval", small, "--pairs", "set")["pairs"]
    assert (score["attempted"], score["skipped_lines"], score["spearman"], score["pearson"]) == (2, 1, None, None)
