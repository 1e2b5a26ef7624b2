"""Manuscripts in each format come to the same parts."""

import docx
import pytest
from fast_ebook import epub

from scripted import filler
from untold.engine.manuscript import parting
from untold.engine.manuscript.parting import line_of, open_manuscript, typed_manuscript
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


def test_epub_is_read_in_the_order_of_its_spine(tmp_path):
    book = epub.EpubBook()
    book.set_identifier("id")
    book.set_title("Ferry")
    book.set_language("en")
    first = "<h2>Chapter 1</h2><div><p>Zoë <i>rowed</i> out to the<br/>buoy. It was late.</p><p>“Who goes there?”</p></div><hr/><p>Иван waited.</p>"
    pages = [
        epub.EpubHtml(title="", file_name=name, content=f"<html><body>{body}</body></html>")
        for name, body in (("z.xhtml", first), ("a.xhtml", "<h2>Chapter 2</h2><p>Dawn came.</p>"))
    ]
    for item in (*pages[::-1], epub.EpubNav()):
        book.add_item(item)
    book.spine = ["nav", *pages]
    epub.write_epub(tmp_path / "a.epub", book)
    assert parts(open_manuscript(tmp_path / "a.epub")) == EXPECTED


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
    assert (last.cue, last.spoken, line_of(first, last)) == ("ZOË", "I sank it.", 14)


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
    ("name", "message"),
    [
        ("a.pdf", "Save a.pdf as"),
        ("a.docx", "isn't a Word"),
        ("a.epub", "isn't an EPUB"),
        ("a.md", "UTF-8"),
        ("big.md", "limit"),
    ],
)
def test_bad_files(tmp_path, monkeypatch, name, message):
    monkeypatch.setattr(parting, "MOST_BYTES", 100)
    (tmp_path / name).write_bytes(b"\xff" * (200 if "big" in name else 9))
    with pytest.raises(InputError, match=message):
        open_manuscript(tmp_path / name)
