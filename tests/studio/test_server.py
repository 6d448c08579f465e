"""The studio's server: whom it answers, what it keeps, and how it stops."""

import socket
import zipfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from labyrinth.studio import uploads
from tests.commands import ROOT
from tests.studio.running import order, running

LONG = order(size="400x400", effort="1000", paper="a0")


def test_it_listens_on_loopback_alone(studio):
    sockets = psutil.Process(studio.process.pid).net_connections()
    assert [tuple(it.laddr) for it in sockets if it.status == "LISTEN"] == [
        ("127.0.0.1", studio.port)
    ]


def test_everything_needs_the_token(studio):
    assert "Labyrinth studio" in studio.http.get(studio.address).text
    for path in ("/", "/?token=wrong", "/?token=é", "/main.js", f"/x/main.js?token={studio.token}"):
        assert studio.http.get(studio.origin + path).status_code == 403
    for path in ("/jobs/preview", "/wrong/jobs/preview", "//jobs/preview", "/uploads?name=a.png"):
        assert studio.http.post(studio.origin + path, json={}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost:1"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(studio, headers):
    assert studio.http.get(studio.address, headers=headers).status_code == 403
    assert studio.http.post("jobs/preview", json={}, headers=headers).status_code == 403


def test_only_the_page_and_what_was_made_are_served(studio):
    studio.upload("mine.txt", b"private")
    assert "default-src 'self'" in studio.http.get("main.js").headers["content-security-policy"]
    for path in ("made/%2e%2e/uploads/mine.txt", "%2e%2e/app.py", "made/%2fetc/hostname"):
        assert studio.http.get(path).status_code == 404


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("../up.png", 1, "not a plain file name"),
        ("C:\\up.png", 1, "not a plain file name"),
        ("", 1, "not a plain file name"),
        ("big.toml", 100_001, "over the limit of 0.1 MB"),
    ],
)
def test_a_wrong_upload_is_refused(studio, name, size, cause):
    assert cause in studio.upload(name, b"x" * size).json()["error"]


@pytest.mark.parametrize(
    ("name", "content", "sort"),
    [
        ("Logo é.PNG", b"", "picture"),
        ("numpy.py", b"", "other"),
        ("field.json", b'{"type": "Polygon", "coordinates": []}', "map"),
        ("round.json", b'{"format": "labyrinth", "rings": 4}', "work"),
    ],
)
def test_an_upload_is_told_by_its_sort(studio, name, content, sort):
    assert studio.upload(name, content).json() == {"sort": sort, "name": name}


@pytest.mark.parametrize("body", [b"", b"[]", b'{"order": {"colour": 1}}'])
def test_a_request_that_the_page_never_makes_is_refused(studio, body):
    assert "does not know this request" in studio.http.post("jobs/preview", content=body).text


def test_long_work_shows_progress_and_stops_when_it_is_not_wanted(studio):
    studio.job("preview", order=order(size="6x6"))
    before = studio.workers
    with closing(studio.lines("preview", order=LONG)) as lines:
        assert 0 <= next(told for told in lines if told.get("doing") == "Annealing")["share"] < 1
    assert studio.job("preview", order=order(size="6x6"))["pictures"]
    assert studio.workers == before


def test_a_worker_that_hangs_or_dies_is_replaced(tmp_path):
    with running(tmp_path) as studio:
        with closing(studio.lines("preview", order=LONG)) as lines:
            next(told for told in lines if told.get("doing") == "Annealing")
            studio.workers[0].suspend()
        lines = studio.lines("preview", order=LONG)
        assert "panel" in next(lines)
        studio.workers[0].kill()
        assert "The work stopped" in next(told for told in lines if "error" in told)["error"]
        assert studio.job("figures", words=["cat"], is_search=False)["figures"]


def test_it_writes_only_in_its_own_folder_and_takes_that_away(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (tmp_path / "mine.toml").write_text('size = "6x6"\nmask = "heart.png"')
    (tmp_path / "heart.png").write_bytes((ROOT / "tests/samples/heart.png").read_bytes())
    before = set(tmp_path.rglob("*"))
    with running(tmp_path, "mine.toml", HOME=str(home), XDG_CACHE_HOME=str(home)) as studio:
        kept = studio.upload("mine.zip", studio.http.get("made/mine.zip").content).json()
        opened = studio.job("open", name=kept["name"])["order"]
        assert studio.job("files", order=opened | {"suffix": ".dxf"})["files"]
        (own,) = set(tmp_path.iterdir()) - before
        assert all(path.is_relative_to(own) for path in set(tmp_path.rglob("*")) - before)
        lines, workers = studio.lines("preview", order=LONG), studio.workers
        next(lines)
        studio.process.terminate()
        assert studio.process.wait(30) == 0
    assert set(tmp_path.rglob("*")) == before
    assert not any(worker.is_running() for worker in workers)


def test_a_book_named_on_the_command_line_brings_its_files(cli):
    cli("maze --size 4x4 -o mine/designs/one.json")
    Path("mine/book.toml").write_text('[[section]]\ndesigns = ["designs/one.json"]')
    uploads.bring(Path("mine/book.toml"), Path("book.zip"))
    assert zipfile.ZipFile("book.zip").namelist() == ["book.toml", "designs/one.json"]


def test_a_busy_port_is_refused(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = cli.refuses(f"studio --no-browser --port {taken.getsockname()[1]}")
    assert "is in use" in said
    assert "--port 0" in said


@pytest.mark.parametrize(
    ("name", "cause"),
    [("none.json", "Cannot read"), ("bad.json", "not a labyrinth design"), ("bad.toml", "TOML")],
)
def test_a_wrong_file_to_open_is_refused(cli, name, cause):
    for bad in ("bad.json", "bad.toml"):
        Path(bad).write_text("{}")
    assert cause in cli.refuses(f"studio {name} --no-browser --port 0")
