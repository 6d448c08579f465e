"""A seeded xoroshiro128** stream, so that a seed gives the same puzzle under any numpy."""

import hashlib

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel


def new_state(seed: str, purpose: str) -> Array:
    """The state of an independent stream for each purpose."""
    digest = hashlib.sha256(f"{purpose}\n{seed}".encode()).digest()
    return np.frombuffer(digest[:16], "<u8").astype(np.uint64)


@inline
def bits(state: Array) -> np.uint64:
    first: np.uint64 = state[0]
    mixed = state[1] ^ first
    state[0] = (first << np.uint64(24) | first >> np.uint64(40)) ^ mixed ^ mixed << np.uint64(16)
    state[1] = mixed << np.uint64(37) | mixed >> np.uint64(27)
    scaled = first * np.uint64(5)
    return (scaled << np.uint64(7) | scaled >> np.uint64(57)) * np.uint64(9)


@inline
def below(state: Array, bound: int) -> int:
    """A whole number from 0 up to, but not including, a bound under 2**31."""
    # int() would keep the unsigned type, which numba turns into a float beside a signed one.
    return np.int64((bits(state) >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32))  # type: ignore[return-value]


@inline
def uniform(state: Array) -> float:
    return float(np.int64(bits(state) >> np.uint64(11))) * 2.0**-53


@kernel
def _fill(state: Array, values: Array) -> None:
    for index in range(len(values)):
        values[index] = uniform(state)


def uniforms(state: Array, count: int) -> Array:
    values = np.empty(count)
    _fill(state, values)
    return values


def permutation(state: Array, count: int) -> Array:
    return np.argsort(uniforms(state, count), kind="stable")
