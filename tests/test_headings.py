"""What is a heading, what is no part of the story, and that no word goes missing between them."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from untold.engine.manuscript.cutting.opening import typed_manuscript
from untold.engine.world.text.words import words
from untold.schema.errors import InputError

PROSE = "She counted the sacks twice, and the second count was the smaller."


def book(*paragraphs):
    return typed_manuscript("\n\n".join(paragraphs))


def chapters(text):
    return [part.chapter for part in text.parts]


@pytest.mark.parametrize(
    "headings",
    [
        ["Prologue", "Chapter One", "Chapter Twenty-Two: Salt", "Epilogue"],
        ["CHAPTER 1. Loomings.", "CHAPTER 2. The Bag."],
        ["Chapter the First", "Chapter the Second"],
        ["I", "II", "III", "IV"],
        ["I. THE MILL", "II. THE BRIDGE"],
        ["1", "2"],
        ["1. The mill", "2. The bridge", "4. The court"],
        ["One", "Two", "Three"],
        ["Stave I", "Stave II"],
        ["Capitolo primo", "Capitolo secondo"],
        ["CAPÍTULO PRIMERO.", "CAPÍTULO II."],
        ["Chapitre premier", "Chapitre 2 — Le pont"],
        ["Erstes Kapitel", "Zweites Kapitel"],
        ["1. Kapitel", "2. Kapitel"],
        ["Пролог", "Глава первая", "Глава двадцать вторая"],
        ["Rozdział 1", "Rozdział 2"],
        ["楔子 旧事", "第一回 小满进城 大川闭门", "第二回 夜半起火 三娘藏书"],
        ["序章", "【第一章】进城", "第2章 起火", "番外一 三娘"],
        ["プロローグ", "第１話　水車小屋", "第２話　橋"],
        ["一", "二", "三"],
        ["제1장 방앗간", "제2장 다리"],
        ["الفصل الأول", "الفصل الثاني"],
        ["1화", "2화. 만남"],
        ["第1話", "閑話　猫の一日", "最終話　春"],
        ["LETTER I.", "LETTER II.", "Ch. 1", "CHAPTER THE LAST"],
        ["Session 14"],
    ],
    ids=lambda headings: ascii(headings[0]),
)
@pytest.mark.parametrize("gap", ["\n\n", "\n"], ids=["spaced", "tight"])
def test_headings_in_many_languages(headings, gap):
    text = typed_manuscript(gap.join(line for heading in headings for line in (heading, PROSE)))
    assert [(part.chapter, part.text) for part in text.parts] == [(" ".join(line.split()), PROSE) for line in headings]


@pytest.mark.parametrize(
    "lines",
    [
        ["Book the tickets. Tobias burned the granary, and he knows that we know."],
        ["Part one was easy.", "Part two, she feared, would not be."],
        ["Act now", "Act normal"],
        ["Chapter 9. That was where she had stopped reading."],
        ["第一枚印章是假的，是周大川换的。"],
        ["第一回合，他输了。"],
        ["1. 一把铜钥匙，是周大川丢的。", "2. 钱庄的来信，已经拆过了。"],
        ["1. Eggs", "2. Lamp oil", "3. Twine"],
        ["01"],
        ["Figure 1", PROSE, "Figure 2"],
        ["Room 1", PROSE, "Room 2"],
        ["Глава семьи молчал."],
        ["Глава семьи молчал"],
        ["第二回合开始了", PROSE, "第一节课是数学"],
        ["1. Mai", PROSE, "2. Mai"],
        ["Act two: get the money"],
        ["Contents", "One revolver", "Two letters"],
        ["1984"],
        ["Dedication."],
        ["Rusk swore, %%#! and sat.", PROSE, "He swore again, %%#! and left."],
        ["Contents", "The box held a key, a letter and a dead moth."],
    ],
    ids=lambda lines: ascii(lines[0][:20]),
)
@pytest.mark.parametrize("chapter", [0, 1])
def test_prose_stays_prose(lines, chapter):
    texts = [PROSE, PROSE]
    texts[chapter] = "\n\n".join([PROSE, *lines, PROSE])
    assert [part.text for part in book("Chapter 1", texts[0], "Chapter 2", texts[1]).parts] == texts


def test_a_sentence_after_a_number_stays_in_the_story():
    notes = book(f"Session 1. {PROSE}", "It rained.", "Session 2: Wick fled.")
    assert [(part.chapter, part.text) for part in notes.parts] == [
        ("Session 1", f"{PROSE}\n\nIt rained."),
        ("Session 2", "Wick fled."),
    ]


def test_a_wrapped_line_is_a_heading_only_with_the_rest_of_its_paragraph():
    title = "CHAPTER 2. Of the Sacks That Were Counted, and of the Several\nThat Were Not."
    prose = f"BOOK I. (SACKS), CHAPTER I. (WET).--This kind, among the older\n{PROSE}\nIt is seldom seen."
    assert chapters(book("CHAPTER 1. Salt.", prose, title, PROSE)) == ["CHAPTER 1. Salt.", "CHAPTER 2"]


def test_numbers_inside_chapters_must_start_again_in_each():
    sections = book("Chapter 1", "I", PROSE, "II", PROSE, "Chapter 2", "I", PROSE, "II", PROSE)
    assert chapters(sections) == ["Chapter 1, I", "Chapter 1, II", "Chapter 2, I", "Chapter 2, II"]
    figures = book("Chapter 1", PROSE, "01", PROSE, "Chapter 2", PROSE, "02", PROSE)
    assert chapters(figures) == ["Chapter 1", "Chapter 2"]


def test_a_rule_at_the_top_opens_no_front_matter():
    text = typed_manuscript(f"---\nMonday: the landing.\n\n{PROSE}\n\n---\n\nRusk slept.")
    assert [part.text for part in text.parts] == [f"Monday: the landing.\n\n{PROSE}", "Rusk slept."]


@pytest.mark.parametrize(
    ("before", "after", "kinds"),
    [
        (
            "Anyone may copy this.\n\n*** START OF THE PROJECT GUTENBERG EBOOK M ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK M ***\n\nDonations go to the Foundation.",
            ["licence", "licence"],
        ),
        ("Contents\n\nChapter 1 ..... 3\nChapter 2 ..... 9", "", ["contents"]),
        ("CONTENTS\n\nI. The Mill.\nII. The Bridge.\n\nPersons\n\nNORA, an auditor.", "", ["contents", "front matter"]),
        ("", "Table of Contents\n\nChapter 1\n\nChapter 2", ["contents"]),
        ("Chapter 1\nChapter 2", "", ["empty heading"]),
        ("THE MILL\n\nby A. Writer.\n\nCopyright 2020. All rights reserved.\n\nFor Jo", "", ["front matter"]),
        ("## A. Writer\n\nShe lives by the sea.\n\nCopyright © 2020 A. Writer", "", ["front matter"]),
        ("Preface\n\nI wrote this in a hurry.", "Acknowledgments\n\nI thank my cat.", ["front matter", "back matter"]),
        ("---\ntitle: M\nPOV: Nora\n---", "%%\nCut?\n\nOr not.\n%%", ["front matter", "comment"]),
        ("@pov: Nora\n\n%Synopsis: Nora doesn't know yet.", "Chapter 3", ["comment", "empty heading"]),
    ],
    ids=range(10),
)
def test_what_is_no_story_is_left_out_and_listed(before, after, kinds):
    text = book(before, "Chapter 1", PROSE, "Chapter 2", PROSE, after)
    assert [(part.chapter, part.text) for part in text.parts] == [("Chapter 1", PROSE), ("Chapter 2", PROSE)]
    assert [item.what for item in text.left_out] == kinds


def test_the_contents_name_chapters_that_have_only_titles():
    assert chapters(book("Contents", "I. The Flood\nII. The Mill", "THE FLOOD", PROSE, "THE MILL", PROSE)) == [
        "THE FLOOD",
        "THE MILL",
    ]


@pytest.mark.parametrize("name", ["Preface", "Dedication"])
def test_a_section_in_which_people_talk_is_story_whatever_its_name(name):
    section = [f"## {name}", PROSE, "“Who’s there?”", "“Only me.”"]
    assert chapters(book(*section, "## Flood", PROSE, *section)) == [name, "Flood", name]


def test_a_paragraph_in_a_headings_style_and_unpunctuated_lines_are_kept():
    text = book("I killed him on a Tuesday in spring", "# Chapter 1", f"# {PROSE}", "Chapter 2", PROSE)
    assert [part.headings for part in text.parts] == [(), ("Chapter 1",), ("Chapter 2",)]


@pytest.mark.parametrize("opening", [f"Winter\n\n{PROSE}", "By Monday, the mill was gone."])
def test_prose_before_the_first_heading_is_kept(opening):
    assert [part.text for part in book(opening, "Chapter 1", PROSE).parts] == [opening, PROSE]


LINES = [
    *(
        "Chapter 1",
        "Chapter 2: Salt",
        "PART TWO",
        "I",
        "II",
        "1. Eggs",
        "2. Twine",
        "第二章 起火",
        "Prologue",
        "Scene I. A mill.",
    ),
    *("# Mill", "## Bridge", "###", "===", "---", "* * *", "> > quoted", "    indented", "title: Mill", "", "", "", ""),
    *("Contents", "Preface", "Afterword", "by A. Writer", "%%", "%% aside %%", "<!--", "-->", "@pov: Nora", "% why"),
    *("*** START OF THE PROJECT GUTENBERG EBOOK M ***", "*** END OF THE PROJECT GUTENBERG EBOOK M ***"),
    *(PROSE, "and so it ran on", "“Who?”", "她走了。", f"# {PROSE * 4}"),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(LINES), max_size=25))
def test_every_word_is_in_a_scene_a_heading_or_the_list_of_what_was_left_out(lines):
    typed = "\n".join(
        f"{line} w{number}." if line == PROSE else line for number, line in enumerate([PROSE, "", *lines])
    )
    try:
        text = typed_manuscript(typed)
    except InputError as error:
        assert "It has only" in str(error)
        return
    headings = {word for part in text.parts for word in words(" ".join([text.title, *part.headings]))}
    placed = Counter(words(" ".join(each.text for each in (*text.parts, *text.left_out))))
    given = Counter(words(typed))
    assert not placed - given
    assert set(given - placed) <= headings
