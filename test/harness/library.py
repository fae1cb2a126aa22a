"""The library under test, installed where a reader's CMake finds it."""

from pathlib import Path

from harness.consumer import run
from harness.paths import LAMPS

_BUILD = LAMPS.parents[2]  # the examples are in its test/tools


def install_library(prefix: Path) -> dict[str, str]:
    """Returns the environment in which CMake builds a program on it."""
    for component in ("library", "development"):
        run("cmake", "--install", _BUILD, "--component", component, "--prefix", prefix)
    env = {"CMAKE_PREFIX_PATH": str(prefix), "CMAKE_GENERATOR": "Ninja"}
    # A sanitized library loads only into a program that is sanitized too.
    if "CORACLE_SANITIZE:BOOL=ON" in (_BUILD / "CMakeCache.txt").read_text():
        env["CFLAGS"] = "-fsanitize=address,undefined"
    return env
