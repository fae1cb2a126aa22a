"""hack/kind, with a stand-in for kind whose every cluster is our local one."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness import kinds
from harness.paths import ROOT

pytestmark = pytest.mark.xdist_group("installed")

STAND_IN = """#!/bin/sh
echo "$*" >>"$CALLS"
[ "$1" != "$FAILING" ] || exit 1
for arg; do
    case $1:$arg in create:--kubeconfig=*) cp "$LOCAL_KUBECONFIG" "${arg#*=}" ;; esac
done
"""


@pytest.fixture
def hack_kind(cluster, image, tmp_path):
    """A function that runs hack/kind. It returns the result, and the arguments of each `kind`."""
    (tmp_path / "kind").write_text(STAND_IN)
    (tmp_path / "kind").chmod(0o755)
    (tmp_path / "ambient").write_text("whoever reads this: [fails")

    def run(*args, failing=""):
        env = os.environ | {
            "PATH": f"{tmp_path}:{os.environ['PATH']}",
            "TMPDIR": str(image.folder),
            "KUBECONFIG": str(tmp_path / "ambient"),
            "LOCAL_KUBECONFIG": str(cluster.kubeconfig),
            "CALLS": str(tmp_path / "calls"),
            "FAILING": failing,
        }
        # The inner pytest must leave the outer one's cache alone.
        argv = [ROOT / "hack/kind", "--image", image.archive, *args, "-p", "no:cacheprovider"]
        result = subprocess.run(argv, env=env, capture_output=True, text=True, timeout=600)
        print(result.stdout, result.stderr)
        return result, [line.split() for line in (tmp_path / "calls").read_text().splitlines()]

    return run


def flag(call, name):
    (value,) = (arg.removeprefix(f"--{name}=") for arg in call if arg.startswith(f"--{name}="))
    return value


def names(api, kind):
    return {each["metadata"]["name"] for each in api.list(kind)}


def test_it_tests_the_installed_operator_and_leaves_nothing(hack_kind, api, image):
    before = names(api, kinds.NAMESPACE)

    result, (create, load, delete) = hack_kind()

    assert result.returncode == 0
    assert re.search(r"= 6 passed, \d+ deselected in ", result.stdout)
    assert names(api, kinds.NAMESPACE) <= before
    assert names(api, kinds.MANAGED_CLUSTER) == set()

    assert load[:2] + load[-1:] == ["load", "image-archive", str(image.archive)]
    assert delete[:2] == ["delete", "cluster"]
    assert flag(create, "name") == flag(load, "name") == flag(delete, "name")
    assert flag(create, "kubeconfig") == flag(delete, "kubeconfig")
    assert not Path(flag(create, "kubeconfig")).parent.exists()


def test_a_failure_is_explained_and_the_cluster_deleted(hack_kind):
    result, calls = hack_kind(failing="load")

    assert result.returncode == 1
    assert "coracle-" in result.stderr.partition("What the cluster holds")[2]
    assert [call[0] for call in calls] == ["create", "load", "delete"]


def test_a_kept_cluster_stays_and_the_tests_decide_the_status(hack_kind):
    result, calls = hack_kind("--keep", "-k", "no_such_test")

    assert result.returncode == pytest.ExitCode.NO_TESTS_COLLECTED
    assert [call[0] for call in calls] == ["create", "load"]
    assert flag(calls[0], "kubeconfig") in result.stderr
    assert Path(flag(calls[0], "kubeconfig")).exists()
