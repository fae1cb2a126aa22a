"""The scenarios in test/e2e/installed, run as they are against any other cluster."""

import os
import re
import subprocess

from harness.paths import ROOT


def test_the_installed_scenarios(cluster):
    # The inner pytest must leave the outer one's cache alone.
    argv = [ROOT / "hack/test", "cluster", cluster.kubeconfig, "-v", "-p", "no:cacheprovider"]
    # Its temporary files then go with the cluster, even if it is killed.
    env = os.environ | {"TMPDIR": str(cluster.folder)}

    result = subprocess.run(argv, env=env, capture_output=True, text=True)

    print(result.stdout, result.stderr)
    assert result.returncode == 0
    assert re.search(r"= \d+ passed, \d+ deselected in ", result.stdout)
