"""Manuscripts in each format come to the same parts."""

import json
import zipfile

import docx
import pytest

from scripted import filler
from untold.engine.files import zips
from untold.engine.manuscript.cutting import opening
from untold.engine.manuscript.cutting.opening import open_manuscript, typed_manuscript
from untold.engine.manuscript.cutting.parting import place_of
from untold.engine.world.text.sentences import sentences
from untold.schema.errors import InputError

EXPECTED = [
    ("Chapter 1", "Zoë rowed out to the buoy. It was late.\n\n“Who goes there?”"),
    ("Chapter 1", "Иван waited."),
    ("Chapter 2", "Dawn came."),
]


def parts(book):
    return [(part.chapter, part.text) for part in book.parts]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.md",
            "---\nauthor: Me\n---\n# Ferry\n\n## Chapter 1\nZoë rowed out to the\nbuoy. It was late.\n\n<!-- fix -->\n“Who goes there?”\n\n---\n\nИван waited.\n\n## Chapter 2\n\nDawn came.\n",
        ),
        (
            "a.TXT",
            "\ufeffChapter 1\r\n\r\n    Zoe\u0308 rowed out to the buoy. It was late.\r\n\r\n\r\n“Who goes there?”\r\n\r\n#\r\n\r\nИван waited.\r\n\r\n**Chapter 2**\r\n\r\nDawn came.",
        ),
        (
            "a.txt",
            "Chapter 1\nZoë rowed out to the buoy. It was late.\n“Who goes there?”\n~~~\nИван waited.\nChapter 2\nDawn came.",
        ),
    ],
    ids=["markdown", "windows", "unspaced"],
)
def test_typed_text(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    assert parts(open_manuscript(path)) == EXPECTED


def test_word(tmp_path):
    document = docx.Document()
    document.add_heading("Ferry", 0)
    document.add_heading("Chapter 1", 1)
    paragraph = document.add_paragraph("Zoë rowed out to the buoy.")
    for tag, text in (("ins", " It was late."), ("del", " It was early.")):
        run, tracked = paragraph.add_run(text)._r, docx.oxml.OxmlElement(f"w:{tag}")
        paragraph._p.append(tracked)
        tracked.append(run)
    for text in ("", "“Who goes there?”", "* * *", "Иван waited."):
        document.add_paragraph(text)
    document.add_heading("Chapter 2", 1)
    document.add_paragraph("Dawn came.")
    document.save(tmp_path / "a.docx")
    book = open_manuscript(tmp_path / "a.docx")
    assert (book.title, parts(book)) == ("Ferry", EXPECTED)


def epub(path, *pages, guide=""):
    """Its files are named against the order of its spine."""
    names = [f"text/p {9 - number}.xhtml" for number in range(len(pages))]
    items = "".join(
        f'<item id="i{n}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for n, name in enumerate(names)
    )
    spine = "".join(f'<itemref idref="i{number}"/>' for number in range(len(pages)))
    package = f'<package xmlns="o"><metadata><title>Ferry</title></metadata><manifest>{items}</manifest><spine>{spine}</spine>{guide}</package>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="b/c.opf"/></container>')
        archive.writestr("b/c.opf", package)
        for name, page in zip(names, pages, strict=True):
            archive.writestr(
                f"b/{name}",
                f'<?xml version="1.0" encoding="UTF-8"?><html><head><title/></head><body>{page}</body></html>',
            )
    return path


def test_epub_is_read_in_the_order_of_its_spine_and_without_its_matter(tmp_path):
    path = epub(
        tmp_path / "a.epub",
        "<p>All rights are the ferryman's.</p>",
        "<nav><ol><li>Chapter 1</li></ol></nav>",
        '<h2>Chapter 1</h2><div>Zoë <i>rowed</i> out to the<br/>buoy.<a epub:type="noteref">1</a>&nbsp;It was late.'
        '<p>“Who goes there?”</p></div><hr/>Иван waited.<aside epub:type="footnote">A red one.</aside>',
        "<h2>Chapter 2</h2><p>Dawn came.</p>",
        '<section epub:type="colophon"><h2>Thanks</h2><p>Jo made the cover.</p></section>',
        guide='<guide><reference type="copyright-page" href="text/p%209.xhtml"/></guide>',
    )
    book = open_manuscript(path)
    assert (book.title, parts(book)) == ("Ferry", EXPECTED)
    assert [item.what for item in book.left_out] == ["front matter", "contents", "footnote", "footnote", "back matter"]


@pytest.mark.parametrize(
    ("text", "encoding", "said"),
    [
        ("“Zoë isn’t at the café,” Nora said—too quickly.", "cp1252", True),
        ("Hun gik på gaden og købte æbler på en café", "cp1252", True),
        ("Иван пришёл домой и лёг спать.", "cp1251", True),
        ("林小满到了镇上，粮仓已经起火了。", "gbk", True),
        ("彼女は町に着いた。水車小屋は燃えていた。", "shift_jis", True),
        ("“Zoë isn’t at the café.”", "utf-16", False),
        ("Nora came to the mill.", "utf-16-le", False),
        ("Nora came to the mill.", "ascii", False),
    ],
)
def test_an_encoding_is_found_and_named_unless_it_is_unicode(tmp_path, text, encoding, said):
    (path := tmp_path / "a.txt").write_bytes(f"Chapter 1\r\n\r\n{text}".encode(encoding))
    book = open_manuscript(path)
    assert (parts(book), bool(book.remarks)) == ([("Chapter 1", text)], said)


