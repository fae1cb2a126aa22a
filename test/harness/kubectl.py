"""kubectl, tied to one kubeconfig."""

import subprocess
from pathlib import Path

from harness.paths import asset


class Kubectl:
    def __init__(self, kubeconfig: Path, cache: Path | None = None) -> None:
        cache = cache or kubeconfig.parent / "kubectl-cache"
        self._argv = [asset("kubectl"), f"--kubeconfig={kubeconfig}", f"--cache-dir={cache}"]

    def __call__(self, *args: str | Path, stdin: str = "") -> str:
        """Returns what kubectl printed. If it fails, raises AssertionError with its message."""
        result = self.run(*args, stdin=stdin)
        assert result.returncode == 0, f"kubectl {' '.join(map(str, args))}: {result.stderr}"
        return result.stdout

    def run(self, *args: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self._argv, *args], input=stdin, capture_output=True, text=True, timeout=120
        )
