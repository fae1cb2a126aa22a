"""docs/guides/connect-clusters.md"""

import signal
from contextlib import ExitStack

import pytest

from harness import kinds, rbac
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.guide import Reader
from harness.helm import HELM
from harness.join import AGENT_NAMESPACE, documents, start_hub_controllers
from harness.joined import LOOPBACK_WARNING, assert_delivers, start_installed_agent
from harness.paths import ROOT

PAGE = "docs/guides/connect-clusters.md"
APPLIED_WORK_CRD = "appliedmanifestworks.work.open-cluster-management.io"


def installed_daemon(hub, folder):
    """The Deployment of manifests/install as a process, with its account's rights."""
    roles = documents((ROOT / "manifests/install/rbac.yaml").read_text())
    rbac.wait_for_effect(hub, "system:serviceaccount:coracle-system:coracle", roles)
    token = hub.kubectl("-n", "coracle-system", "create", "token", "coracle").strip()
    return Daemon(hub.write_kubeconfig(token), folder / "hub.log")


def remove_agent(east):
    """The page's ways to run an agent are alternatives, so each starts from a bare cluster."""
    east.kubectl("delete", "namespace", AGENT_NAMESPACE)
    east.kubectl("delete", "crd", APPLIED_WORK_CRD)
    roles = ("clusterroles,clusterrolebindings", "coracle-agent")
    east.kubectl("delete", *roles, "--ignore-not-found")


def test_the_guide(tmp_path):
    with Cluster() as hub, Cluster() as east, ExitStack() as cleanup:
        start_hub_controllers(hub)
        east.start_workload_controllers()
        # The current context is not the hub's until the page says so.
        contexts = {"east": east, "hub": hub}
        reader = cleanup.enter_context(Reader(PAGE, tmp_path, contexts, LOOPBACK_WARNING))

        reader.read(until="Join a cluster")
        cleanup.enter_context(installed_daemon(hub, tmp_path))
        reader.read(until="coracle get clusters")
        agent = start_installed_agent(cleanup, east, tmp_path)
        reader.read(until="As a plain process")
        agent.stop()
        remove_agent(east)

        reader.read(until="With Helm")
        assert_delivers(hub, east, "default")
        assert reader.running[0].end(signal.SIGTERM) == 0
        remove_agent(east)

        if not HELM:
            pytest.skip("there is no helm, so the last section is not checked")
        reader.read()
        with start_installed_agent(cleanup, east, tmp_path):
            assert_delivers(hub, east, "default")
        reader.run(f"helm uninstall coracle-agent --kube-context east -n {AGENT_NAMESPACE}")
        assert east.api.find(kinds.CRD, "", APPLIED_WORK_CRD)
