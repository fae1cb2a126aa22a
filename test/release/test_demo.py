"""hack/demo, with the sanitized binary."""

import os
import subprocess
from pathlib import Path

from harness.paths import CORACLE, ROOT


def test_the_demo_runs_to_its_end_and_cleans_up():
    result = subprocess.run(
        [ROOT / "hack/demo"],
        env=os.environ | {"CORACLE_RELEASE": str(CORACLE)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert "created Deployment" in result.stdout
    (kubeconfig,) = (word for word in result.stdout.split() if word.startswith("KUBECONFIG="))
    assert not Path(kubeconfig.removeprefix("KUBECONFIG=")).parent.exists()
