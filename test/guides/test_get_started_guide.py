"""docs/get-started.md, in the clusters that hack/demo --empty gives."""

import os
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

from harness.guide import Reader
from harness.paths import CORACLE, ROOT
from harness.wait import eventually, eventually_equal, eventually_passes

PAGE = "docs/get-started.md"
START_TIMEOUT_S = 300


@contextmanager
def started(reader):
    """Takes the page's first step. Gives the demo, and ends it as Ctrl-C would."""
    shutil.copytree(ROOT / "hack", reader.folder / "hack")
    shutil.copytree(ROOT / "test/harness", reader.folder / "test/harness")
    reader.read(until="source out/demo.env")
    (demo,) = reader.running

    def has_handed_over():
        demo.require_running()
        return demo.output().partition("The clusters are yours")[2].count("\n") == 2

    try:
        eventually(has_handed_over, "the clusters", START_TIMEOUT_S)
        yield demo
    finally:
        demo.end(signal.SIGINT)


def test_the_guide(tmp_path):
    env = {name: os.environ.get(name, "") for name in ("PATH", "KUBEBUILDER_ASSETS")}
    env["CORACLE_RELEASE"] = str(CORACLE)

    with Reader(PAGE, tmp_path, {}, env=env) as reader, started(reader) as demo:
        assert "\n".join(demo.output().splitlines()[-2:]) in (ROOT / PAGE).read_text()

        reader.read(until="Install Coracle")
        for context in ("hub", "east"):
            assert reader.run(f"kubectl --context {context} get crds,deployments -A -o name") == ""
        kubeconfig = Path(reader.run('echo "$KUBECONFIG"').strip())
        programs = reader.run("command -v coracle; command -v kubectl").split()
        assert {Path(each).parents[1] for each in programs} == {kubeconfig.parent}

        reader.read(until="Run an app in every shop")
        wait_for_crds(reader)
        reader.read(until="Catch a mistake before you apply it")
        assert "hub: started coracle-system/coracle as a process. Its log is /" in demo.output()
        pods = set(reader.run("kubectl get pods -o name").split())
        assert len(pods) == 6

        reader.read(until="Clean up")
        eventually_equal(lambda: set(reader.run("kubectl get pods -o name").split()), pods)

        reader.read(until="rm shops.yaml")
        eventually_equal(lambda: reader.run("kubectl get nodepools,deployments -o name"), "")

        join_east(reader, demo)

        assert demo.end(signal.SIGINT) == 0
        assert not kubeconfig.parent.exists() and not (tmp_path / "out/demo.env").exists()
        reader.read()


def wait_for_crds(reader):
    """A person takes longer to type the next command."""
    eventually_passes(lambda: reader.run("kubectl wait crds --all --for=condition=Established"))


def join_east(reader, demo):
    """The page's last words: the agent's Deployment runs as a process too."""

    def count(action):
        return demo.output().count(f"east: {action} coracle-agent/coracle-agent")

    def renewal():
        return reader.run("kubectl -n east get leases -o jsonpath={..renewTime}")

    reader.run("kubectl apply -k manifests/crds/hub")
    wait_for_crds(reader)
    reader.run("coracle join east | kubectl --context east apply -f -")
    first = eventually(renewal, "the agent to renew its Lease")

    reader.run("coracle join east --rotate | kubectl --context east apply -f -")
    eventually_equal(lambda: (count("started"), count("stopped")), (2, 1))
    eventually(lambda: renewal() != first, "the new agent to renew it")

    reader.run("kubectl --context east -n coracle-agent delete deployment coracle-agent")
    eventually_equal(lambda: (count("started"), count("stopped")), (2, 2))
