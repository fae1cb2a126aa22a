"""docs/rollouts.md: its commands run in order, and print what it shows."""

import os
import re
import subprocess
from functools import partial
from pathlib import Path

import pytest
import yaml

from harness import kinds
from harness.daemon import environment
from harness.hybrid import MANIFEST_WORK, Agents, install_dialect, payload_of
from harness.paths import CORACLE, CRDS, EXAMPLES, ROOT, asset
from harness.rollout import wait_for_phase
from harness.wait import TIMEOUT_S, eventually_equal, eventually_passes
from harness.yurtappset import image_of

GUIDE = (ROOT / "docs/rollouts.md").read_text()
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}Z")

# A reader runs these once the rollout has got that far, so they are tried until it has.
LOOKS = ("coracle get ", "coracle describe ")


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", GUIDE)


def lines_of(text):
    """Without times, nor the lines of progress, of which a quick rollout skips some."""
    lines = TIME.sub("TIME", text).splitlines()
    return "".join(f"{line}\n" for line in lines if not line.startswith("Waiting for "))


@pytest.fixture
def shell(private_cluster, tmp_path):
    """A function that runs a command in what looks like the repository's root."""
    (tmp_path / "manifests").symlink_to(ROOT / "manifests")
    path = f"{CORACLE.parent}:{Path(asset('kubectl')).parent}:{os.defpath}"
    env = environment({"PATH": path, "HOME": tmp_path, "KUBECONFIG": private_cluster.kubeconfig})
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return lambda command: subprocess.run(
        ["sh", "-ec", command], cwd=tmp_path, env=env, timeout=TIMEOUT_S, **merged
    )


def check(shell, command, shown):
    """A line of three dots stands for any number of lines."""
    result = shell(command)

    pattern = r"(.*\n)*".join(map(re.escape, lines_of(shown).split("...\n")))
    assert re.fullmatch(pattern, lines_of(result.stdout)), f"$ {command}\n{result.stdout}"
    assert result.returncode == ("error: " in shown or command.startswith("coracle plan ")), command


def test_the_policy_is_that_of_the_example():
    (shown,) = map(yaml.safe_load, blocks("yaml"))

    assert shown == yaml.safe_load((EXAMPLES / "rollout/policy.yaml").read_text())


@pytest.mark.slow
def test_over_pools(private_cluster, start_daemon, shell):
    private_cluster.install_crds()
    private_cluster.install_crds(CRDS / "optional")
    private_cluster.start_workload_controllers()
    start_daemon(private_cluster.daemon_kubeconfig).wait_until_started("yurtappset")

    for step in re.split(r"(?m)^\$ ", "".join(blocks("console")))[1:]:
        command, _, shown = step.partition("\n")
        patience_s = TIMEOUT_S if command.startswith(LOOKS) else 0
        eventually_passes(partial(check, shell, command, shown), patience_s)


@pytest.mark.slow
def test_over_clusters(private_cluster, start_daemon, shell):
    hub, api = private_cluster, private_cluster.api
    hub.install_crds()
    install_dialect(hub, MANIFEST_WORK)
    for name in ("hybrid/clusters.yaml", "hybrid/kiosk.yaml", "rollout/policy.yaml"):
        hub.kubectl("apply", "-f", EXAMPLES / name)
    start_daemon(hub.daemon_kubeconfig)
    kiosk = kinds.HYBRID_DEPLOYABLE.new("default", "kiosk-deployment")
    image = "/spec/hybridtemplates/0/template/spec/template/spec/containers/0/image"

    def images():
        works = api.list(kinds.MANIFEST_WORK)
        payloads = [(each["metadata"]["namespace"], payload_of(each)) for each in works]
        return {name: image_of(each) for name, each in payloads if each["kind"] == "Deployment"}

    with Agents(api, MANIFEST_WORK):
        eventually_equal(images, {"east": "httpd:2.4", "west": "httpd:2.4"})
        (commands,) = blocks("sh")
        result = shell(commands)
        assert result.returncode == 0, result.stdout
        api.patch(kiosk, [{"op": "replace", "path": image, "value": "httpd:2.5"}])

        wait_for_phase(api, kiosk, "AwaitingApproval")
        assert images() == {"east": "httpd:2.4", "west": "httpd:2.5"}
        result = shell("coracle rollout approve deployable/kiosk-deployment")
        assert result.returncode == 0, result.stdout
        eventually_equal(images, {"east": "httpd:2.5", "west": "httpd:2.5"})
