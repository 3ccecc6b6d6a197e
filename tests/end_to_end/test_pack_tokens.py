"""Tokens, counts, and what happens when packing cannot finish."""

import collections
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from corpora import counts, pack, random_lines, refusal, sentences, write

WHITESPACE = ("--tokenizer", "whitespace")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Dr. Smith paid $3.14 for 1,000. Why? J. R. left!", [], "dr smith paid 3.14 for 1,000|why|j r left"),
        ('"Stop." (He did.) The U.S. army, e.g. here', [], "stop|he did|the u.s army e.g here"),
        ("don't don’t donʼt don`t don´t 'quoted' ‘too’", [], "don't don't don't don't don't quoted too"),
        ("x-ray x‐ray x‑ray x–ray so\u00adft a--b c—d _it_ a_b", [], "x-ray x-ray x-ray x-ray soft a b c d it a_b"),
        ("CAFÉ cafe\u0301 ΟΔΟΣ Straße हिन्दी", [], "café café οδος straße हिन्दी"),
        ("CAFE\u0301 Paris", ["--keep-case"], "CAFÉ Paris"),
        ("我们喜欢北京。今天很冷", [], "我们 喜欢 北京|今天 很 冷"),
        ("東京に行く ภาษาไทย", [], "東京 に 行く ภาษา ไทย"),
        ("See (https://a.org/X?y=1). Next", [], "see https://a.org/x?y=1|next"),
        ("[it](http://a.org) 12 b2b 3.5", ["--urls", "mask", "--numbers", "mask"], "it <url> <num> b2b <num>"),
        ("\x1b[1;32mGreen\x1b[0m http:// end", [], "green http end"),
        ("<p>A&amp;B <i>it</i>s 1 < 2</p>", ["--strip-markup"], "a b its 1 2"),
        ("PAR1 is x. See p. 4 by É. Zola. 네. So am I. Go", [], "par1 is x|see p 4 by é zola|네|so am i|go"),
        ("at www.a.org in 1999", ["--urls", "drop", "--numbers", "drop"], "at in"),
        ("007 7 -7 7.0 Hi. <b> e\u0301", WHITESPACE, "007 7 -7 7.0 Hi. <b> e\u0301"),
        ("a\u00a0b\u2009c\u0085d\u2028e\u3000f\x1fg", [], "a b c d e f g"),
        ("a\u00a0b\u2009c\u0085d\u2028e\u3000f\x1fg", WHITESPACE, "a b c d e f g"),
    ],
)
def test_tokens(shardvec, text, options, expected):
    assert "|".join(sentences(shardvec, write("a.txt", text), *options)) == expected
    assert "|".join(shardvec("pack", "a.txt", "--preview", *options).stdout.splitlines()) == expected


def test_preview_reads_only_the_start(shardvec):
    write("a.jsonl", '{"text": "One. Two."}\n' * 50000 + "broken\n")
    assert shardvec.json("pack", "a.jsonl", "--preview") == {"sentences": ["one", "two"] * 10}


def test_long_words_are_whole_or_dropped_and_counted(shardvec):
    words = ["€" * 40, "€" * 41, "p" * 4095 + "a", "p" * 4095 + "b"]
    account = pack(shardvec, write("a.txt", " ".join(words) + f"\n{'p' * 4097} end {'q' * 900000} end"), *WHITESPACE)
    assert counts(shardvec) == {"end": 2, **dict.fromkeys(words, 1)}
    assert account["notes"]["long_tokens"]["first"] == "a.txt:2"
    assert pack(shardvec, "a.txt")["notes"]["symbol_runs"] == {"count": 2, "first": "a.txt:1"}


def test_a_line_may_be_of_any_length(shardvec):
    line = " ".join(random_lines(4, 40000)) + " new words"
    write("text8", line)
    for options in ([], WHITESPACE, ["--join-lines"]):
        assert sentences(shardvec, "text8", "--max-record", "1K", *options) == [line]
    assert sentences(shardvec, write("coca", "Dr. No left. " * 60000)) == ["dr no left"] * 60000
    assert sentences(shardvec, write("chinese", "我们喜欢北京。" * 40000)) == ["我们 喜欢 北京"] * 40000


def test_counts_are_exact_in_little_memory_and_the_bytes_never_change(shardvec):
    lines = [" ".join(f"junk{line}x{index}" for index in range(50)) + " thin" for line in range(24000)]
    write("a.txt", "\n".join(lines))
    roomy = pack(shardvec, "a.txt", "--threads", 1, "--memory", "1G")
    assert roomy["spills"] == 0
    assert shardvec("vocab", "out.svp", "--limit", 2).stdout == "thin 24000\njunk0x0 1\n"
    assert roomy["vocabulary"] == 1200001
    for threads, memory in ((1, "8M"), (3, "100M")):
        tight = pack(shardvec, "a.txt", "--threads", threads, "--memory", memory)
        assert tight["spills"] > 0
        assert tight["content"] == roomy["content"]
    assert pack(shardvec, "a.txt", "--threads", 64, "--memory", "4G")["content"] == roomy["content"]


def test_ties_are_in_byte_order(shardvec):
    lines = random_lines(5, 3000, distinct=5000)
    pack(shardvec, write("a.txt", "\n".join([*lines, "é z"])), "--threads", 3)
    expected = collections.Counter(" ".join([*lines, "é z"]).split())
    assert list(counts(shardvec).items()) == sorted(expected.items(), key=lambda item: (-item[1], item[0].encode()))


def test_min_count_leaves_no_empty_sentence(shardvec):
    account = pack(shardvec, write("a.txt", "x\na b! y! a! z\nq\nb\nr"), "--min-count", 2)
    assert shardvec("unpack", "out.svp", "--documents").stdout == "a b\na\n\nb\n\n"
    assert account["notes"]["rare_tokens"]["count"] == 5
    assert (account["documents"], account["sentences"], account["tokens"]) == (2, 3, 4)
    assert "--min-count" in refusal(shardvec, "a.txt", "--min-count", 3)


def test_bad_places_are_refused_before_any_reading(shardvec):
    for options in (["-o", "absent/a.svp"], ["-o", "a.svp", "--temp-dir", "absent"]):
        with shardvec.start("pack", "-", *options, stdin=subprocess.PIPE) as process:
            assert process.wait(timeout=60) == 1
            assert "absent" in process.stderr.read()


@pytest.mark.parametrize("memory", ["1M", "1G"])
def test_a_full_disk_keeps_the_earlier_pack(shardvec, memory):
    write("a.txt", "\n".join(random_lines(6, 60000, distinct=10**9)))
    write("out.svp", "earlier")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    done = shardvec("pack", "a.txt", "-o", "out.svp", "--memory", memory, status=1, preexec_fn=limit)
    assert "ulimit -f" in done.stderr
    assert Path("out.svp").read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["a.txt", "out.svp"]


def test_an_interrupt_leaves_nothing(shardvec):
    def allow_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = ["-o", "a.svp", "--memory", "1M"]
    with shardvec.start("pack", "-", *options, stdin=subprocess.PIPE, preexec_fn=allow_interrupts) as process:
        process.stdin.write("more than a pipe holds\n" * 200000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) != 0
    assert not list(Path().iterdir())
