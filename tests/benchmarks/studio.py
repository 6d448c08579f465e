"""The studio: from a change to its picture in a browser, and memory over many previews."""

import shutil
import tempfile

import psutil
from playwright.sync_api import sync_playwright

from tests.benchmarks.timing import command, median_seconds
from tests.studio.running import order, running

# Press "Another", and wait until the new picture has been painted.
_CHANGE = """() => new Promise((resolve) => {
    const painted = () => requestAnimationFrame(() => requestAnimationFrame(resolve));
    const watcher = new MutationObserver(() => { watcher.disconnect(); painted(); });
    watcher.observe(document.getElementById("sheets"), { childList: true });
    document.getElementById("another").click();
})"""
_WALL = "generate --preset mural --width 6m --height 2.4m --opening 2.6m 0m 0.9m 2m"


def measure():
    with tempfile.TemporaryDirectory() as folder, running(folder) as studio:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page()
            sheet, wall = (_change(page, studio, start) for start in ("sheet", "wall"))
        what = "Studio: a change to the picture of {} (s), against `generate`"
        yield what.format("a sheet"), sheet, command("generate")[0], 0.25
        yield what.format("a 6 m wall"), wall, command(_WALL)[0], 0.5
        before = _megabytes(studio)
        for n in range(500):
            asked = order(seed=str(n), title=f"Puzzle {n}")
            assert studio.job("preview", order=asked, solution=n % 2)["pictures"]
        yield "Studio: growth over 500 previews (MB)", _megabytes(studio) - before, 50, 1


def _change(page, studio, start):
    page.goto(studio.address)
    page.click("#home")
    page.click(f"[data-start={start}]")
    if start == "wall":
        page.fill("#option-width", "6m")
    page.wait_for_selector("#board[aria-busy=false]", timeout=120_000)
    return median_seconds(lambda: page.evaluate(_CHANGE), 9)


def _megabytes(studio):
    processes = psutil.Process(studio.process.pid), *studio.workers
    return sum(process.memory_info().rss for process in processes) / 1e6
