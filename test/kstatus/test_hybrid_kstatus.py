"""kstatus on a hybrid Deployable, its assembler and its Application, through a move."""

import pytest

from harness import kinds
from harness.cluster import Cluster
from harness.hybrid import MANIFEST_WORK, Agents, install_dialect
from harness.wait import eventually, eventually_passes
from verdict import assert_conditions, assert_verdict


@pytest.fixture(scope="module")
def hub():
    with Cluster() as cluster:
        install_dialect(cluster, MANIFEST_WORK)
        cluster.api.create(kinds.NAMESPACE.new("", "east"))
        cluster.api.create(MANIFEST_WORK.new_cluster("east"))
        yield cluster


def test_each_state_of_a_move(hub, start_daemon):
    api, namespace = hub.api, hub.create_namespace()
    api.create(kinds.CONFIG_MAP.new(namespace, "settings", data={"ink": "blue"}))
    rule = api.create(MANIFEST_WORK.new_rule(namespace, "edge", ["eats"]))
    component = {"apiVersion": "v1", "kind": "ConfigMap", "name": "settings"}
    assembler = kinds.ASSEMBLER.new(namespace, "app", spec={"hubComponents": [component]})
    assert_verdict(hub, api.create(assembler), "Progressing")

    def wait_for(health):
        def check():
            for kind in (kinds.HYBRID_DEPLOYABLE, kinds.ASSEMBLER, kinds.APPLICATION):
                (obj,) = eventually(lambda kind=kind: api.list(kind, namespace))
                assert (
                    obj.get("status", {}).get("observedGeneration")
                    == (obj["metadata"]["generation"])
                )
                assert_verdict(hub, obj, health)
                assert_conditions(obj)

        eventually_passes(check)

    start_daemon(hub.daemon_kubeconfig)
    wait_for("Healthy")

    hub.kubectl("-n", namespace, "annotate", "application", "app", "coracle.dev/placement=edge")
    wait_for("Failed")

    api.patch(rule, {"spec": {"targets": [{"name": "east"}]}})
    wait_for("Progressing")

    with Agents(api, MANIFEST_WORK):
        wait_for("Healthy")

    lost = {"type": "ManagedClusterConditionAvailable", "status": "Unknown"}
    api.patch(MANIFEST_WORK.new_cluster("east"), {"status": {"conditions": [lost]}}, "status")
    wait_for("Unknown")
