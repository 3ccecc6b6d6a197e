"""merge, --dedup, phrases, word2phrase and vocab."""

import collections
import itertools
import math
import subprocess
from pathlib import Path

import pytest
from corpora import counts, pack, random_lines, sentences, write

PARTS = [random_lines(seed, 4000, distinct=10**seed) for seed in (2, 4, 7)]


def pack_parts(shardvec, *options):
    names = [write(f"{index}.txt", "\n".join(lines)) for index, lines in enumerate(PARTS)]
    for name in names:
        pack(shardvec, name, *options, output=f"{name}.svp")
    return names, [f"{name}.svp" for name in names]


@pytest.mark.parametrize("options", [[], ["--min-count", 3], ["--dedup"], ["--dedup", "--min-count", 2]])
def test_merge_of_parts_is_the_pack_of_the_whole(shardvec, options):
    texts, packs = pack_parts(shardvec, *options[:1] if "--dedup" in options else [])
    pack(shardvec, *texts, *options)
    whole = Path("out.svp").read_bytes()
    for resources in (["--threads", 3], ["--memory", "1M"]):
        assert "warning" not in shardvec("merge", *packs, "-o", "merged.svp", *options, *resources).stderr
        assert Path("merged.svp").read_bytes() == whole


@pytest.mark.parametrize(
    ("options", "note"), [(["--min-count", 2], "pruned_parts"), (["--dedup"], "deduplicated_parts")]
)
def test_merge_says_when_it_cannot_equal_the_whole(shardvec, options, note):
    _, packs = pack_parts(shardvec, *options)
    assert shardvec.json("merge", *packs, "-o", "merged.svp")["notes"][note] == {"count": 3, "first": packs[0]}


def test_merge_refuses(shardvec):
    pack(shardvec, write("a.txt", "One\n"), output="a.svp")
    pack(shardvec, "a.txt", "--keep-case", output="b.svp")
    assert "same options" in shardvec("merge", "a.svp", "b.svp", "-o", "c.svp", status=1).stderr
    assert "a.txt" in shardvec("merge", "a.svp", "a.txt", "-o", "c.svp", status=1).stderr
    assert "would replace" in shardvec("merge", "a.svp", "-o", "a.svp", status=2).stderr


@pytest.mark.parametrize("memory", ["1M", "1G"])
def test_dedup_keeps_the_first_of_each(shardvec, memory):
    long = " ".join(random_lines(7, 3000))
    lines = [long, *random_lines(8, 30000, distinct=30, longest=4), long + " more", "other " + long, long]
    account = pack(shardvec, write("a.txt", "\n".join(lines)), "--dedup", "--memory", memory)
    kept = list(dict.fromkeys(lines))
    assert account["notes"]["repeated_sentences"]["count"] == len(lines) - len(kept)
    assert account["content"] != pack(shardvec, write("kept.txt", "\n".join(kept)), output="kept.svp")["content"]
    assert shardvec("unpack", "out.svp").stdout.splitlines() == kept
    assert counts(shardvec) == counts(shardvec, "kept.svp")


def test_dedup_keeps_the_end_of_a_document(shardvec):
    pack(shardvec, write("a.txt", "One. Two.\nThree. one!\nTwo\nFour"), "--dedup")
    assert shardvec("unpack", "out.svp", "--documents").stdout == "one\ntwo\n\nthree\n\nfour\n\n"


def joined_by_formula(lines, score, threshold, min_count=5):
    rows = [line.split() for line in lines]
    words = collections.Counter(itertools.chain(*rows))
    total = sum(words.values())
    pairs = collections.Counter(pair for row in rows for pair in itertools.pairwise(row))

    def value(first, second, count):
        if score == "npmi":
            return math.log(count * total / (words[first] * words[second])) / math.log(total / count)
        return (count - min_count) * total / (words[first] * words[second])

    phrases = {pair for pair, count in pairs.items() if count >= min_count and value(*pair, count) > threshold}
    result = []
    for row in rows:
        out, at = [], 0
        while at < len(row):
            size = 2 if tuple(row[at : at + 2]) in phrases else 1
            out.append("_".join(row[at : at + size]))
            at += size
        result.append(" ".join(out))
    assert result != lines
    return result


# One sentence spans many blocks, with a run in which each join decides the next.
PHRASE_LINES = [*PARTS[1], *["in new york city", "new_york"] * 9, " ".join(PARTS[1][::-1]) + " ha" * 9001]