def test_a_folder_of_chapters_is_read_in_their_order(tmp_path):
    files = {
        "Epilogue.md": "Last.",
        "Part 1/chapter10.txt": "Ten.",
        "Part 1/chapter2.md": "# The bridge\n\nTwo.\n\n## Under it\n\nMore.",
        "Part 2/Chapter Eleven.txt": "Eleven.",
        "Prologue.md": "First.",
        "README.md": "How I write.",
        "cover.jpg": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    book = open_manuscript(tmp_path)
    assert [(*part.headings, part.text) for part in book.parts] == [
        ("Prologue", "First."),
        ("Part 1", "The bridge", "Two."),
        ("Part 1", "The bridge", "Under it", "More."),
        ("Part 1", "chapter10", "Ten."),
        ("Part 2", "Chapter Eleven", "Eleven."),
        ("Epilogue", "Last."),
    ]
    assert [(item.what, item.text) for item in book.left_out] == [("other file", "README.md\ncover.jpg")]


def test_a_chat_log_is_read_as_its_senders_and_their_chosen_words(tmp_path):
    lines = [
        {"user_name": "You", "character_name": "Hattie"},
        {"name": "Hattie", "mes": "*She looks up.*\n\nThe books are wrong.", "swipes": ["All is well."]},
        {"name": "System", "is_system": True, "mes": "Be terse."},
        {"name": "Sam", "is_user": True, "mes": "Chapter 1"},
    ]
    (path := tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    book = open_manuscript(path)
    assert parts(book) == [("", "Hattie: *She looks up.*\n\nThe books are wrong.\n\nSam: Chapter 1")]
    assert [item.text for item in book.left_out] == ["All is well.", "System: Be terse."]


def test_fountain_loses_nothing_under_a_section_or_a_synopsis(tmp_path):
    speech = "NORA\nI have read the books.\n  \nYou burned the granary."
    text = f"# One\n= She finds out.\nFADE IN:\n\nINT. MILL - DAY\n\n{speech}\n\nSUPER: Ten years later\n\nEXT/INT. CART - NIGHT\n\nRain."
    (path := tmp_path / "a.fountain").write_text(text, encoding="utf-8")
    book = open_manuscript(path)
    assert [part.text[:8] for part in book.parts] == ["FADE IN:", "EXT/INT."]
    assert [line.cue for line in sentences(book.parts[0].text, "screenplay")][-3:] == ["NORA", "NORA", None]
    assert [item.text for item in book.left_out] == ["She finds out."]


def test_fountain_keeps_its_form_and_its_lines(tmp_path):
    script = "INT. FERRY - NIGHT\n\nRain.\n\nZOË\nI sank it."
    (path := tmp_path / "a.fountain").write_text(
        f"Title: Ferry\nAuthor: Me\n\n# Act 1\n\n/* cut\n\nthis */\n{script}\n\nEXT. QUAY - DAY\n\nSun.",
        encoding="utf-8",
    )
    book = open_manuscript(path)
    first = book.parts[0]
    assert (book.title, book.form, len(book.parts), first.chapter, first.text) == (
        "Ferry",
        "screenplay",
        2,
        "Act 1",
        script,
    )
    last = sentences(first.text, first.form)[-1]
    assert (last.cue, last.spoken, place_of(first, last)[1]) == ("ZOË", "I sank it.", 14)


def test_a_recurring_heading_takes_its_parents_name():
    text = "Part One\n\nChapter 1\n\nA.\n\nPart Two\n\nChapter 1\n\nB.\n\nChapter one was the worst of it, she said."
    assert [part.chapter for part in typed_manuscript(text).parts] == ["Part One, Chapter 1", "Part Two, Chapter 1"]


def test_long_text_is_cut_with_nothing_lost_and_an_edit_moves_few_cuts():
    paragraphs = [filler(number, 4) for number in range(300)]
    before = [part.text for part in typed_manuscript("\n\n".join(paragraphs)).parts]
    after = [
        part.text for part in typed_manuscript("\n\n".join([*paragraphs[:9], filler(999, 9), *paragraphs[9:]])).parts
    ]
    assert len(before) > 15
    assert len(set(after) - set(before)) <= 3
    unbroken = typed_manuscript(" ".join(paragraphs)).parts
    assert " ".join(part.text for part in unbroken).split() == " ".join(paragraphs).split()
    assert max(len(part.text) for part in unbroken) < 10_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF", "is a PDF"),
        ("a.yw7", b"<YWRITER7/>", "a yWriter project.*Export the text"),
        ("a.xyz", b"Words.", "Save a.xyz as"),
        ("a.docx", b"\xff" * 9, "isn't a Word"),
        ("a.epub", b"\xff" * 9, "isn't an EPUB"),
        ("a.md", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "isn't text"),
        ("a.jsonl", b'{"premise": "A"}', "line 1: this is no message"),
        ("a.md", b"<!-- All of it. -->", "has only comment"),
        ("big.md", b"a" * 60_000, "limit"),
        ("stops.md", b"She waited" + b"." * 40_000, "limit of 10,000 marks"),
    ],
    ids=range(10),
)
def test_bad_files(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(opening, "MOST_BYTES", 50_000)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        open_manuscript(tmp_path / name)


def test_a_document_of_too_many_tags_or_that_shrinks_too_well_is_refused_unparsed(tmp_path, monkeypatch):
    monkeypatch.setattr(zips, "MOST_TAGS", 1000)
    for paragraphs, message in ((2000, "1,000 tags"), (3_000_000, "250 times its size")):
        with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", b"<w:p/>" * paragraphs)
        with pytest.raises(InputError, match=message):
            open_manuscript(tmp_path / "a.docx")
