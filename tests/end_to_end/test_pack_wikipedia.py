"""Raw dumps of Wikipedia."""

import bz2
from xml.sax.saxutils import escape

import pytest
from corpora import pack, random_lines, refusal, sentences, write

HEAD = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="ru">
  <siteinfo>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="1" case="first-letter">Обсуждение</namespace>
      <namespace key="6" case="first-letter">Файл</namespace>
      <namespace key="14" case="first-letter">Категория</namespace>
    </namespaces>
  </siteinfo>
"""
END = "</mediawiki>\n"


def page(text, title="Title", marks="<ns>0</ns>"):
    revision = f'<revision><id>99</id><comment>no</comment><text xml:space="preserve">{escape(text)}</text></revision>'
    return f"  <page>\n<title>{escape(title)}</title>{marks}<id>7</id>{revision}\n  </page>\n"


def dump(*pages):
    return HEAD + "".join(pages) + END


def articles(shardvec, content, *options):
    account = pack(shardvec, write("dump.xml", content), "--tokenizer", "whitespace", *options)
    return shardvec("unpack", "out.svp", "--documents").stdout.strip().split("\n\n"), account["notes"]


SOUND = {
    "'''Bold''' and ''italic'' and '''''both''''', ''Time'''s it's": "Bold and italic and both, Time's it's",
    "a [[cat]]s [[Felis catus|house cat]] [[Star Wars: Hope]]": "a cats house cat Star Wars: Hope",
    "a{{outer|x={{inner|[[b]]}}\n|y={{{1}}}}}b": "a b",
    "a<ref name=x>{{cite|no}} no</ref> b<ref name=x /> c<REF>no</REF >": "a b c",
    "a<!-- {{ no\n -->b <math>\\frac{{no}{no}</math> c": "ab c",
    "a\n{| class=x\n|-\n| no\n:{|\n! no\n|}\nno\n|}\nb": "a\nb",
    "{{start}}\n|-\n| no\n|}\na": "a",
    "a [[File:x|thumb|no [[no|no]] [http://x.org no]]] b [[файл:y\n|no]] c": "a b c",
    "a [[Bild:x.JPG|mini|no]] [[категория:No|no]] [[Category:No]] [[de:No]] [[zh-yue:No]]": "a",
    "[[:Category:Cats|cats]] [[:de:Katze]] [[fr:Chat|chat]]": "cats de:Katze chat",
    "[https://x.org/a?b=c site name] [//x.org] [sic]": "site name [sic]",
    "== One ==\n* two\n#: three\n----\n__NOTOC__ __БЕЗ_ОГЛАВЛЕНИЯ__ __init__": "One\ntwo\nthree\n__init__",
    "H<sub>2</sub>O<br/>caf&eacute;&nbsp;1 < 2 <span style='x'>a</span>": "H2O café 1 < 2 a",
    "<nowiki>[[a]] {{b}} ''c''</nowiki>": "[[a]] {{b}} ''c''",
    "a <gallery>\nx.jpg|no\n</gallery> b": "a b",
    "-{zh-cn:软件;zh-tw:軟體}- -{H|zh-cn:no}- -{plain}-": "软件 plain",
}
BROKEN = {
    "a {{box\n| no = no\nb": "a box\nb",
    "a [[b\nc]] d": "a b\nc]] d",
    "a [[File:x|no\nno\n\nb": "a\nb",
    "a <ref>b": "a b",
    "a <!-- no": "a",
    "a\n{|\n| no\nno\n== B ==\nc": "a\nB\nc",
}


def test_only_the_prose_is_kept(shardvec):
    found, notes = articles(shardvec, dump(*map(page, SOUND)))
    assert found == list(SOUND.values())
    assert not notes


def test_broken_markup_stays_within_its_article_and_is_counted(shardvec):
    found, notes = articles(shardvec, dump(*(page(text, "Broken") + page("sound") for text in BROKEN)))
    assert found == [text for prose in BROKEN.values() for text in (prose, "sound")]
    assert notes == {"broken_articles": {"count": len(BROKEN), "first": "dump.xml:10: Broken"}}


def test_markup_of_any_depth(shardvec):
    depth = 200000
    openings = ["{{", "[[", "[[File:x|", "[[a:|", "<ref>", "<ref ", "<!--", "{|\n", "[http://x ", "-{", "__", "<", "&"]
    nested = [page("{{" * depth + "}}" * depth + " one"), page("[[x|" * depth + "two" + "]]" * depth)]
    found, _ = articles(shardvec, dump(*nested, *(page(opening * depth) for opening in openings), page("last")))
    assert found[:2] == ["one", "two"] and found[-1] == "last"


def test_only_articles_are_read(shardvec):
    history = page("old").replace("</revision>", "</revision><revision><text>new</text></revision>")
    others = [
        page("no", "Обсуждение:A", "<ns>1</ns>"),
        page("#перенаправление [[No]]", marks='<ns>0</ns><redirect title="No" />'),
        page("no").replace("<comment>", "<model>json</model><comment>"),
        page("no", "Обсуждение:Early", ""),
        page("#REDIRECT [[No]]", marks=""),
    ]
    found, notes = articles(shardvec, dump(*others, history, page("early", "Re: early", "")))
    assert found == ["new", "early"]
    assert notes["other_pages"] == {"count": 5, "first": "dump.xml:10: Обсуждение:A"}


def test_the_title_is_a_field(shardvec):
    content = dump(page("one", "A & B"), page("two", "C"))
    assert articles(shardvec, content, "--where", "title=A & B", "--where", "id=7")[0] == ["one"]
    pack(shardvec, "dump.xml", "--keep-field", "title")
    assert shardvec("unpack", "out.svp", "--where", "title=C").stdout == "two\n"
    assert "no record has the field 'author'" in refusal(shardvec, "dump.xml", "--where", "author=x")


def test_every_form_of_a_dump_gives_the_same_pack(shardvec):
    lines = random_lines(5, 6000)
    pages = [page(f"[[x|{line}]]") for line in lines]
    expected = pack(shardvec, write("plain.txt", "\n".join(lines)))["content"]
    streams = [HEAD, *("".join(pages[start : start + 100]) for start in range(0, len(pages), 100)), END]
    for content in (
        bz2.compress(dump(*pages).encode(), 1),
        b"".join(bz2.compress(stream.encode()) for stream in streams),
        dump(*pages[:9]) + dump(*pages[9:]),
        '<?xml version="1.0"?>\r\n' + dump(*pages).replace("\n", "\r\n"),
        "<mediawiki>" + "".join(pages).replace("\n", "") + END,
    ):
        assert pack(shardvec, write("dump", content), "--threads", 3, "--memory", "2G")["content"] == expected


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (page("no").replace("</title>", "") + END, "dump.xml:13: the page is not well-formed XML"),
        (page("no").replace("<title>", "<title>&unknown;") + END, "dump.xml:13: the page is not well-formed XML"),
        (page("no").replace("</page>", "") + END, "dump.xml:13: the page is not well-formed XML"),
        (page("no").replace("<page>", "") + END, "dump.xml:14: the text is not between"),
        (page("no")[:-30], "may be truncated"),
        ("", "may be truncated"),
    ],
)
def test_faulty_xml_stops_the_run_or_is_counted(shardvec, rest, cause):
    assert cause in refusal(shardvec, write("dump.xml", HEAD + page("one") + rest))
    assert pack(shardvec, "dump.xml", "--skip-bad")["notes"]["malformed_records"]["count"] == 1
    assert sentences(shardvec, "dump.xml", "--skip-bad") == ["one"]


def test_a_dump_cut_in_its_head(shardvec):
    assert "dump.xml: its <siteinfo>" in refusal(shardvec, write("dump.xml", HEAD[:200]))
