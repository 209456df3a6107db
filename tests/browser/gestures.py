"""What a voter does with the ballot."""

from playwright.sync_api import expect

from tests.browser.conftest import FIREFOX

_IS_BEHIND = """(label) => [...document.querySelectorAll("button")].some((each) =>
  (each.ariaLabel ?? each.innerText) === label &&
  each.compareDocumentPosition(document.activeElement) === Node.DOCUMENT_POSITION_FOLLOWING)"""


def button(page, name):
    return page.get_by_role("button", name=name)


def press(page, name, how="click"):
    """Press a button, and pause as a person would: a second tap at once is a double tap."""
    getattr(button(page, name), how)(force=True)
    page.wait_for_timeout(400)


def ranking(page):
    """The ranking on screen, such as "1 Ash, 2 Birch, 2 Cedar"."""
    places = page.locator(".ranked .place").all_inner_texts()
    names = page.locator(".ranked .name").all_inner_texts()
    return ", ".join(f"{place} {name}" for place, name in zip(places, names, strict=True))


def row(page, name):
    return page.locator(".row", has_text=name)


def _path(page, name, target, height):
    grip, box = row(page, name).locator(".grip").bounding_box(), target.bounding_box()
    start = grip["y"] + grip["height"] / 2
    end = box["y"] + height * box["height"]
    return [{"x": grip["x"] + 10, "y": start + (end - start) * i / 8} for i in range(9)]


def drag_by_finger(page, name, target, height=0.5):
    """Real touch events. `height` is how far down the target the finger lifts."""
    if FIREFOX:  # Its driver sends no touches.
        return drag_by_mouse(page, name, target, height)
    touch = page.context.new_cdp_session(page)
    for i, point in enumerate(_path(page, name, target, height)):
        kind = "touchMove" if i else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drag_by_mouse(page, name, target, height=0.5):
    first, *rest = _path(page, name, target, height)
    page.mouse.move(**first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(**point)
    page.mouse.up()


def tab_to(page, label):
    """Goes the direct way: past its last control, a page in Firefox loses the focus."""
    key = "Shift+Tab" if page.evaluate(_IS_BEHIND, label) else "Tab"
    for _ in range(60):
        if (
            page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText")
            == label
        ):
            return
        page.keyboard.press(key)
    raise AssertionError(f"The keyboard cannot reach {label}.")


def send(page):
    button(page, "Review my ballot").click()
    button(page, "Send my ballot").click()
    expect(page.get_by_role("heading", name="Your ballot is in")).to_be_visible()
