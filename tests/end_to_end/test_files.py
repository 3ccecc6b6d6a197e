"""Outputs that are streams, outputs that clash with inputs or each other, and config files."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from nodes import node, partials

VECTORS = "2 2\nowl 1 2\nbat 3 4\n"
TRAIN = "train c.txt --dim 2 --min-count 1 --threads 1"


@pytest.fixture
def shell(shardvec):
    Path("v.vec").write_text(VECTORS)
    Path("c.txt").write_text("owl bat elk\n" * 20)

    def run(script, status=0, env=None):
        script = f'shardvec() {{ "{shardvec.path}" "$@"; }}; {script}'
        done = subprocess.run(["bash", "-c", script], capture_output=True, env=env, timeout=300, check=False)
        errors = done.stderr.decode()
        assert done.returncode == status, errors
        return errors

    return run


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/stderr", "/dev/fd/5", "/proc/self/fd/5", "link", "fds/5"])
def test_a_descriptor_is_written_through(shell, name):
    os.symlink("/dev/fd/5", "link")
    os.symlink("/proc/thread-self/fd", "fds")
    shell(f"{{ echo before; shardvec convert v.vec {name} --format text -q; echo after; }} >log 2>&1 5>&1")
    assert Path("log").read_text() == f"before\n{VECTORS}after\n"


def test_the_descriptor_of_another_process_is_added_to(shell):
    shell("exec 5>>log; echo before >&5; shardvec convert v.vec /proc/$$/fd/5 --format text; echo after >&5")
    assert Path("log").read_text() == f"before\n{VECTORS}after\n"


def test_a_pipe_that_does_not_block(shardvec):
    text = "4000 20\n" + "".join(f"w{row}{' 0.5' * 20}\n" for row in range(4000))
    Path("v.vec").write_text(text)
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    process = shardvec.start("convert", "v.vec", f"/dev/fd/{writer}", "--format", "text", pass_fds=[writer])
    os.close(writer)
    with open(reader) as pipe:
        assert pipe.read() == text and process.wait() == 0


def test_a_pack_goes_to_a_descriptor_only_if_its_file_is_blank(shell):
    shell("shardvec pack c.txt -o /dev/fd/5 5>c.svp && shardvec info c.svp --verify")
    shell("echo before >log; shardvec pack c.txt -o /dev/fd/5 5>>log", status=2)
    assert Path("log").read_text() == "before\n"


@pytest.mark.parametrize(
    "flags", ["--report /dev/fd/3", "--report /dev/fd/4", "--report /dev/fd/99", "--report /dev/stdin <v.vec"]
)
def test_a_descriptor_that_was_not_opened_for_it(shell, flags):
    assert "not open for writing" in shell(f"shardvec {TRAIN} -o v.bin {flags}", status=2)
    assert Path("v.vec").read_text() == VECTORS


@pytest.mark.parametrize(
    "flags",
    ["-o -", "-o /dev/fd/1", "-o link", "-o /dev/fd/5 5>&1", "-o out >out", "-o v.bin --save-counts /proc/self/fd/1"],
)
def test_json_has_standard_output_to_itself(shell, flags):
    os.symlink("/dev/stdout", "link")
    assert "cannot both go to standard output" in shell(f"shardvec {TRAIN} --json {flags}", status=2)


@pytest.mark.parametrize(
    "flags",
    [
        "-o a --report ./a",
        "-o a --report link",
        "-o a --report here/a",
        "-o a.npy --save-counts a.words.txt",
        "-o - --report /dev/fd/1",
        "-o /dev/fd/5 --report /dev/fd/6 5>a 6>a",
        "-o state/checkpoint.svc --checkpoint state",
    ],
)
def test_two_options_that_name_one_file(shell, flags):
    os.symlink("a", "link")
    os.symlink(".", "here")
    errors = shell(f"shardvec {TRAIN} {flags}", status=1, env=node("a"))
    assert "already being written" in errors and "trained" not in errors and not partials()


def test_outputs_may_share_a_device_or_a_log(shell):
    shell(f"shardvec {TRAIN} -o /dev/null --report /dev/null --json >/dev/null")
    shell(f"shardvec {TRAIN} -o /dev/null --save-counts - --report /dev/stderr >log 2>&1")
    assert "owl 20" in Path("log").read_text() and '"tokens_read"' in Path("log").read_text()


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("my.cfg", "pack c.txt -o my.cfg --config my.cfg"),
        ("my.cfg", "convert v.vec link --config my.cfg"),
        ("my.cfg", "convert v.vec my.cfg --config - <my.cfg"),
        ("w.words.txt", "convert v.vec w.npy --config w.words.txt"),
        ("w.metadata.tsv", "convert v.vec w.tsv --config w.metadata.tsv"),
        ("state/checkpoint.svc", f"{TRAIN} -o v.bin --checkpoint state --config state/checkpoint.svc"),
        ("my.cfg", "word2vec -train c.txt -output v.bin -save-vocab my.cfg --config my.cfg"),
        ("v.vec", "convert /dev/stdin v.vec <v.vec"),
        ("v.vec", "convert v.vec /dev/fd/5 5>>v.vec"),
        ("v.vec", "similar v.vec owl >>v.vec"),
        ("c.txt", "word2phrase -train - -output c.txt <c.txt"),
    ],
)
def test_an_input_is_never_an_output(shell, name, command):
    os.symlink("my.cfg", "link")
    Path("state").mkdir()
    if not Path(name).exists():
        Path(name).write_text("quiet = yes\n")
    before = Path(name).read_text()
    errors = shell(f"shardvec {command}", status=2)
    assert "would replace the input" in errors or "also standard output" in errors
    assert Path(name).read_text() == before and not partials()


def test_a_pack_among_its_own_inputs_is_made_again(shell):
    shell("mkdir corpus; cp c.txt corpus; shardvec pack corpus -o corpus/c.svp && shardvec pack corpus -o corpus/c.svp")


@pytest.mark.parametrize("name", ["n" * 251 + ".vec", "語" * 83 + "ab.vec"])
def test_the_longest_name(shell, name):
    shell(f"shardvec convert v.vec {name}")
    assert Path(name).read_text() == VECTORS
    assert "shorter name" in shell(f"shardvec {TRAIN} -o x{name}", status=1)


CONFIG = """# a run
; of mine
Min_Count = 1# no space before this
--dim="3"
model = ‘CBOW’  # curly
output\u00a0=\u00a0run#2.bin # the second
save-counts = 'it's # counted.txt'
hs = TRUE
report = saved.json# as earlier releases read it
"""


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\n")]
)
def test_a_config_file_as_people_save_it(shell, encoding, line_end):
    Path("my.cfg").write_text(CONFIG, encoding=encoding, newline=line_end)
    shell("shardvec train c.txt --config my.cfg --json >r.json")
    settings = json.loads(Path("r.json").read_text())["settings"]
    assert [settings[key] for key in ("min_count", "dim", "model", "hs")] == [1, 3, "cbow", True]
    assert Path("run#2.bin").exists() and Path("it's # counted.txt").exists() and Path("saved.json").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dim: 8", "`name = value`"),
        ("[train]", "`name = value`"),
        ('output = "v.bin', "no closing quote"),
        ("output = #1.bin", "a value or a comment"),
        ("alpha = 0,05", "no comma"),
    ],
)
def test_a_config_line_that_cannot_be_understood(shell, line, message):
    Path("my.cfg").write_text(f"\nhs = on\n{line}\n")
    errors = shell("shardvec train c.txt --config my.cfg", status=2)
    assert "my.cfg: " in errors and message in errors and "line 3" in errors


def test_an_output_that_the_shell_has_opened_under_another_option(shell):
    assert "trained" not in shell(f"shardvec {TRAIN} -o a --report /dev/fd/5 5>a", status=2)
