import base64
import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from hypothesis import given
from hypothesis import strategies as st

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.answers import key_text
from labyrinth.hunt.lock import Prize, read_lock, safe_name, seal, seal_check, unseal
from tests.hunt.typed_forms import PAIRS, PATHS, PUBLISHED, PUBLISHED_SHA256, ROUTE

SAMPLES = Path(__file__).parents[1] / "samples"
SAMPLE_PRIZE = Prize("prize.txt", b"Look under the sundial.\n")
PRIZE = Prize("trésor.bin", b"\0\xff\r\n\0")


def message_lock():
    return seal(PRIZE, {"pairs": PAIRS, "word": "OPENSESAME"}, PATHS)


@pytest.mark.parametrize("name", ["lock-v1.json", "lock-v1.html"])
def test_version_1_samples_still_open(name):
    assert unseal(read_lock((SAMPLES / name).read_text()), PUBLISHED) == SAMPLE_PRIZE


def test_the_documented_steps_open_the_sample():
    lock = json.loads((SAMPLES / "lock-v1.json").read_text())
    salt, slot, prize = map(base64.b64decode, [lock["salt"], lock["slots"]["pairs"], lock["prize"]])
    header = f"labyrinth-lock 1 600000 29 pairs {lock['salt']}".encode()
    assert hashlib.sha256(header + slot + prize).digest() == base64.b64decode(lock["checksum"])
    slot_key = hashlib.pbkdf2_hmac("sha256", PUBLISHED_SHA256.encode(), salt + b"pairs", 600_000)
    key = AESGCM(slot_key).decrypt(salt[:12], slot, header)
    assert AESGCM(key).decrypt(salt[:12], prize, header) == b"prize.txt\0" + SAMPLE_PRIZE.data


@pytest.mark.parametrize("typed", ["5:2, 3:1, 4:0", "open, sesame!", key_text(PAIRS, "ID", "X")])
def test_either_answer_opens_a_message_lock(typed):
    assert unseal(read_lock(message_lock().to_json()), typed) == PRIZE


@pytest.mark.parametrize("typed", ["0-1 2-3 4-5", "open barley", "1234"])
def test_wrong_answer_gives_nothing(typed):
    assert unseal(message_lock(), typed) is None


@pytest.mark.parametrize(("typed", "cause"), [("0-4 1-3", "missing"), ("", "No pairs")])
def test_malformed_answer_is_not_called_wrong(typed, cause):
    with pytest.raises(LabyrinthError, match=cause):
        unseal(message_lock(), typed)


def test_route_opens_an_empty_prize():
    empty = Prize("empty", b"")
    assert unseal(read_lock(seal(empty, {"route": ROUTE}, None).to_json()), "→→↓↓←↑") == empty


def test_each_lock_has_its_own_salt_and_hides_the_name():
    assert message_lock().salt != message_lock().salt
    assert b".bin" not in message_lock().prize


def test_check_lock_is_reproducible_and_holds_no_prize():
    first, again, other = (seal_check({"pairs": PAIRS}, PATHS, id) for id in (b"a", b"a", b"b"))
    assert first.to_json() == again.to_json() != other.to_json()
    assert unseal(read_lock(first.to_json()), "0-1 2-3 4-5") is None
    with pytest.raises(LabyrinthError, match="right, but no prize"):
        unseal(first, PAIRS)


def test_prize_past_the_limit_is_refused():
    with pytest.raises(LabyrinthError, match="25 MB"):
        seal(Prize("big", bytes(limits.MAX_PRIZE_BYTES + 1)), {"pairs": PAIRS}, PATHS)


def test_every_truncation_is_refused():
    text = message_lock().to_json().strip()
    for end in range(len(text)):
        with pytest.raises(LabyrinthError):
            read_lock(text[:end])


def test_every_changed_character_is_refused_or_changes_nothing():
    lock = message_lock()
    text = lock.to_json()
    for place, character in enumerate(text):
        with suppress(LabyrinthError):
            assert read_lock(text[:place] + chr(ord(character) ^ 1) + text[place + 1 :]) == lock


def test_changes_under_a_fresh_checksum_still_give_no_prize():
    lock = message_lock()
    for change in {"paths": None}, {"iterations": 11}, {"slots": {"pairs": lock.slots["pairs"]}}:
        assert unseal(read_lock(replace(lock, **change).to_json()), PAIRS) is None
    for prize in lock.prize[:-1], lock.prize[:3], message_lock().prize:
        with pytest.raises(LabyrinthError, match="damaged"):
            unseal(read_lock(replace(lock, prize=prize).to_json()), PAIRS)


@pytest.mark.parametrize(
    "change",
    [{"iterations": 0}, {"paths": 10**9}, {"salt": b""}, {"slots": {}}],
)
def test_fields_out_of_bounds_are_refused(change):
    with pytest.raises(LabyrinthError, match="damaged"):
        read_lock(replace(message_lock(), **change).to_json())


def test_too_many_rounds_name_the_limit():
    with pytest.raises(LabyrinthError, match="limit of 10,000,000"):
        read_lock(replace(message_lock(), iterations=10_000_001).to_json())


def test_later_version_asks_for_an_upgrade():
    with pytest.raises(LabyrinthError, match="Upgrade"):
        read_lock('{"format": "labyrinth-lock", "version": 2}')


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["pairs", "x"]), inner),
    max_leaves=4,
)


@given(st.data(), json_values)
def test_any_value_in_any_field_is_refused_or_harmless(data, value):
    fields = json.loads(message_lock().to_json())
    fields[data.draw(st.sampled_from(sorted(fields)))] = value
    for document in fields, [fields, value]:
        with suppress(LabyrinthError):
            assert unseal(read_lock(json.dumps(document)), PAIRS) == PRIZE


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../../notes.txt", "notes.txt"),
        ("C:\\a\\b?.png", "b_.png"),
        ("..", "prize"),
        (".profile", "profile"),
        ("NUL.txt", "_NUL.txt"),
        ("a\0b\udcff\u202e", "a_b__"),
        ("é" * 300 + ".pdf", "é" * 98 + ".pdf"),
    ],
    ids=range(7),
)
def test_names_are_made_safe(name, safe):
    assert safe_name(name) == safe_name(safe) == safe
