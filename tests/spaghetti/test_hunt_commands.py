import io
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from lxml import etree

import labyrinth
from tests.commands import ROOT, saved
from tests.oracles import PUBLISHED, PUBLISHED_SHA256, pdf_text, trace

PRIZE = bytes(range(256)) * 3


def swapped(answer):
    (a, b), (c, d), *rest = (pair.split("-") for pair in answer.split())
    return " ".join("-".join(pair) for pair in [(a, d), (c, b), *rest])


def test_key_reads_standard_input_and_goes_both_ways(cli, monkeypatch):
    typed = "\r\n".join(pair.replace("-", " → ") for pair in PUBLISHED.split()[::-1])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode("utf-8-sig"))))
    found = cli("key -")
    assert (found["answer"], found["sha256"], round(found["bits"], 1)) == (
        PUBLISHED,
        PUBLISHED_SHA256,
        128.5,
    )
    assert cli(f"key --rank {found['rank']} --paths 29")["answer"] == PUBLISHED
    assert "Label 1 is repeated" in cli.refuses(f"key {write('0-1 1-2')}")


def test_the_api_ranks_text_or_pairs_and_checks_them():
    assert labyrinth.rank("0-3 1-2") == labyrinth.rank([(2, 1), (0, 3)]) == 2
    assert labyrinth.unrank("2", 2) == ((0, 3), (1, 2))
    with pytest.raises(labyrinth.LabyrinthError, match="repeated"):
        labyrinth.rank([(0, 1), (1, 2)])


