"""`coracle rbac`, and each controller under its own role alone."""

import json

import pytest
import yaml

from harness import hybrid, kinds, rbac
from harness.appservice import LiveService
from harness.daemon import coracle, output_of
from harness.rbac import Permission
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, new_set


def identities(objects):
    return [hybrid.identity_of(each) for each in objects]


def test_there_is_one_role_and_binding_for_each_controller():
    listed = output_of("--help").partition("Controllers:")[2].partition("See")[0].split()
    objects = rbac.printed()

    assert identities(objects) == [
        (kind, "", f"coracle-{name}")
        for name in listed
        for kind in ("ClusterRole", "ClusterRoleBinding")
    ]
    assert objects[1]["subjects"] == [
        {"kind": "ServiceAccount", "namespace": "coracle-system", "name": "coracle"}
    ]


def test_yaml_and_json_agree():
    assert list(yaml.safe_load_all(output_of("rbac"))) == rbac.printed()


def test_nothing_is_a_wildcard_or_a_way_to_more_rights():
    objects = rbac.printed("--leader-elect", "--hybrid-kinds=RoleBinding.rbac.authorization.k8s.io")

    assert "*" not in json.dumps(objects)
    verbs = {each.verb for each in rbac.permissions(objects)}
    assert verbs == {"get", "list", "watch", "create", "update", "patch", "delete"}


def test_only_the_hybrid_controllers_reach_secrets():
    permissions = rbac.permissions(rbac.printed("--controllers=yurtappset,appservice"))

    assert "secrets" not in {each.resource for each in permissions}


def test_namespaces_get_roles_in_any_order():
    objects = rbac.printed("--controllers=appservice", "-n", "shop", "-n", "blog", "-n", "shop")

    assert identities(objects) == [
        (kind, namespace, "coracle-appservice")
        for namespace in ("blog", "shop")
        for kind in ("Role", "RoleBinding")
    ]


def test_a_confined_yurtappset_sees_only_node_pools_and_two_crds_in_the_cluster():
    permissions = rbac.permissions(rbac.printed("--controllers=yurtappset", "--namespace=shop"))

    crds = ("apiextensions.k8s.io", "customresourcedefinitions")
    watched = [
        (*crds, "yurtappsets.apps.openyurt.io"),
        (*crds, "nodepools.apps.openyurt.io"),
        ("apps.openyurt.io", "nodepools", ""),
    ]
    assert {each for each in permissions if not each.namespace} == {
        Permission("", *each, verb) for each in watched for verb in ("list", "watch")
    }


@pytest.mark.parametrize(
    ("flags", "where"), [([], "shop"), (["--hybrid-trusted-namespaces=ops"], "")]
)
def test_secrets_are_confined_unless_a_namespace_is_trusted(flags, where):
    permissions = rbac.permissions(rbac.printed("--namespace=shop", *flags))

    assert {each.namespace for each in permissions if each.resource == "secrets"} == {where}


def test_an_added_kind_adds_its_permissions():
    flag = "--controllers=application"
    before = rbac.permissions(rbac.printed(flag))
    after = rbac.permissions(rbac.printed(flag, "--hybrid-kinds=Policy.example.com"))

    assert after - before == {
        Permission("", "example.com", "policies", "", verb) for verb in ("get", "list", "watch")
    }


@pytest.mark.parametrize(
    ("flags", "namespace"), [([], "ops"), (["--leader-election-namespace=locks"], "locks")]
)
def test_the_lease_has_a_role_in_its_namespace(flags, namespace):
    naming = ["--serviceaccount=ops:robot", "--role-prefix=east", "--leader-election-id=lock"]

    *_, role, binding = rbac.printed("--leader-elect", *naming, *flags)

    assert hybrid.identity_of(role) == ("Role", namespace, "east-leader-election")
    assert {each.name for each in rbac.permissions([role]) if each.verb != "create"} == {"lock"}
    assert binding["subjects"] == [{"kind": "ServiceAccount", "namespace": "ops", "name": "robot"}]


def added_by(*flags):
    return rbac.permissions(rbac.printed(*flags)) - rbac.permissions(rbac.printed())


def test_the_webhook_reaches_one_secret_and_one_configuration():
    flags = ["--workload-admission", "--serviceaccount=ops:robot", "--webhook-service=front/hook"]

    configurations = ("admissionregistration.k8s.io", "validatingwebhookconfigurations")
    assert added_by(*flags) == {
        Permission("ops", "", "secrets", "", "create"),
        *(Permission("ops", "", "secrets", "hook-tls", v) for v in ("list", "watch", "update")),
        *(
            Permission("", *configurations, "volume-decorator", v)
            for v in ("list", "watch", "patch")
        ),
    }


