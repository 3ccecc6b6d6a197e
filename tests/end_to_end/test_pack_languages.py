"""Shaped letters, sentence ends in other languages, COCA, and what a pack records of how it was made."""

import json
from pathlib import Path

import pytest
from corpora import counts, pack, refusal, sentences, write, zip_of

RELEASED = Path(__file__).resolve().parents[1] / "files"
SHAPED = "Baﬄed ĳs Congreſs İSTANBUL i\u0307stanbul ﻛﺘﺎﺏ كتـــاب ﻻ ＤＮＡ 𝐁𝐨𝐥𝐝"
PLAIN = "baffled ijs congress istanbul istanbul كتاب كتاب لا dna bold"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (SHAPED, [], PLAIN),
        (SHAPED, ["--tokenizer", "whitespace"], SHAPED),
        ("Baﬄed İl", ["--keep-case"], "Baffled İl"),
        ("L’île qu'il aime aujourd'hui", ["--language", "fr"], "l île qu il aime aujourd'hui"),
        ("Dell'arte un po'", ["--language", "it"], "dell arte un po"),
        ("l'eau d'Arcy", [], "l'eau d'arcy"),
        ("U.S.A Ph.D ASP.NET node.js Mr.Smith", [], "u.s.a ph.d asp.net node.js mr smith"),
        ("x² ½ Brand™ น้ำ ㅋㅋ ﷺ", [], "x² ½ brand น้ำ ㅋㅋ ﷺ"),
        ("Am 9. Mai, d. h. ggf. am 1.6. bzw. 1989. So ist es so. Gut", ["--language", "de-AT"],
         "am 9 mai d h ggf am 1.6 bzw 1989|so ist es so|gut"),
        ("Am 9. Mai", [], "am 9|mai"),
        ("La Srta. Gil, p. ej. tiene 9. Bien", ["--language", "ES"], "la srta gil p ej tiene 9|bien"),
        ("На ул. Мира. Да", ["--language", "ru"], "на ул мира|да"),
        ("IRMAK İki 2. kat sen. Ben", ["--language", "tr"], "ırmak iki 2 kat sen|ben"),
        ("Τι; Ναι", ["--language", "el"], "τι|ναι"),
        ("Het is op. Job. Ja", ["--language", "nl"], "het is op|job|ja"),
    ],
)  # fmt: skip
def test_tokens(shardvec, text, options, expected):
    assert "|".join(sentences(shardvec, write("a.txt", text), *options)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_word_wrapped_at_a_soft_hyphen_is_mended(shardvec, encoding):
    # Long enough that chunks are cut at several places in the pattern.
    write("a.txt", ("aquí\nuni\u00ad \r\nversi\u00ad\n  té\u00ad\ns " * 40000).encode(encoding))
    pack(shardvec, "a.txt", "--join-lines", "--encoding", encoding)
    assert counts(shardvec) == {"aquí": 40000, "universités": 40000}
    write("b.txt", "to\u00ad\nday")
    assert sentences(shardvec, "b.txt", "--join-lines", "--tokenizer", "whitespace") == ["to\u00ad day"]
    assert pack(shardvec, "b.txt")["notes"]["wrapped_words"] == {"count": 1, "first": "b.txt:1"}


def test_listed_abbreviations(shardvec):
    write("list", "\ufeff# Dutch\r\nbijv.\r\nBlz\r\n\r\nt. a. v.\r\nenz.,enzovoort\r\n")
    write("a.txt", "Bijv. Blz. 3 t. a. v. enz. blz. En enzovoort. Ja")
    assert sentences(shardvec, "a.txt", "--abbreviations", "list") == ["bijv blz 3 t a v enz blz", "en enzovoort", "ja"]
    pack(shardvec, "a.txt", output="plain.svp")
    assert "same options" in shardvec("merge", "out.svp", "plain.svp", "-o", "m.svp", status=1).stderr
    assert "would replace" in shardvec("pack", "a.txt", "--abbreviations", "list", "-o", "list", status=2).stderr
    assert "one abbreviation a line" in refusal(shardvec, "a.txt", "--abbreviations", write("list", "bijv blz\n"))
    assert "ISO 639" in refusal(shardvec, "a.txt", "--language", "Dutch", status=2)
    assert "--tokenizer words" in refusal(shardvec, "a.txt", "--language", "nl", "--tokenizer", "whitespace", status=2)
    assert "unlisted_languages" in pack(shardvec, "a.txt", "--language", "nl")["notes"]


def test_coca_as_it_is_published(shardvec):
    members = {
        "lexicon.txt": "wordID\tword\tlemma\tPoS\r\n1\tate\teat\tvvd\r\n",
        "sources.txt": "4001\t1990\tFIC\tA Press\tA Title\r\n",
        "text_fic_1990.txt": f"\r\n@@4001 <h> A title <p> We ate {'@ ' * 10}late . Yes\r\n@@4002 @!HOST Hi all\r\n",
        "w_news_1991.txt": "##3001 Old form <p> too\r\n",
        "fic_1850_7.txt": "@@7\n\nOn its\nown line\n",
    }
    notes = pack(shardvec, write("coca.zip", zip_of(members)))["notes"]
    expected = "a title\nwe ate\nlate\nyes\n\nhi all\n\nold form\ntoo\n\non its\nown line\n\n"
    assert shardvec("unpack", "out.svp", "--documents").stdout == expected
    assert (notes["unreadable_files"]["count"], notes["coca_marks"]["count"]) == (2, 18)
    assert "`text` download" in refusal(shardvec, write("a.txt", "@@4001\t\t\nWe\twe\tppis2\n"))
    assert sentences(shardvec, write("a.md", "##1 Title\n")) == ["1 title"]
    assert sentences(shardvec, write("sources.txt", "1 of my sources\n")) == ["1 of my sources"]


def test_a_pack_records_its_inputs_briefly_and_outside_its_checksum(shardvec):
    names = [write(f"in/{index:03}.csv", "year,text\n1,a b\n2,c d\n") for index in range(300)]
    pack(shardvec, *names, "--where", "year>1")
    info = shardvec.json("info", "out.svp")
    assert info["recipe"]["inputs"] == {
        "names": names[:20],
        "count": 300,
        "files": 300,
        "text_bytes": 300 * 12,
        "read_with": [{"where": ["year>1"]}],
    }
    assert len(json.dumps(info["recipe"])) < 1000
    pack(shardvec, "-", stdin="c d\n" * 300, output="piped.svp")
    assert shardvec.json("info", "piped.svp")["checksum"] == info["checksum"]
    for at, part in enumerate((names[:7], names[7:])):
        pack(shardvec, *part, "--where", "year>1", output=f"{at}.svp")
    shardvec("merge", "0.svp", "1.svp", "-o", "merged.svp")
    assert Path("merged.svp").read_bytes() == Path("out.svp").read_bytes()


def test_packs_of_the_older_rules_are_queried_and_merged(shardvec):
    write("a.txt", SHAPED + "\n")
    write("old.svp", (RELEASED / "rules1.svp").read_bytes())
    pack(shardvec, "a.txt", output="new.svp")
    for name, phrase in (("old.svp", "baﬄed_ĳs"), ("new.svp", "baffled_ijs")):
        shardvec("phrases", name, "--list", write("list", "Baﬄed Ĳs\n"), "-o", "joined.svp")
        assert shardvec("vocab", "joined.svp", "--words", "list").stdout == f"{phrase} 1 rare\n"
    whole = pack(shardvec, "a.txt")
    for parts in (["old.svp", "new.svp"], ["new.svp", "old.svp"]):
        assert shardvec.json("merge", *parts, "-o", "merged.svp")["notes"]["respelt_words"]["count"] == 9
        assert shardvec("unpack", "merged.svp").stdout.splitlines() == [PLAIN] * 2
        assert len(counts(shardvec, "merged.svp")) == whole["vocabulary"]
    shardvec("merge", RELEASED / "v1.svp", "old.svp", "-o", "merged.svp")
    recipe = shardvec.json("info", "merged.svp")["recipe"]
    assert (recipe["tokenizer_rules"], recipe["inputs"]["unrecorded_parts"]) == (1, 1)
    assert "baﬄed" in counts(shardvec, "merged.svp")


def test_a_word_a_line_is_warned_of(shardvec):
    write("a.txt", "one\ntwo\nthree\n" * 20 + "the end\n")
    assert "--join-lines" in shardvec("pack", "a.txt", "-o", "a.svp", "-q").stderr
    assert shardvec("pack", "a.txt", "-o", "a.svp", "-q", "--join-lines").stderr == ""


def test_a_sentence_ends_where_the_space_was_left_out(shardvec):
    write("a.txt", "It rained.We left in 1999.Then (late).Émile came.I saw\n")
    assert sentences(shardvec, "a.txt") == ["it rained", "we left in 1999", "then late", "émile came", "i saw"]


def test_a_pack_of_the_second_rules_keeps_its_spellings(shardvec):
    listed = write("list", "L'eau\nfroid.Le\n")
    assert shardvec("vocab", RELEASED / "rules2.svp", "--words", listed).stdout == "l'eau 1 rare\nfroid.le 1 rare\n"
    pack(shardvec, write("a.txt", "L'eau\n"), "--language", "fr")
    assert "older one again" in shardvec("merge", RELEASED / "rules2.svp", "out.svp", "-o", "m.svp", status=1).stderr
