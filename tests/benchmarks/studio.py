"""The studio: from a change to its picture in a browser, and memory over many previews."""

import shutil
import statistics
import tempfile

import psutil
from playwright.sync_api import sync_playwright

from tests.benchmarks.timing import command, seconds
from tests.studio.driving import shown, start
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
            page.set_default_timeout(120_000)
            page.goto(studio.address)
            page.wait_for_selector("[data-start=hunt] img")
            sheet, wall = _change(page, "sheet"), _change(page, "wall", width="6m")
            flowing = _change(page, "sheet", flow=True)
        what = "Studio: a change to the picture of {} (s), against `generate`"
        yield what.format("a sheet"), sheet, command("generate")[0], 0.25
        yield what.format("a 6 m wall"), wall, command(_WALL)[0], 0.5
        yield "Studio: a flowing sheet's first picture (s), against a tiled one", flowing, sheet, 1
        before = _megabytes(studio)
        for n in range(500):
            asked = order(seed=str(n), title=f"Puzzle {n}")
            assert studio.job("preview", order=asked, solution=n % 2)["pictures"]
        yield "Studio: growth over 500 previews (MB)", _megabytes(studio) - before, 50, 1


def _change(page, name, **values):
    start(page, name, **values)
    times = []
    for _ in range(9):
        times.append(seconds(lambda: page.evaluate(_CHANGE)))
        shown(page)
    return statistics.median(times)


def _megabytes(studio):
    processes = psutil.Process(studio.process.pid), *studio.workers
    return sum(process.memory_info().rss for process in processes) / 1e6
