"""docs/guides/install.md"""

import pytest
import yaml

from harness import kinds, rbac
from harness.cluster import Cluster
from harness.guide import Reader
from harness.helm import HELM
from harness.install import assert_restricted
from harness.yurtappset import new_set

PAGE = "docs/guides/install.md"
CHOSEN = "--controllers=yurtappset,appservice,volumes"


def assert_installed_as_chosen(reader, cluster):
    deployment = cluster.api.find(kinds.DEPLOYMENT, "coracle-system", "coracle")
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    assert CHOSEN in container["args"]
    assert container["image"].startswith("registry.example.com/coracle:")
    assert_restricted(cluster.api, deployment)

    roles = reader.run("kubectl get roles,clusterroles -A -l app.kubernetes.io/name=coracle -oyaml")
    needed = rbac.printed(CHOSEN, "--leader-elect")
    assert rbac.permissions(yaml.safe_load(roles)["items"]) == rbac.permissions(needed)


def test_the_guide(tmp_path):
    with (
        Cluster() as first,
        Cluster() as second,
        Reader(PAGE, tmp_path, {"kustomize": first, "helm": second}) as reader,
    ):
        first.start_workload_controllers()
        reader.read(until="Or install with Helm")
        assert_installed_as_chosen(reader, first)

        if not HELM:
            pytest.skip("there is no helm, so the rest of the page is not checked")
        second.start_workload_controllers()
        reader.run("kubectl config use-context helm")
        reader.read(until="Uninstall")
        assert_installed_as_chosen(reader, second)

        sets = {
            each: each.api.create(new_set("default", "web", {"north": 1}))
            for each in (first, second)
        }
        reader.run("kubectl config use-context kustomize")
        reader.read(until="helm uninstall")
        reader.run("kubectl config use-context helm")
        reader.read()

        for cluster, web in sets.items():
            ours = ("-l", "app.kubernetes.io/name=coracle", "-o", "name")
            assert cluster.kubectl("get", "deployments,clusterroles", "-A", *ours) == ""
            assert cluster.api.list(kinds.YURT_APP_SET) == [web]
