"""The noun map in Chromium: keys, touch, groups and print."""

import re

from playwright.sync_api import expect

LIST_LABEL_BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"


def get_camera(page, condition="true"):
    """Returns the map's centre and zoom, once they are saved and meet `condition`."""
    script = f"() => {{ const c = history.state?.camera; return c && {condition} && c }}"
    return page.wait_for_function(script).json_value()


def assert_labels_are_whole(page):
    frame = page.locator(".map svg").bounding_box()
    boxes = page.locator(".labels text").evaluate_all(LIST_LABEL_BOXES)
    assert len(boxes) > 5
    for box in boxes:
        assert frame["x"] <= box["left"] and box["right"] <= frame["x"] + frame["width"]
        assert frame["y"] <= box["top"] + 2 and box["bottom"] - 2 <= frame["y"] + frame["height"]


def test_keys_move_the_map_and_reload_restores_it(open_page, snapshot_url):
    page = open_page(f"{snapshot_url}#noun")
    start = get_camera(page)
    for key in ("+", "+", "ArrowLeft"):
        page.keyboard.press(key)
    moved = get_camera(page, f"c.x < {start['x']}")
    assert moved["zoom"] == 1.5**2
    transform = page.locator(".map svg > g").first.get_attribute("transform")
    page.reload()
    expect(page.locator(".map svg > g").first).to_have_attribute("transform", transform)
    page.locator(".labels .noun").first.click()
    expect(page).to_have_url(re.compile("#noun/.+"))
    expect(page.locator(".labels .selected").first).to_be_visible()


def test_map_takes_pinch_and_refits_on_rotation(open_page, snapshot_url):
    page = open_page(f"{snapshot_url}#noun", viewport={"width": 360, "height": 640}, has_touch=True)
    assert_labels_are_whole(page)
    session = page.context.new_cdp_session(page)
    for event, gap in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90), ("touchEnd", 0)):
        points = [{"x": 180 + side * gap, "y": 260} for side in (-1, 1) if gap]
        session.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": points})
    assert get_camera(page, "c.zoom > 2")["zoom"] < 3.01
    page.get_by_role("button", name="Whole map").click()
    page.set_viewport_size({"width": 640, "height": 360})
    expect(page.locator(".map svg")).to_have_attribute("viewBox", re.compile("0 0 6[24]. "))
    frame, cells = (page.locator(name).first.bounding_box() for name in (".map svg", ".map g"))
    assert 0.8 * frame["height"] < cells["height"] <= frame["height"]
    assert_labels_are_whole(page)


def test_group_has_an_address_and_a_highlight_and_lists_its_nouns(open_page, snapshot_url, results):
    page = open_page(f"{snapshot_url}#noun")
    page.locator(".group > a").first.click()
    expect(page.locator(".map .outline")).to_be_attached()
    group = page.url.partition("#noun?group=")[2]
    expected = {
        row["spelling"]
        for row in results.table("nouns").to_pylist()
        if group in (str(row["group"]), *row["other_groups"].split())
    }
    texts = page.locator("article .words a").all_inner_texts()
    assert {text.rstrip("†₁₂₃₄") for text in texts} >= expected != set()


def test_print_has_the_whole_entry_and_map_without_controls(open_page, server_url):
    page = open_page(f"{server_url}#noun/気持ち")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A5", landscape=True))) > 2
    page.emulate_media(media="print")
    expect(page.locator(".map svg")).to_have_attribute("viewBox", "0 0 900 800")
    expect(page.locator("button:visible, header:visible, select:visible")).to_have_count(0)
    assert_labels_are_whole(page)
