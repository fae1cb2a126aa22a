"""hack/demo, with the sanitized binary. The test of docs/get-started.md covers --empty."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.guide import first_block
from harness.paths import CORACLE, ROOT

pytestmark = pytest.mark.xdist_group("demo")


def demo(*args, root=ROOT):
    return subprocess.run(
        [root / "hack/demo", *args],
        env=os.environ | {"CORACLE_RELEASE": str(CORACLE)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )


@pytest.fixture(scope="module")
def story():
    result = demo()
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_story_is_short_and_checks_each_claim(story):
    assert len(story.splitlines()) <= 45
    assert "{" not in story
    assert "Pods are stand-ins" in story
    chapters = re.split(r"(?m)^\d\. ", story)[1:]
    assert [each.count("Checked: ") for each in chapters] == [1, 1, 2]


def test_the_readme_shows_lines_of_the_story(story):
    shown = first_block("README.md", "text")
    lines = [each for each in shown.splitlines() if each.strip() not in ("", "...")]
    printed = iter(story.splitlines())

    assert lines
    assert [each for each in lines if each not in printed] == []


def test_the_demo_fails_if_a_claim_is_untrue_and_still_cleans_up(tmp_path):
    for folder in ("hack", "manifests", "test/harness"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    policy = tmp_path / "manifests/examples/rollout/policy.yaml"
    policy.write_text(policy.read_text().replace("ring: canary", "tier: shop"))

    result = demo(root=tmp_path)

    assert result.returncode == 1
    assert "it is not true that only the canary" in result.stderr
    assert "Checked" not in result.stdout
    (log,) = re.findall(r"(?m)^The end of (\S+):$", result.stderr)
    assert not Path(log).parent.exists()


def test_an_unknown_argument_is_refused():
    result = demo("--emtpy")

    assert (result.returncode, result.stdout) == (2, "")
    assert "Usage: hack/demo [--empty]" in result.stderr


@pytest.mark.parametrize(
    ("fetch_status", "build_status", "status"), [(0, 0, 0), (1, 0, 1), (0, 1, 1)]
)
def test_kubernetes_is_fetched_during_the_build(tmp_path, fetch_status, build_status, status):
    """Each side waits until the other has begun, so they cannot run one after the other."""
    script = f"""
        set -euo pipefail; source {ROOT}/hack/lib.sh
        meet() {{ touch "$1"; timeout 30 bash -c "until [[ -e $2 ]]; do sleep 0.05; done"; }}
        have_control_plane() {{ false; }}
        conda_tool() {{ true; }}
        conda_install() {{ mkdir "$1"; meet fetching building; return {fetch_status}; }}
        compile() {{ meet building fetching; return {build_status}; }}
        while_fetching_control_plane compile
    """
    env = {"PATH": os.defpath, "CORACLE_CACHE": str(tmp_path)}

    result = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=env, capture_output=True)

    assert result.returncode == status, result.stderr
    assert bool(list(tmp_path.glob("kubernetes-*/complete"))) == (fetch_status == 0)
