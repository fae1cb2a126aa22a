"""Child processes that log to a file and never outlive us."""

import signal
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path


def free_port() -> int:
    """A loopback port that nothing listens on now."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Process:
    """A running program whose stdout and stderr go to `log_path`."""

    def __init__(
        self, argv: Sequence[str | Path], log_path: Path, env: Mapping[str, str] | None = None
    ) -> None:
        self.name = Path(argv[0]).name
        self.log_path = log_path
        with log_path.open("ab") as log:
            # Its own session keeps a terminal's Ctrl-C from it, so that we choose the order of
            # shutdown. The death signal covers the case that we are killed first.
            self._child = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *argv],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=env,
                start_new_session=True,
            )
        self.pid = self._child.pid

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def output(self) -> str:
        return self.log_path.read_text(errors="replace")

    def require_running(self) -> None:
        """Raises an error that no polling loop retries if the program has exited."""
        if not self.running:
            status = self._child.returncode
            raise RuntimeError(f"{self.name} exited with {status}:\n{self.output()[-4000:]}")

    def memory_mib(self, field: str = "VmRSS") -> float:
        """Resident memory now, or at its peak with `field="VmHWM"`."""
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return int(dict(line.split(":", 1) for line in lines)[field].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        """User and system time so far, of all its threads."""
        # The clock that clock_getcpuclockid() names. /proc counts only hundredths of a second.
        return time.clock_gettime(~self.pid << 3 | 2)

    def end(self, how: signal.Signals = signal.SIGKILL, timeout_s: float = 30) -> int:
        """Sends `how` and returns the exit status. Kills the program after `timeout_s`."""
        self._child.send_signal(how)
        try:
            return self._child.wait(timeout_s)
        except subprocess.TimeoutExpired:
            self._child.kill()
            return self._child.wait()
