"""Browsing in Chromium, served and as report.html."""

import re

import pytest
from helpers import run_semmap
from playwright.sync_api import expect
from release import RELEASED_OUTPUT

from semmap_spark import Results

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}


def search_word(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def open_address(page, address):
    """Returns when the view is shown."""
    page.evaluate("document.querySelector('article').replaceChildren()")
    page.evaluate("address => { location.hash = address }", address)
    page.wait_for_selector("main:not([aria-busy]) h1")


def test_entries_show_their_evidence_and_link_to_each_other(open_page, either_url, results):
    page = open_page(f"{either_url}#noun/きもち")
    entry, sense = page.locator("article"), results.verb("打ち込む").senses[0]
    expect(entry.locator("h1")).to_have_text("気持ち")
    expect(entry).to_contain_text(results.noun("気持ち").neighbours[0].spelling)
    expect(entry.locator("blockquote:has(mark)").first).to_contain_text("sample.txt:")
    expect(entry.locator(".sense")).to_have_count(len(results.noun("気持ち").senses))
    search_word(page, "うちこむ")
    expect(entry.locator(".sense h3").first).to_contain_text(sense.gloss)
    expect(entry.locator(".sense").first).to_contain_text(sense.frames[0].pattern)
    entry.get_by_role("link", name="専念する", exact=True).first.click()
    expect(entry.locator("h1")).to_have_text("専念する")
    expect(entry.get_by_role("link", name="打ち込む").first).to_be_visible()


def test_inflected_form_opens_its_verb_or_offers_it(open_page, server_url, snapshot_url):
    search_word(page := open_page(server_url), "打ち込んだ")
    expect(page.locator("h1")).to_have_text("打ち込む")
    search_word(page := open_page(snapshot_url), "打ち込んだ")
    expect(page.locator(".candidates a").first).to_have_text("打ち込む")
    search_word(page, "打ち")  # a prefix opens no other word
    expect(page.locator("h1")).to_have_text("打ち")


def test_snapshot_links_only_to_what_it_holds(open_page, snapshot_url):
    page = open_page(f"{snapshot_url}#verb/打ち込む")
    addresses = page.locator("article a[href], nav a").evaluate_all(
        "links => links.map(link => link.getAttribute('href'))"
    )
    assert not [a for a in addresses if re.match("#(compare|concordance|edits)", a)]
    for address in sorted(set(addresses))[::4]:
        open_address(page, address)
        assert page.get_by_text(re.compile("No entry|cannot be shown")).count() == 0, address
    open_address(page, "#compare/気持ち/気分")
    expect(page.get_by_role("alert")).to_contain_text("semmap serve")


def test_comparison_equals_the_api_and_its_counts_open_their_lines(open_page, server_url, results):
    page, comparison = (
        open_page(f"{server_url}#compare/きもち/気分"),
        results.compare("気持ち", "気分"),
    )
    lists = comparison.first_only, comparison.shared, comparison.second_only
    phrases = [contrast.phrase for contrasts in lists for contrast in contrasts]
    expect(page.locator(".contrasts td:first-child a")).to_have_text(phrases)
    cell = page.locator(".contrasts section").nth(1).locator("tbody .number").first
    count, log_dice = comparison.shared[0].counts[0], comparison.shared[0].log_dice[0]
    assert float(re.search(r"\((.+)\)", cell.inner_text())[1]) == pytest.approx(log_dice, abs=0.051)
    cell.get_by_role("link").click()
    expect(page.locator("#line-count")).to_have_text(f"{count} lines")


def test_subcorpora_are_chosen_and_compared(open_page, serve, grouped_out):
    page = open_page(f"{serve(grouped_out)}#verb/打ち込む")
    with Results(grouped_out) as results:
        entry = results.verb("打ち込む", subcorpus="directory=news")
    expect(page.locator("td .shares").first).to_be_visible()
    page.get_by_label("Sub-corpus").select_option("directory=news")
    expect(page.locator(".details .count").first).to_have_text(str(entry.count))
    page.get_by_role("link", name="Compare two").click()
    expect(page.locator("td .shares")).to_have_count(2)
    page.get_by_role("navigation").get_by_text("Sub-corpora").click()
    expect(page.get_by_role("heading", name="Keywords")).to_be_visible()


def test_verb_filters_and_scroll_survive_back_and_reload(open_page, server_url, results):
    page = open_page(f"{server_url}#verb")
    expect(page).to_have_url(re.compile("#verb/.+"))
    page.get_by_label("Second verb").click()
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("込む")
    page.get_by_label("Second verb").fill("込")
    page.get_by_role("option", name="込む").click()
    verb_count = results.table("verbs")["v2"].to_pylist().count("込む")
    expect(page.locator(".verbs a")).to_have_count(verb_count)
    page.locator(".verb-list").get_by_text("打ち込む").click()
    expect(page.locator("h1")).to_have_text("打ち込む")
    page.evaluate("scrollTo(0, 300)")
    page.wait_for_function("() => history.state?.scrollY === 300")
    open_address(page, "#about")
    for restore in (page.go_back, page.reload):
        restore()
        expect(page.locator(".verbs a")).to_have_count(verb_count)
        expect(page.get_by_label("Second verb")).to_have_value("込む")
        assert page.evaluate("scrollY") == 300
    assert page.locator(".verbs a[tabindex='0']").count() == 1


def test_phone_has_no_overflow_and_starts_an_entry_at_its_headword(open_page, server_url):
    page = open_page(server_url, **PHONE)
    for address in (
        "about",
        "compare/気持ち/気分",
        "concordance/打ち込む",
        "verb/打ち込む",
        "noun/気持ち",
    ):
        open_address(page, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        assert 0 <= page.locator("h1").bounding_box()["y"] < 150, address


def test_copy_gives_a_line_for_each_part_of_a_sense(open_page, server_url, results):
    page = open_page(
        f"{server_url}#verb/打ち込む", permissions=["clipboard-read", "clipboard-write"]
    )
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    read_type = "async type => (await (await navigator.clipboard.read())[0].getType(type)).text()"
    text, markup = (page.evaluate(read_type, name) for name in ("text/plain", "text/html"))
    synonyms = "、".join(word.spelling for word in results.verb("打ち込む").senses[0].synonyms)
    assert text.splitlines()[0] == "打ち込む（うちこむ）"
    assert f"Synonyms: {synonyms}" in text.splitlines()
    assert "<h1>打ち込む" in markup and not re.search("<(a|button|img) ", markup)


def test_about_is_japanese_in_a_japanese_browser_and_can_be_cited(open_page, snapshot_url, results):
    page = open_page(f"{snapshot_url}#about", locale="ja-JP")
    expect(page.locator("h1")).to_have_text("この結果について")
    expect(page.locator("#citation")).to_contain_text(results.record["run"])
    expect(page.locator("article")).to_contain_text("sudachipy 0.7.0")


def test_released_results_can_be_browsed(open_page, serve):
    page = open_page(serve(RELEASED_OUTPUT))
    for address, text in {
        "noun/気持ち": "Nearest",
        "verb/打ち込む": "専念する",
        "about": "cite",
    }.items():
        open_address(page, address)
        expect(page.locator("article")).to_contain_text(text)
        assert page.locator("a.count").count() == 0  # there is no concordance


def test_markup_in_the_corpus_stays_text(open_page, server_url):
    page = open_page(f"{server_url}#concordance/打ち込む?collocate=釘")
    expect(page.locator("article")).to_contain_text("<img src=x onerror=")
    assert page.locator("img").count() == 0


def test_markup_in_a_word_list_stays_text(open_page, tmp_path):
    word = "</script><svg/onload=window.hacked=1>"
    rows = [
        f"{noun}\t{modifier}" for noun in (word, "猫", "犬") for modifier in (word, "白い", noun)
    ]
    (tmp_path / "table.tsv").write_text("\n".join(rows), "utf-8")
    run_semmap("map", tmp_path / "table.tsv", "--out", tmp_path / "out")
    with Results(tmp_path / "out") as results:
        page = open_page(f"{(results.folder / 'report.html').as_uri()}#noun/猫")
    page.get_by_role("link", name=word, exact=True).first.click()
    expect(page.locator("h1")).to_have_text(word)
    assert page.evaluate("window.hacked") is None
