"""The coracle binary: as a daemon, and as a command that runs to its end."""

import json
import os
import re
import signal
import subprocess
from collections.abc import Mapping
from pathlib import Path

from harness.kinds import Object
from harness.paths import CORACLE
from harness.process import Process
from harness.wait import TIMEOUT_S, eventually

_SANITIZER_REPORT = re.compile(r"(Address|Leak|UndefinedBehavior)Sanitizer|: runtime error: ")
_LISTENING_FLAGS = (
    "--health-probe-bind-address",
    "--metrics-bind-address",
    "--webhook-",
    "--workload-admission",
    "--tls-",
)


def environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """Nothing is inherited that could lead to the user's own cluster or through a proxy."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": "/nonexistent",
        "ASAN_OPTIONS": "detect_leaks=1:detect_stack_use_after_return=1",
        "UBSAN_OPTIONS": "print_stacktrace=1:halt_on_error=1",
        **(extra or {}),
    }


def process_args(pod: Object) -> list[str]:
    """The arguments in a pod's spec, for a process. That has no address of its own to listen on."""
    args = pod["containers"][0].get("args", [])
    return [each for each in args if not each.startswith(_LISTENING_FLAGS)]


def coracle(
    *args: str | Path, stdin: str = "", env: Mapping[str, str] | None = None, binary: Path = CORACLE
) -> subprocess.CompletedProcess[str]:
    """Runs one command. Any exit status is returned; a crash or a sanitizer report fails."""
    result = subprocess.run(
        [binary, *args],
        input=stdin,
        capture_output=True,
        text=True,
        env=environment(env),
        timeout=TIMEOUT_S,
    )
    assert not _SANITIZER_REPORT.search(result.stderr), result.stderr
    assert result.returncode >= 0, f"killed by signal {-result.returncode}:\n{result.stderr}"
    return result


def output_of(*args: str | Path, binary: Path = CORACLE) -> str:
    """What a command prints. It must succeed."""
    result = coracle(*args, binary=binary)
    assert result.returncode == 0, result.stderr
    return result.stdout


class Daemon(Process):
    """`coracle run`, logging JSON unless `log_format` says otherwise. A `with` block stops it."""

    COMMAND = "run"

    def __init__(
        self,
        kubeconfig: Path | None,
        log_path: Path,
        *flags: str,
        log_format: str = "json",
        binary: Path = CORACLE,
        env: Mapping[str, str] | None = None,
    ) -> None:
        source = [f"--kubeconfig={kubeconfig}"] if kubeconfig else []
        options = [*source, f"--log-format={log_format}", *flags]
        super().__init__([binary, self.COMMAND, *options], log_path, environment(env))
        self._stopped = False

    def __enter__(self) -> "Daemon":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def logs(self, msg: str = "", **fields: str) -> list[dict[str, str]]:
        """The JSON log lines so far that have this message (any, if empty) and these fields."""
        want = fields | ({"msg": msg} if msg else {})
        whole_lines = self.output().split("\n")[:-1]
        entries = [json.loads(line) for line in whole_lines if line.startswith("{")]
        return [entry for entry in entries if want.items() <= entry.items()]

    def wait_for_log(self, msg: str = "", **fields: str) -> dict[str, str]:
        def first() -> dict[str, str] | None:
            self.require_running()
            return next(iter(self.logs(msg, **fields)), None)

        return eventually(first, f"the log line {msg!r} {fields}")

    def wait_until_started(self, controller: str) -> "Daemon":
        """Waits until that controller's caches have synced."""
        self.wait_for_log("controller started", controller=controller)
        return self

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        """Fails unless the daemon was still running, exits 0 and has no sanitizer report."""
        if self._stopped:
            return
        self._stopped = True
        self.require_running()
        self._check_end(self.end(how), -how if how == signal.SIGKILL else 0)

    def wait_for_exit(self, status: int) -> None:
        """Fails unless the daemon ends by itself, with that status and no sanitizer report."""
        eventually(lambda: not self.running, "the daemon to exit")
        self._stopped = True
        self._check_end(self.end(), status)

    def _check_end(self, status: int, expected: int) -> None:
        output = self.output()
        assert not _SANITIZER_REPORT.search(output), output[-8000:]
        assert status == expected, f"exit {status}:\n{output[-4000:]}"
