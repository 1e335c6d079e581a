"""Editing in Chromium, against what the Python API then returns."""

import pytest
from playwright.sync_api import expect

from semmap_spark import Editor, Results
from semmap_spark.review.edits import NameSense

VERB = "打ち込む"


@pytest.fixture
def edited(output_copy):
    with Results(output_copy) as results:
        yield results


@pytest.fixture
def page(open_page, serve, output_copy):
    return open_page(f"{serve(output_copy)}#verb/{VERB}")


def click_button(scope, name):
    scope.get_by_role("button", name=name).first.click()


def submit_dialog(page, **values):
    for label, value in values.items():
        page.get_by_role("dialog").get_by_label(label).first.fill(value)
    click_button(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_senses_are_named_split_and_merged_and_each_edit_is_undone(page, edited):
    senses, before = page.locator(".sense"), edited.verb(VERB).senses
    click_button(senses, "Rename")
    submit_dialog(page, Name="<b>叩く</b>")
    expect(senses.first.locator("h3")).to_contain_text("<b>叩く</b>")
    click_button(senses, "Split")
    page.get_by_role("checkbox", name=before[0].arguments[0].phrase, exact=True).check()
    submit_dialog(page, Name="新義")
    assert edited.verb(VERB).senses[-1].arguments[0].word == before[0].arguments[0].word
    click_button(senses.last, "Merge")
    expect(page.locator(".menu")).to_be_in_viewport()
    click_button(page, "Merge into 2")
    expect(senses).to_have_count(len(before))
    click_button(page.locator("#toast"), "Undo")
    expect(senses).to_have_count(len(before) + 1)
    page.keyboard.press("Control+z")
    expect(senses).to_have_count(len(before))
    page.get_by_role("link", name="History").click()
    click_button(page.get_by_role("row").last, "Undo")
    expect(page.get_by_role("row").last.get_by_role("button")).to_have_count(0)
    assert edited.verb(VERB).senses == before


def test_synonyms_and_examples_are_rejected_moved_and_added(page, edited):
    first, second = (page.locator(".sense").nth(index) for index in range(2))
    sense = edited.verb(VERB).senses[0]
    rejected, moved = sense.synonyms[:2]
    click_button(first, f"Reject {rejected.spelling}")
    expect(first.get_by_role("link", name=rejected.spelling, exact=True)).to_have_count(0)
    click_button(first, f"Move {moved.spelling}")
    click_button(page, "Move to 2")
    expect(second.locator(".synonym:has(.accepted)")).to_contain_text(moved.spelling)
    click_button(first, "Reject the example")
    expect(first).not_to_contain_text(sense.examples[0].text)
    click_button(first, "Add an antonym")
    submit_dialog(page, Word="引き抜く")
    click_button(second, "Add an example")
    submit_dialog(page, Sentence="辞書作りに打ち込む。", Source="作例")
    senses = edited.verb(VERB).senses
    assert "引き抜く" in [antonym.spelling for antonym in senses[0].antonyms]
    assert ("辞書作りに打ち込む。", "作例") in [(e.text, e.source) for e in senses[1].examples]


def test_concordance_line_moves_to_another_sense(page, edited):
    page.locator(".sense-heading a.count").first.click()
    before = edited.concordance(VERB, sense=1, limit=1)
    page.get_by_role("checkbox").first.check()
    click_button(page, "Move to a sense")
    click_button(page.locator(".menu"), "2 ")
    expect(page.locator("#line-count")).to_have_text(f"{before.count - 1} lines")
    assert before.lines[0].text in [
        x.text for x in edited.concordance(VERB, sense=2, limit=0).lines
    ]


def test_modifier_is_struck_out(page, edited):
    page.goto(page.url.partition("#")[0] + "#noun/気持ち")
    phrase = edited.noun("気持ち").collocations["adjectives"][0].phrase
    click_button(page, f"Strike out {phrase}")
    expect(page.locator("[data-note='struck out']")).to_contain_text(phrase)
    assert edited.noun("気持ち").collocations["adjectives"][0].note == "struck out"


def test_group_is_named(page, edited):
    group = edited.map().groups[0].group
    page.goto(page.url.partition("#")[0] + f"#noun?group={group}")
    expect(page.locator(".map")).to_be_visible()
    click_button(page, "Rename")
    submit_dialog(page, Name="感情")
    expect(page.locator("h1")).to_contain_text("感情")
    assert edited.map().groups[0].name == "感情"


def test_stale_edit_is_refused_and_other_edits_appear(page, edited):
    click_button(page, "Rename")
    Editor(edited).apply([NameSense(VERB, 1, "別のタブ")])
    page.get_by_role("dialog").get_by_label("Name").fill("このタブ")
    click_button(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("another tab")
    assert edited.verb(VERB).senses[0].name == "別のタブ"
    click_button(page, "Cancel")
    Editor(edited).apply([NameSense(VERB, 1, "二度目")])
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".sense h3").first).to_contain_text("二度目")


def test_history_does_not_translate_a_name(open_page, serve, output_copy, edited):
    Editor(edited).apply([NameSense(VERB, 1, "Copy")])
    page = open_page(f"{serve(output_copy)}#edits", locale="ja-JP")
    expect(page.get_by_role("row").last).to_contain_text("→ Copy")
