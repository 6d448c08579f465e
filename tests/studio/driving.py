"""The studio's page, driven as its users drive it."""

import io
from base64 import b64decode, b64encode
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from tests.commands import ROOT

HEART = ROOT / "tests/samples/heart.png"
LAPTOP = {"viewport": {"width": 1280, "height": 800}}

_DROP = """(target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of files) {
        const bytes = data.at ? Uint8Array.from(atob(data), (it) => it.charCodeAt(0)) : data;
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    }
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
_BEGIN = """async ([start, parts]) => {
    const { orderFor, settings } = await import(new URL("settings.js", document.baseURI));
    settings.begin({ ...orderFor(start, "4c1d9b7e02f6a8355e90c7d1b3a46f28"), ...parts });
}"""
_AS_PNG = """async (url) => {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 800, height: 800 });
    const paint = Object.assign(canvas.getContext("2d"), { fillStyle: "white" });
    paint.fillRect(0, 0, 800, 800);
    paint.drawImage(image, 0, 0, 800, 800 * image.height / image.width);
    return [canvas.toDataURL(), image.height / image.width];
}"""


@contextmanager
def visit(browser, address, **device):
    """Any script error, or any request to another place, fails the test."""
    troubles, own = [], ("data:", "blob:", address.partition("?")[0])
    with browser.new_context(reduced_motion="reduce", **device or LAPTOP) as context:
        context.set_default_timeout(40_000)  # The first picture may wait for the compiler.
        context.on("weberror", lambda it: troubles.append(it.error))
        context.on("request", lambda sent: sent.url.startswith(own) or troubles.append(sent.url))
        page = context.new_page()
        page.goto(address)
        page.wait_for_selector("[data-start], #first .control")
        yield page
    assert not troubles


def shown(page):
    """The ID, once the picture is that of the settings."""
    page.wait_for_selector("#editor:not([hidden]) #board[aria-busy=false]")
    assert page.is_hidden("#status"), page.text_content("#status-text")
    return page.text_content("#identity")


def refused(page):
    return page.text_content("#status[data-state=wrong] #status-text")


def begin(page, name, **values):
    """New work that already has these values, which spares a test the pictures on the way."""
    own = {key: values.pop(key) for key in ("kind", "preset") if key in values}
    page.evaluate(_BEGIN, [name, own | {"values": values}])
    page.wait_for_selector("#first .control")


def start(page, name, **values):
    begin(page, name, **values)
    return shown(page)


def afresh(page):
    """The first screen, with no work. A new profile would cost more than most tests do."""
    page.evaluate("localStorage.clear(); location.hash = 'none'")
    page.wait_for_selector("#starts:not([hidden])")
    page.evaluate("location.hash = ''")


def control(page, name):
    """Its input, found by a search if it is under More."""
    found = page.locator(f"#option-{name}")
    if not found.is_visible():
        if page.get_attribute("#rest", "open") is None:
            page.click("#rest > summary")
        page.fill("#search", name.replace("_", " "))
    return found


def put(page, **values):
    for name, value in values.items():
        found = control(page, name)
        if isinstance(value, bool):
            found.set_checked(value)
        elif (tag := found.evaluate("it => it.localName")) == "select":
            found.select_option(value)
        elif tag == "input":
            found.fill(value)
        else:
            found.locator(f"[value={value}]").check()


def in_force(page, name):
    """What a text box says applies: its own text, or else its grey text."""
    return control(page, name).evaluate("it => it.value || it.placeholder")


def pictures(page):
    return page.eval_on_selector_all("#sheets image", "all => all.map(it => it.href.baseVal)")


def pixels(page):
    """The first picture, which must lie on its side, in greys."""
    url, aspect = page.evaluate(_AS_PNG, pictures(page)[0])
    image = Image.open(io.BytesIO(b64decode(url.partition(",")[2]))).convert("L")
    return np.asarray(image)[: round(800 * aspect)]


def command(page):
    if page.get_attribute("#recipe", "open") is None:
        page.click("#recipe summary")
    page.wait_for_selector("#recipe[aria-busy=false]")
    return page.text_content("#command").removeprefix("labyrinth ")


def download(page, *endings):
    """Saves the files whose names end so in the working folder."""
    page.click("#download")
    page.wait_for_selector("#made:not([hidden]), #download-fault:not(:empty)")
    assert not page.text_content("#download-fault")
    saved = [fetched(page, page.locator(f"#made a[download$='{it}']").first) for it in endings]
    page.keyboard.press("Escape")
    return saved


def fetched(page, link):
    with page.expect_download() as event:
        link.click()
    event.value.save_as(path := Path(event.value.suggested_filename).absolute())
    return path


def drop(page, *files, on="body"):
    """Each is a path, or a name with its bytes or with a number of zeros."""
    named = [(it.name, it.read_bytes()) if isinstance(it, Path) else it for it in files]
    sent = [(name, it if isinstance(it, int) else b64encode(it).decode()) for name, it in named]
    page.eval_on_selector(on, _DROP, sent)


@contextmanager
def changing(page):
    """Waits until what is done within has changed some work, or begun another."""
    before = page.evaluate("JSON.stringify(localStorage)")
    yield
    page.wait_for_function("it => JSON.stringify(localStorage) !== it", arg=before)


def use(page, *files, as_=None):
    with changing(page):
        drop(page, *files)
        if as_:
            page.click(f"#asking [data-use={as_}]")
    return shown(page)


def fault(page, name):
    return page.text_content(f"[data-option={name}] .fault")


def rows(page, name):
    return page.eval_on_selector_all(
        f"[data-option={name}] input", "all => all.map(it => it.value)"
    )


def box_of(page, selector):
    """In one step, as a new picture may replace the element at any moment."""
    # The view is fitted to its new room in the frame after a picture arrives.
    page.evaluate("new Promise((it) => requestAnimationFrame(() => requestAnimationFrame(it)))")
    script = "it => document.querySelector(it).getBoundingClientRect().toJSON()"
    return page.evaluate(script, selector)


def on_sheet(page, x, y):
    """Where these shares of the sheet's width and height lie on the screen."""
    box = box_of(page, "#sheets image")
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def click_the_top_edge(page):
    """A quarter of the way along a field whose top is straight."""
    box = box_of(page, "#site .edge")
    page.mouse.click(box["x"] + box["width"] / 4, box["y"] + 2)
    return shown(page)
