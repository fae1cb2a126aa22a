"""manifests/install on a real control plane, and the files that hack/generate writes."""

import pytest

from harness import generated, kinds, rbac
from harness.helm import HELM
from harness.install import assert_restricted, kustomized, wait_until_available
from harness.paths import INSTALL, ROOT
from harness.wait import eventually_equal
from harness.yurtappset import new_set

NAMESPACE = "coracle-system"
ACCOUNT = f"system:serviceaccount:{NAMESPACE}:coracle"


@pytest.mark.parametrize("path", generated.FILES, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_generated_file_is_up_to_date(path):
    if path in generated.NEED_HELM and not HELM:
        pytest.skip("there is no helm, so the kustomization is not compared with the chart")

    assert path.read_text() == generated.FILES[path](), "run hack/generate"


def test_the_components_add_their_flags_and_the_roles_for_them(tmp_path):
    overlay = "{resources: [../install], components: [../webhook, ../volume-usage]}"

    objects = kustomized(tmp_path, overlay)

    (deployment,) = (each for each in objects if each["kind"] == "Deployment")
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    flags = ["--leader-elect", "--workload-admission", "--volume-usage"]
    assert set(flags) <= set(container["args"])
    assert [port["name"] for port in container["ports"]] == ["metrics", "probes", "webhook"]
    assert rbac.permissions(objects) == rbac.permissions(rbac.printed(*flags))


def test_installing_and_uninstalling(private_cluster):
    api, kubectl = private_cluster.api, private_cluster.kubectl

    applied = kubectl.run("apply", "-k", INSTALL)
    assert (applied.returncode, applied.stderr) == (0, "")
    private_cluster.start_workload_controllers()

    deployment = wait_until_available(api, NAMESPACE, "coracle", replicas=2)
    assert_restricted(api, deployment)
    rbac.wait_for_effect(private_cluster, ACCOUNT, rbac.printed("--leader-elect"))
    service = api.find(kinds.SERVICE, NAMESPACE, "coracle")
    assert service["spec"]["selector"] == deployment["spec"]["selector"]["matchLabels"]
    assert kubectl("diff", "-k", INSTALL) == ""

    web = api.create(new_set("default", "web", {"north": 1}))
    kubectl("delete", "-k", INSTALL, "-l", "app.kubernetes.io/name=coracle", "--wait=false")

    def left():
        names = kubectl("get", "-k", INSTALL, "--ignore-not-found", "-o", "name").split()
        return {name.partition(".")[0] for name in names} - {f"namespace/{NAMESPACE}"}

    eventually_equal(left, {"customresourcedefinition"})
    assert api.list(kinds.YURT_APP_SET) == [web]

    kubectl("delete", "-k", INSTALL, "--ignore-not-found", "--wait=false")
    eventually_equal(lambda: api.find(kinds.YURT_APP_SET, "default", "web"), None)
