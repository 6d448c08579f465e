"""A hunt of 40 teams by 3 stages, against its locks' key derivations alone on all cores."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

from labyrinth.hunt.lock import ITERATIONS
from tests.benchmarks.timing import command, seconds

TEAMS = 40
HUNT = f"""
title = "The Library"
teams = {TEAMS}
address = "https://example.org/library/"

[[stage]]
message = "LANTERN"
prize = "Look behind the clock."
hints = ["It gives light."]

[[stage]]
kind = "maze"
difficulty = "hard"

[[stage]]
message = "ATTIC"
"""
SLOTS = 2 + 1 + 1 + 2  # A message opens by its word or its pairs, and a hint has a lock too.


def derive(number):
    PBKDF2HMAC(SHA256(), 32, bytes(16), ITERATIONS).derive(str(number).encode())


def measure():
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        (path := Path(folder, "hunt.toml")).write_text(HUNT)
        taken = command(f"hunt '{path}' -o out", 3)[0]
        alone = seconds(lambda: list(pool.map(derive, range(TEAMS * SLOTS))))
    yield "A hunt of 40 teams by 3 stages (s), against deriving its keys", taken, alone, 1.3
