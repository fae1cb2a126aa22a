"""helm, kept away from the user's own cluster and settings."""

import os
import subprocess
import tempfile
from pathlib import Path

HELM = os.environ.get("HELM", "")  # hack/lib.sh sets it, if it can get helm


def run_helm(
    *args: str | Path, stdin: str = "", kubeconfig: Path | None = None
) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "KUBECONFIG": str(kubeconfig or os.devnull)}
        return subprocess.run(
            [HELM, *args], input=stdin, env=env, capture_output=True, text=True, timeout=120
        )


def helm(*args: str | Path, stdin: str = "", kubeconfig: Path | None = None) -> str:
    """Returns what helm printed. If it fails, raises AssertionError with its message."""
    result = run_helm(*args, stdin=stdin, kubeconfig=kubeconfig)
    assert result.returncode == 0, f"helm {args[0]}: {result.stdout}{result.stderr}"
    return result.stdout