@pytest.mark.parametrize(("score", "threshold"), [("word2phrase", 1.5), ("word2phrase", 100), ("npmi", 0.05)])
def test_learned_phrases_follow_the_formula(shardvec, score, threshold):
    pack(shardvec, write("a.txt", "\n".join(PHRASE_LINES)))
    options = ["out.svp", "--score", score, "--threshold", threshold]
    shardvec("phrases", *options, "-o", "a.svp", "--threads", 3, "--save-list", "list.txt")
    expected = joined_by_formula(PHRASE_LINES, score, threshold)
    assert shardvec("unpack", "a.svp").stdout.splitlines() == expected
    assert counts(shardvec, "a.svp") == collections.Counter(" ".join(expected).split())
    shardvec("phrases", *options, "-o", "b.svp", "--memory", "1M")
    assert Path("a.svp").read_bytes() == Path("b.svp").read_bytes()
    shardvec("phrases", "out.svp", "--list", "list.txt", "-o", "c.svp")
    assert shardvec("unpack", "c.svp").stdout.splitlines() == expected


def test_listed_phrases_are_normalised_and_the_longest_wins(shardvec):
    sentences(shardvec, write("a.txt", "New York City is new. York is in New York. A la mode, a la"))
    write("list.txt", "new_york\r\nNew York City\r\nA la mode\r\nLos Angeles\r\n")
    account = shardvec.json("phrases", "out.svp", "--list", "list.txt", "-o", "a.svp")
    assert shardvec("unpack", "a.svp").stdout == "new_york_city is new\nyork is in new_york\na_la_mode a la\n"
    assert account["notes"]["unusable_phrases"] == {"count": 1, "first": "'Los Angeles'"}


def test_word2phrase_takes_the_original_flags_under_its_own_name(shardvec):
    lines = [line.upper() for line in PHRASE_LINES]
    write("in.txt", "\n".join(lines))
    shardvec("word2phrase", "-train", "in.txt", "-output", "out.txt")
    assert Path("out.txt").read_text().splitlines() == joined_by_formula(lines, "word2phrase", 100)
    Path("word2phrase").symlink_to(shardvec.path)
    flags = ["-train", "in.txt", "-output", "out.txt", "-threshold", "20", "-min-count", "2", "-debug", "0"]
    assert subprocess.run(["./word2phrase", *flags], check=True, capture_output=True).stderr == b""
    assert Path("out.txt").read_text().splitlines() == joined_by_formula(lines, "word2phrase", 20, min_count=2)


def test_vocab(shardvec):
    pack(shardvec, write("a.txt", "cat " * 5 + "café café don't"))
    assert shardvec("vocab", "out.svp", "--min-count", 2).stdout == "cat 5\ncafé 2\n"
    assert shardvec.json("vocab", "out.svp", "--limit", 2) == {
        "words": [{"word": "cat", "count": 5}, {"word": "café", "count": 2}]
    }
    write("list.txt", "Cat\r\nCAFE\u0301\r\n\r\ndon’t\r\nyak\r\n".encode("utf-16"))
    assert (
        shardvec("vocab", "out.svp", "--words", "list.txt").stdout
        == "cat 5 ok\ncafé 2 rare\ndon't 1 rare\nyak 0 missing\n"
    )
    report = shardvec.json("vocab", "out.svp", "--words", "list.txt", "--min-count", 2)
    assert (report["rare"], report["missing"]) == (["don’t"], ["yak"])
    assert report["words"][0] == {"word": "Cat", "token": "cat", "count": 5, "rank": 1, "status": "ok"}


def test_lists_may_hold_masks_and_are_warned_of_symbols(shardvec):
    shardvec("pack", "-", "-o", "a.svp", "--numbers", "mask", stdin="pay 5 dollars for c\n")
    shardvec("phrases", "a.svp", "-o", "b.svp", "--list", write("phrases", "<num>_dollars\n"))
    done = shardvec("vocab", "b.svp", "--words", write("words", "<num>_dollars\n7 dollars\nC++\n"))
    assert done.stdout == "<num>_dollars 1 rare\n<num>_dollars 1 rare\nc++ 0 missing\n"
    assert "'C++' is missing, since the pack's tokenizer makes 'c' of it" in done.stderr
