"""Cluster-scoped kinds in hybrid Deployables, with the scope that a real server reports."""

from harness import kinds
from harness.hybrid import HYBRID_CRDS, new_deployable, outcomes_of, wait_until_deployed
from harness.wait import eventually_equal

PRIORITY_CLASS = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "value": 1}


def test_only_a_trusted_namespace_deploys_a_cluster_scoped_kind(private_cluster, start_daemon):
    api, kubectl = private_cluster.api, private_cluster.kubectl
    private_cluster.install_crds(HYBRID_CRDS)
    start_daemon(
        private_cluster.daemon_kubeconfig,
        "--controllers=deployable",
        "--hybrid-kinds=PriorityClass.scheduling.k8s.io",
        "--hybrid-trusted-namespaces=ops",
    )

    def deploy_from(namespace):
        api.create(kinds.NAMESPACE.new("", namespace))
        on_hub = {"deployers": [{"name": "kubernetes"}]}
        return api.create(
            new_deployable(namespace, f"of-{namespace}", PRIORITY_CLASS, placement=on_hub)
        )

    def deployed():
        names = kubectl("get", "priorityclass", "-o", "jsonpath={.items[*].metadata.name}")
        return [name for name in names.split() if name.startswith("of-")]

    tenants, trusted = deploy_from("shop"), deploy_from("ops")

    eventually_equal(
        lambda: outcomes_of(api.refresh(tenants)), {"shop/kubernetes": "KindNotAllowed"}
    )
    wait_until_deployed(api, [trusted], "ops/kubernetes")
    assert deployed() == ["of-ops"]

    kubectl("delete", "hdpl", "-n", "ops", "of-ops", "--timeout=20s")
    assert deployed() == []
