"""Waiting for a state, rather than for an amount of time."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Reached only by a failure, so it is generous: a slow machine must not fail a test.
TIMEOUT_S = 60.0


def eventually(probe: Callable[[], T | None], what: str = "", timeout_s: float = TIMEOUT_S) -> T:
    """Calls `probe` until it returns something true, and returns that."""
    found: list[T] = []

    def check() -> None:
        value = probe()
        assert value, f"timed out waiting for {what or 'a true value'}; last saw {value!r}"
        found.append(value)

    eventually_passes(check, timeout_s)
    return found[0]


def eventually_equal(probe: Callable[[], T], want: T, timeout_s: float = TIMEOUT_S) -> None:
    """Calls `probe` until it returns `want`. A failure shows both values."""

    def check() -> None:
        have = probe()
        assert have == want, f"timed out\n have: {have!r}\n want: {want!r}"

    eventually_passes(check, timeout_s)


def eventually_passes(check: Callable[[], object], timeout_s: float = TIMEOUT_S) -> None:
    """Calls `check` until its assertions hold. A missing key or element means "not yet"."""
    deadline = time.monotonic() + timeout_s
    pause_s = 0.02
    while True:
        try:
            check()
            return
        except (AssertionError, LookupError):
            if time.monotonic() > deadline:
                raise
        time.sleep(pause_s)
        pause_s = min(pause_s * 1.5, 0.25)


def settled(probe: Callable[[], T], quiet_s: float = 1.0, timeout_s: float = TIMEOUT_S) -> T:
    """Returns the value of `probe` once it has stayed the same for `quiet_s`."""
    deadline = time.monotonic() + timeout_s
    before = probe()
    while True:
        time.sleep(quiet_s)
        now = probe()
        if now == before:
            return now
        assert time.monotonic() < deadline, f"still changing after {timeout_s:g} s"
        before = now
