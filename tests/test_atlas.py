"""The atlas, in a real Chromium."""

import pytest
from test_story import write

from untold.schema.plots import PlanOptions

HOSTILE = "</script><img src=x onerror=alert(1)> {b|`&#\"'} \x1b[31m שלום"


def cell(page, statement, name):
    column = page.locator("#knowledge thead th").all_inner_texts().index(name)
    found = page.locator("#knowledge tbody tr", has_text=statement).locator("> *").nth(column).get_by_role("img")
    return found.get_attribute("aria-label")


def test_it_works_by_keyboard(engine, lighthouse, page, tmp_path):
    scenes = write(engine, lighthouse, scenes=6, plan=PlanOptions(rounds=0)).scenes
    before = lighthouse.log()
    page.goto(lighthouse.atlas(tmp_path / "atlas.html").as_uri())
    assert lighthouse.log() == before
    assert cell(page, "let the light go out", "Maren Ostby") == "knows"
    page.get_by_label("Moment", exact=True).press("Home")
    assert cell(page, "let the light go out", "Maren Ostby") == "has no idea"
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    assert cell(page, "too drunk", "Maren Ostby") == "believes, wrongly"
    page.get_by_role("searchbox").fill("BLIND")
    assert page.locator("#knowledge tbody tr").count() == 1

    page.get_by_role("tab").first.press("ArrowRight")
    page.get_by_label("Through the eyes of").select_option(label="Pell Harker")
    assert "suspects" in page.locator("#mind svg").text_content()
    page.get_by_role("tab", selected=True).press("ArrowRight")
    thread = page.locator("#ranking li", has_text="let the light go out")
    assert thread.locator(".end").inner_text() == f"{lighthouse.gaps(at=6)[0].weight:.2f}"
    thread.get_by_role("checkbox").press("Space")
    assert not thread.get_by_role("checkbox").is_checked()
    page.get_by_role("tab", selected=True).press("ArrowRight")
    assert page.locator("#beats li").count() == 6
    assert "climax" in page.locator("#arc svg").text_content()

    page.keyboard.press("End")
    climax = next(scene for scene in scenes if scene.role == "climax")
    while not page.locator("#moment").inner_text().startswith(f"{climax.heading} "):
        page.get_by_label("Later").press("Enter")
    assert climax.text.partition("\n")[0] in page.locator("#prose").inner_text()
    assert "now knows: Corwin let the light go out" in page.locator("#changed").inner_text()


@pytest.mark.parametrize("seen_by", [None, "Ada"])
def test_text_stays_text_and_fits_a_phone_in_the_dark(make, page, tmp_path, seen_by):
    fact = {"statement": f"Ada wrote {HOSTILE}", "knows": ["Ada"], "concerns": [HOSTILE]}
    world = make({"characters": [{"name": "Ada", "goal": HOSTILE}, {"name": HOSTILE}], "situations": [fact]})
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(world.atlas(tmp_path / "atlas.html", seen_by=seen_by).as_uri())
    assert HOSTILE.replace("\x1b", "") in page.locator("#knowledge").inner_text()
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate("[document.images.length, document.documentElement.scrollWidth]") == [0, 375]
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(25, 23, 20)"


def test_an_empty_world_has_an_atlas(make, page, tmp_path):
    page.goto(make({"objects": ["A pen"]}).atlas(tmp_path / "atlas.html").as_uri())
    assert "0 of 0 situations" in page.locator("#count").inner_text()
    for tab in page.get_by_role("tab").all():
        tab.click()