def write(text, name="typed.txt"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_check_names_the_wrong_pairs(cli):
    answer = cli("generate --size 9x9 --paths 6 --seed 1 -o x.json")["answer"]
    assert cli("check x.json x.key.txt")["correct"]
    assert len(cli(f"check x.json {write(swapped(answer))}", status=1)["wrong_pairs"]) == 2
    assert "missing" in cli.refuses(f"check x.json {write(answer.rsplit(maxsplit=1)[0])}")


@pytest.mark.parametrize("locked", ["p.html", "p.lock"])
def test_a_prize_opens_only_to_the_right_answer(cli, locked, quick_locks):
    answer = cli("generate --size 9x9 --paths 6 -o x.json")["answer"]
    Path("prize.bin").write_bytes(PRIZE)
    assert "could guess" in cli(f"lock prize.bin --design x.json -o {locked}")["warnings"][0]
    cli(f"unlock {locked} --answer {write(swapped(answer))} -o out.bin", status=1)
    assert not Path("out.bin").exists()
    cli(f"unlock {locked} --answer x.key.txt -o out.bin")
    assert Path("out.bin").read_bytes() == PRIZE


@pytest.mark.parametrize("name", ["x.pdf", "x.key.txt", "x.json"])
def test_a_lock_never_takes_the_place_of_the_puzzle(cli, name):
    cli("generate --size 9x9 -o x.pdf")
    before = Path(name).read_bytes()
    assert name in cli.refuses(f"lock --text hello --design x.json -o {name}")
    assert Path(name).read_bytes() == before


def test_a_mazes_route_checks_and_unlocks(cli, quick_locks):
    route = cli("maze --size 6x6 -o m.json")["answer"]
    cli("lock --text hello --design m.json -o p.html")
    assert cli(f"check m.json {write(' '.join(route.lower()))}")["correct"]
    assert not cli(f"check m.json {write(route[:-1])}", status=1)["correct"]
    cli("unlock p.html --answer m.key.txt")
    assert Path("prize.txt").read_text() == "hello"


def test_the_real_page_opens_its_prize_and_leaks_nothing(cli, browser):
    made = cli("generate --title '</script><b>x' -o x.json")
    Path("prize.bin").write_bytes(PRIZE)
    cli("lock prize.bin --design x.json -o p.html")
    html, seed = Path("p.html").read_text(encoding="utf-8"), saved("x.json")["seed"]
    assert not any(secret in html for secret in (made["sha256"], made["answer"], seed))
    page = browser.new_page()
    page.goto(Path("p.html").resolve().as_uri())
    assert page.inner_text("h1") == "</script><b>x"
    for typed, shown in ((swapped(made["answer"]), "wrong"), (made["answer"], "right")):
        page.fill("textarea", typed)
        page.get_by_role("button", name="Check answer").click()
        page.locator(f"#verdict.{shown}").wait_for()
    with page.expect_download() as download:
        page.locator("a[download]").click()
    assert Path(download.value.path()).read_bytes() == PRIZE
    page.close()


def test_a_rendered_page_has_no_key_beside_it(cli):
    cli("generate --size 9x9 -o x.json")
    assert cli("render x.json -o site/index.html")["files"] == ["site/index.html"]


@pytest.mark.parametrize("message", ["Open sesame", "R2 D2", "</script><b>", "Привет мир"])
def test_the_printed_labels_spell_the_message(cli, message):
    cli(f"generate --message '{message}' --seed 1 -o x.svg")
    layer = etree.parse("x.svg").xpath("//*[@*='2 labels']")[0]
    shown = [text.text for text in layer]
    pairs = [tuple(map(int, pair.split("-"))) for pair in trace(saved("x.json"))[0].split()]
    reached = {shown[a]: shown[b] for pair in pairs for a, b in (pair, pair[::-1])}
    letters, prefix = "".join(filter(str.isalnum, message.upper())), "#" * ("2" in message)
    assert "".join(reached[f"{prefix}{n + 1}"] for n in range(len(letters))) == letters
    assert cli(f"check x.json {write(message.lower())}")["correct"]
    assert cli("check x.json x.key.txt")["correct"]


def test_the_letters_positions_give_nothing_away():
    places = Counter()
    for seed in range(120):
        design = labyrinth.generate("10x10", paths=8, message="AB", seed=seed, effort=0.1)
        places.update(labyrinth.solve(design).partner[list(design.body.message.starts)].tolist())
    assert len(places) == 16
    assert max(places.values()) <= 30


def test_a_bookmark_resumes_anywhere_on_a_path(cli):
    cli("generate --size 9x9 --paths 4 --seed 2 -o x.json")
    solution = labyrinth.solve("x.json")
    start, end = solution.pairs[1]
    path = solution.path(start).tolist()
    headings = {(-1, 0): "N", (1, 0): "S", (0, 1): "E", (0, -1): "W"}
    inner = [n for n in range(len(path) - 1) if 0 < min(path[n]) <= max(path[n]) < 8]
    for n in inner[::3]:
        (row, col), (next_row, next_col) = path[n : n + 2]
        found = cli(
            f"solve x.json --bookmark {row},{col},{headings[next_row - row, next_col - col]}"
        )
        assert (found["comes_from"], found["ends_at"], found["tiles_to_go"]) == (
            start,
            end,
            len(path) - n - 1,
        )
    assert inner
    assert "no tile at 9,0" in cli.refuses("solve x.json --bookmark 9,0,N")


def test_a_hint_shows_one_pair_and_no_more(cli):
    made = cli("generate --size 9x9 --paths 4 --seed 2 -o x.json")
    end = cli("solve x.json --path 0 -o hint.pdf")["ends_at"]
    text = pdf_text("hint.pdf")
    assert f"0–{end}" in text
    assert text.count("–") == 1
    assert made["sha256"] not in text


def test_a_bookmark_on_a_u_turn_gets_its_hint(cli):
    cli(f"generate --mask {ROOT}/tests/samples/heart.png --size 17x16 --paths 2 -o x.json --seed 1")
    design, tried = labyrinth.load("x.json"), 0
    line, (_, partner) = design.solve().line(0), design.solve().pairs[0]
    for walk, end in ((line, partner), (line[::-1], 0)):
        for (x, y), onward in pairwise(walk[9:-9].round(6)):  # past a curved stub
            row, col = int(y // 1), int(x // 1)
            sides = {(0.5, 0): "N", (1, 0.5): "E", (0.5, 1): "S", (0, 0.5): "W"}
            heading = sides.get((onward[0] - col, onward[1] - row))
            if heading and 0 <= row < 16 and 0 <= col < 17 and not design.tiles[row, col]:
                assert cli(f"solve x.json --bookmark {row},{col},{heading}")["ends_at"] == end
                tried += 1
    assert tried > 10


def test_a_bookmark_in_a_maze_gets_the_way_on(cli):
    route = cli("maze --size 7x7 --weave 1 --seed 1 -o m.json")["answer"]
    for done, (row, col) in enumerate(labyrinth.solve("m.json").route[:-1].tolist()):
        found = cli(f"solve m.json --bookmark {row},{col},{route[done]}")
        assert (found["next_move"], found["moves_to_go"]) == (route[done], len(route) - done)
    cli("solve m.json --bookmark 3,3,N -o hint.pdf")
    assert not {route, "SHA256"} & set(pdf_text("hint.pdf").split())
    assert "no cell at 7,0" in cli.refuses("solve m.json --bookmark 7,0,N")
