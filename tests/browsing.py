"""Driving a page as its users do. Positions come from the picture, never from the page's code."""

from contextlib import contextmanager
from pathlib import Path

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
PHONE_ON_ITS_SIDE = {"width": 667, "height": 375}
NO_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied", "SecurityError"); } })"""


@contextmanager
def tabs(browser):
    """Opens files in tabs of one profile. Any script error or network request fails the test."""
    contexts, troubles = [], []

    def open_tab(path, device=None, script=""):
        if not contexts:
            contexts.append(browser.new_context(offline=True, **device or {}))
        page = contexts[0].new_page()
        page.set_default_timeout(20_000)
        page.add_init_script(script)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda sent: sent.url.startswith("http") and troubles.append(sent.url))
        page.goto(Path(path).resolve().as_uri())
        return ready(page)

    yield open_tab
    for context in contexts:
        context.close()
    assert not troubles


def ready(page):
    page.wait_for_selector("#board:not([aria-busy=true])")
    return page


def reload(page):
    """About one time in fifty, Chromium gives a file no stored items until its next load."""
    has_items = "() => { try { return localStorage.length > 0; } catch { return false; } }"
    had_items = page.evaluate(has_items)
    for _ in range(3):
        page.reload()
        if page.evaluate(has_items) or not had_items:
            break
    return ready(page)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def drag(page, points):
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point)
    page.mouse.up()


def touch(page, *moments, hold=0):
    """Each moment is where the fingers are. They rest for `hold` ms after the first."""
    session = page.context.new_cdp_session(page)
    for index, fingers in enumerate([*moments, []]):
        grows = index == 0 or len(fingers) > len(moments[index - 1])
        phase = "touchStart" if grows else "touchMove" if fingers else "touchEnd"
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": points})
        if hold and index == 0:
            page.wait_for_timeout(hold)
    session.detach()


def swipe(page, points, hold=0):
    touch(page, *([point] for point in points), hold=hold)
