"""A check's findings in the writer's own document, and as a page."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from test_continuity import RAILWAY, TRAIN, check

from scripted import Puppet
from untold.schema.errors import InputError


def anchored(path):
    """The words under each of Untold's comments, with the comment."""
    document, found = docx.Document(str(path)), {}
    for comment in (comment for comment in document.comments if comment.author == "Untold"):
        mark = f"[@w:id='{comment.comment_id}']"
        inside = f".//w:t[preceding::w:commentRangeStart{mark} and following::w:commentRangeEnd{mark}]"
        found["".join(text.text for text in document.element.body.xpath(inside))] = comment.text
    return found


def letters(path):
    runs = docx.Document(str(path)).element.body.xpath(".//w:r[w:t]")
    return [(letter, run.rPr.xml if run.rPr is not None else "") for run in runs for letter in run.text]


def test_comments_go_on_their_sentences_and_the_writers_formatting_stays(engine, tmp_path):
    document = docx.Document()
    document.add_heading("Chapter 1", 1)
    document.add_comment(document.add_paragraph().add_run(f"{RAILWAY} Bram had black hair."), "Mine.", "Me")
    paragraph = document.add_paragraph(style="Quote")
    paragraph.add_run("It rained. Ada caught the ").bold = True
    paragraph._p.append(parse_xml(f'<w:ins {nsdecls("w")} w:id="9" w:author="Me"><w:r><w:t>train</w:t></w:r></w:ins>'))
    paragraph.add_run(" home. Bram shook his red hair. It cleared.").italic = True
    document.save(str(book := tmp_path / "book.docx"))
    check(engine, book, output=(out := tmp_path / "out.docx"))
    comments = anchored(out)
    assert list(comments) == ["Ada caught the train home", "Bram shook his red hair"]
    assert f"Against it: Chapter 1, line 2: {RAILWAY}\nPerhaps: It was mended." in comments["Ada caught the train home"]
    assert letters(out) == letters(book)
    assert [comment.text for comment in docx.Document(str(out)).comments if comment.author == "Me"] == ["Mine."]
    assert check(engine, out).usage.calls == 0
    with pytest.raises(InputError, match="didn't write it"):
        check(engine, book, model=Puppet(slips=[]), output=book)


def test_any_other_manuscript_becomes_a_document_that_says_what_went_unjudged(engine, tmp_path):
    text = f"# One\n\n{RAILWAY}\n\n# Two\n\nIt rained. Ada *caught the train*."
    check(engine, text, output=(out := tmp_path / "out.docx"))
    assert list(anchored(out)) == ["Ada caught the train"]
    check(engine, "It snowed.", model=Puppet(jottings=["No."] * 3), output=out)
    assert list(anchored(out).values()) == ["This is no clean bill. Not judged: Line 1."]


def test_the_report_shows_both_passages_as_text(engine, tmp_path, page):
    hostile = TRAIN.replace("Ada", "<img src=x onerror=alert(1)> Ada")
    check(engine, f"# One\n\n{RAILWAY}\n\n# <b>Two</b>\n\n{hostile}", output=(out := tmp_path / "out.html"))
    page.goto(out.as_uri())
    assert page.locator(".passages blockquote").all_inner_texts() == [hostile, f"One, line 3: {RAILWAY}"]
    assert " ".join(page.locator("ins").all_inner_texts()) == "It was mended."
