"""Libraries from test/tools that replace a part of the system under the daemon."""

import fcntl
import subprocess
from pathlib import Path

from harness.paths import ROOT


def is_static(program: Path) -> bool:
    headers = subprocess.run(["readelf", "--segments", program], capture_output=True, check=True)
    return b"INTERP" not in headers.stdout


def preloading(name: str, folder: Path) -> dict[str, str]:
    """Builds test/tools/NAME.c in `folder`, and returns the environment that preloads it."""
    source, library = ROOT / f"test/tools/{name}.c", folder / f"{name}.so"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True)
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}


class HeldResolver:
    """Answers no look-up of a process with `env` until it is released. Then all are 127.0.0.1."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "look-ups"
        self.env = preloading("held_resolver", folder) | {"HELD_RESOLVER": str(self._path)}
        self._lock = self._path.open("w")
        fcntl.flock(self._lock, fcntl.LOCK_EX)

    def names(self) -> list[str]:
        """One for each look-up so far."""
        return self._path.read_text().splitlines()

    def release(self) -> None:
        self._lock.close()
