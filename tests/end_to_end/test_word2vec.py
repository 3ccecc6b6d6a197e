import subprocess
from pathlib import Path

import pytest
from topics import SENTENCES, purity, topic_text
from vector_helpers import load


@pytest.fixture(autouse=True)
def corpus(in_scratch_folder):
    Path("text8").write_text(topic_text())


def test_a_link_runs_an_old_command_line(shardvec):
    Path("word2vec").symlink_to(shardvec.path)
    line = "-train text8 -output v.bin -cbow 1 -size 20 -window 8 -negative 25 -hs 0 -sample 1e-4"
    line += " -threads 20 -binary 1 -iter 15"
    subprocess.run(["./word2vec", *line.split()], check=True)
    words, matrix = load("v.bin")
    assert words[0] == "</s>" and matrix.shape == (201, 20) and 0 < abs(matrix[0]).max() <= 0.5 / 20
    assert purity("v.bin") > 0.98


def test_the_defaults_are_the_originals(shardvec):
    shardvec("word2vec", "-train", "text8", "-output", "v.bin", "-threads", 1)
    flags = "--preset classic --tokenizer whitespace --model cbow --dim 100 --sample 1e-3 --threads 1"
    shardvec("train", "text8", "-o", "ours.vec", *flags.split())
    header, first, *rows = Path("v.bin").read_text().splitlines()
    assert header == "201 100" and first.startswith("</s> ")
    assert rows == Path("ours.vec").read_text().splitlines()[1:]


def test_the_vocabulary_is_saved_and_read(shardvec):
    assert shardvec("word2vec", "-train", "text8", "-save-vocab", "vocab.txt", "-debug", 0).stderr == ""
    lines = Path("vocab.txt").read_text().splitlines()
    assert lines[0] == f"</s> {SENTENCES}" and len(lines) == 201
    Path("some.txt").write_text("</s> 9\nt1w1 50\nt2w2 70\nt3w3 4\nabsent 6\n")
    shardvec("word2vec", "-train", "text8", "-read-vocab", "some.txt", "-output", "v.bin", "-binary", 1)
    assert load("v.bin")[0] == ["</s>", "t2w2", "t1w1", "absent"]
    Path("some.txt").write_text("t1w1 50\nt2w2\n")
    assert "some.txt: line 2" in shardvec("word2vec", "-train", "text8", "-read-vocab", "some.txt", status=1).stderr


def test_classes_replace_the_vectors(shardvec):
    shardvec(
        "word2vec",
        "-train",
        "text8",
        "-output",
        "k.txt",
        "-classes",
        30,
        "-cbow",
        0,
        "-hs",
        1,
        "-negative",
        0,
        "-size",
        20,
    )
    classes = dict(line.split() for line in Path("k.txt").read_text().splitlines())
    assert len(classes) == 201 and next(iter(classes)) == "</s>"
    del classes["</s>"]
    assert len({(word.split("w")[0], number) for word, number in classes.items()}) < 1.5 * len(set(classes.values()))


def test_an_unknown_flag_is_not_ignored(shardvec):
    assert "did you mean --window" in shardvec("word2vec", "-train", "text8", "-windw", 3, status=2).stderr


def test_any_bytes_pass_through_as_in_the_originals(shardvec):
    words = [word.encode("gbk") for word in ("北京", "上海", "南京")]
    Path("gbk").write_bytes(b" ".join(words * 9) + b"\n")
    shardvec("word2vec", "-train", "gbk", "-output", "v.txt", "-size", 4, "-sample", 0, "-save-vocab", "counts")
    shardvec("word2vec", "-train", "gbk", "-output", "w.txt", "-size", 4, "-sample", 0, "-read-vocab", "counts")
    shardvec("fasttext", "skipgram", "-input", "gbk", "-output", "f", "-dim", 4, "-bucket", 50, "-t", 1)
    for name in ("v.txt", "w.txt", "f.vec"):
        assert set(words) <= {line.split()[0] for line in Path(name).read_bytes().splitlines()}
    shardvec("word2phrase", "-train", "gbk", "-output", "joined")
    assert Path("joined").read_bytes() == Path("gbk").read_bytes()