def test_a_webhook_with_supplied_files_needs_no_roles():
    files = ["--tls-cert-file=absent.crt", "--tls-private-key-file=absent.key"]

    assert added_by("--workload-admission", *files) == set()


@pytest.mark.parametrize(
    "flag",
    [
        "--namespace=",
        "--namespace=*",
        "--serviceaccount=coracle",
        "--serviceaccount=:coracle",
        "--serviceaccount=a:b:c",
        "--role-prefix=a/b",
        "--webhook-service=*",
        "--leader-election-id=*",
        "--leader-election-namespace=A",
        "--hybrid-kinds=*.example.com",
    ],
)
def test_a_bad_name_is_a_usage_error(flag):
    result = coracle("rbac", "--leader-elect", flag)

    name, _, value = flag.partition("=")
    assert (result.returncode, result.stdout) == (2, "")
    assert name in result.stderr
    assert f"'{value}'" in result.stderr


@pytest.fixture
def start_alone(private_cluster, start_daemon):
    """Starts one controller with an account of its own, which has what `coracle rbac` prints."""
    api, daemons = private_cluster.api, []

    def start(controller, *flags):
        flags = (f"--controllers={controller}", *flags)
        api.create(kinds.SERVICE_ACCOUNT.new("default", controller))
        roles = output_of("rbac", f"--serviceaccount=default:{controller}", *flags)
        private_cluster.kubectl("apply", "-f", "-", stdin=roles)
        user = f"system:serviceaccount:default:{controller}"
        rbac.wait_for_effect(private_cluster, user, yaml.safe_load_all(roles))

        kubeconfig = private_cluster.write_kubeconfig(api.create_token("default", controller))
        daemons.append(start_daemon(kubeconfig, *flags))

    yield start
    for daemon in daemons:
        assert "forbidden" not in daemon.output()


def exercise_yurtappset(api, namespace):
    web = LiveSet.create(api, new_set(namespace, "web", {"north": 1, "south": 1}))
    north = web.converge(pods_run=False).workloads()["north"]

    api.patch(north, {"metadata": {"ownerReferences": None}})
    web.edit("topology/pools/1", None)

    uids = {"north": north["metadata"]["uid"]}
    eventually_equal(lambda: {k: v["metadata"]["uid"] for k, v in web.workloads().items()}, uids)
    eventually(web.events, "an Event")


def exercise_appservice(api, namespace):
    route = {"name": "www", "host": "www.example.com", "port": 80}
    spec = {"image": "shop:1", "ports": [{"port": 80, "exposure": "Both"}], "routes": [route]}
    shop = LiveService.create(api, namespace, "shop", **spec)
    eventually(lambda: shop.owned(kinds.INGRESS) and shop.status(), "the Ingress and a status")

    shop.edit(routes=None)
    eventually_equal(lambda: shop.owned(kinds.INGRESS), {})


def exercise_hybrid(api, namespace):
    settings = kinds.CONFIG_MAP.new(namespace, "settings")
    api.create(settings)
    api.create(hybrid.MANIFEST_WORK.new_rule(namespace, "east", ["east"]))
    spec = {"hubComponents": [hybrid.reference_to(settings)]}
    api.create(kinds.ASSEMBLER.new(namespace, "kiosk", spec=spec))

    (deployable,) = eventually(lambda: api.list(kinds.HYBRID_DEPLOYABLE, namespace))
    application = kinds.APPLICATION.new(namespace, "kiosk")
    eventually(lambda: api.refresh(application)["status"]["components"], "the component")
    hybrid.wait_until_deployed(api, [deployable], f"{namespace}/kubernetes")

    placement = {"deployers": None, "placementRef": {"name": "east"}}
    api.patch(deployable, {"spec": {"placement": placement}})
    with hybrid.Agents(api, hybrid.MANIFEST_WORK):
        hybrid.wait_until_deployed(api, [deployable], "east/east")
    eventually_equal(lambda: api.find(kinds.CONFIG_MAP, namespace, "settings"), None)

    api.delete(deployable)
    eventually_equal(lambda: api.list(kinds.MANIFEST_WORK), [])


@pytest.mark.slow
def test_each_controller_works_under_its_own_roles_for_one_namespace(private_cluster, start_alone):
    api = private_cluster.api
    private_cluster.install_crds()
    hybrid.install_dialect(private_cluster, hybrid.MANIFEST_WORK)
    for namespace in ("shop", "east"):
        api.create(kinds.NAMESPACE.new("", namespace))
    api.create(hybrid.MANIFEST_WORK.new_cluster("east"))
    for controller in rbac.controllers():
        start_alone(controller, "--namespace=shop")

    exercise_yurtappset(api, "shop")
    exercise_appservice(api, "shop")
    exercise_hybrid(api, "shop")
