"""`coracle join` and `unjoin`: what they do to a real hub, and what they print. No agent runs."""

import base64
import json
import secrets

import pytest
import yaml

from harness import kinds, rbac
from harness.api import MERGE_PATCH, ApiError
from harness.cluster import ADMIN_USER, Cluster
from harness.daemon import coracle
from harness.helm import HELM, helm, run_helm
from harness.hybrid import HUB_CRDS, HYBRID_CRDS, MANIFEST_WORK
from harness.install import assert_restricted, wait_until_available
from harness.join import (
    AGENT_LEASE,
    AGENT_NAMESPACE,
    api_with,
    as_admin,
    documents,
    join,
    kubeconfig_in,
    only,
    renew,
    start_hub_controllers,
    token_in,
    unjoin,
)
from harness.kubectl import Kubectl
from harness.paths import AGENT_CHART, CRDS, ROOT, UPSTREAM
from harness.rbac import Permission
from harness.wait import eventually, eventually_equal

pytestmark = pytest.mark.xdist_group("join")

needs_helm = pytest.mark.skipif(not HELM, reason="there is no helm, so the chart is not checked")

FINALIZER = "cluster.open-cluster-management.io/manifest-work-cleanup"
WORKS = "work.open-cluster-management.io"
WORK_CRD = f"manifestworks.{WORKS}"
AGENT_USER = f"system:serviceaccount:{AGENT_NAMESPACE}:coracle-agent"


@pytest.fixture(scope="module")
def hub():
    with Cluster() as cluster:
        cluster.install_crds(HUB_CRDS)
        start_hub_controllers(cluster)
        yield cluster


@pytest.fixture
def name():
    """One that no cluster has yet."""
    return f"east-{secrets.token_hex(3)}"


def writes_since(hub, mark):
    """Those of the administrator, as verb and resource."""
    return [(each.verb, each.resource) for each in hub.audit.writes(since=mark, user=ADMIN_USER)]


def quiet_mark(hub):
    """A mark after every write so far. The server logs a write just after it has answered."""
    marker = hub.api.create(kinds.CONFIG_MAP.new("default", f"mark-{secrets.token_hex(4)}"))
    eventually(
        lambda: (
            marker["metadata"]["name"]
            in [each.name for each in hub.audit.writes("default", user=ADMIN_USER)]
        )
    )
    return hub.audit.mark()


def writes_of(hub, action):
    mark = quiet_mark(hub)
    action()
    quiet_mark(hub)
    return [each for each in writes_since(hub, mark) if each != ("create", "configmaps")]


def code_of(api, method, path, body=None):
    try:
        api.request(method, path, body, MERGE_PATCH if method == "PATCH" else "application/json")
    except ApiError as error:
        return error.code
    return 200


def reads_works(api, name):
    return code_of(api, "GET", kinds.MANIFEST_WORK.path(name))


def agent_of(hub, name, *flags):
    """A client with the printed credential, once the authorizer has learnt of both bindings."""
    api = api_with(hub, join(hub, name, "-o", "kubeconfig", *flags))
    eventually_equal(lambda: reads_works(api, name), 200)
    eventually_equal(lambda: code_of(api, "GET", kinds.NAMESPACE.path("", name)), 200)
    return api


def new_work(cluster, name="web", finalizers=()):
    work = MANIFEST_WORK.new_wrapper(cluster, name, kinds.CONFIG_MAP.new("shop", name))
    work["metadata"]["finalizers"] = list(finalizers)
    return work


def register_as_ocm_does(hub, name):
    cluster = kinds.MANAGED_CLUSTER.new("", name, spec={"hubAcceptsClient": False})
    cluster["spec"]["leaseDurationSeconds"] = 30
    hub.api.create(cluster)
    hub.api.create(kinds.NAMESPACE.new("", name))
    lease = kinds.LEASE.new(name, AGENT_LEASE, spec={"holderIdentity": AGENT_LEASE})
    hub.api.request("POST", kinds.LEASE.path(name), lease)


def assert_fails(result, *mentions, status=1):
    assert (result.returncode, result.stdout) == (status, "")
    for each in mentions:
        assert each in result.stderr


# On the hub.


def test_join_registers_the_cluster(hub, name):
    result = as_admin(hub, "join", name, f"--hub-server={hub.server}")

    assert (result.returncode, result.stderr) == (0, "")
    assert hub.api.find(kinds.MANAGED_CLUSTER, "", name)["spec"] == {"hubAcceptsClient": True}
    assert hub.api.find(kinds.LEASE, name, AGENT_LEASE)["spec"] == {
        "holderIdentity": "coracle-agent"
    }
    assert [name, "true"] == hub.kubectl("get", "mcl", name, "--no-headers").split()[:2]


def test_joining_again_writes_nothing_and_prints_the_same(hub, name):
    outputs = [join(hub, name)]

    assert writes_of(hub, lambda: outputs.append(join(hub, name))) == []
    assert outputs[0] == outputs[1]


def test_joining_again_repairs_the_rights(hub, name):
    join(hub, name)
    role = hub.api.find(kinds.ROLE, name, "coracle-agent")
    hub.api.patch(role, {"rules": [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]})

    join(hub, name)

    assert hub.api.refresh(role)["rules"] == role["rules"]


def test_the_credential_does_what_the_agent_needs(hub, name, tmp_path):
    api = agent_of(hub, name)
    (tmp_path / "hub").write_text(join(hub, name, "-o", "kubeconfig"))
    lease = kinds.LEASE.path(name, AGENT_LEASE)

    work = api.create(new_work(name))
    api.patch(work, {"metadata": {"labels": {"a": "b"}}})
    api.patch(work, {"status": {"conditions": []}}, "status")
    assert "web" in Kubectl(tmp_path / "hub")("get", "manifestworks")
    api.delete(api.refresh(work))

    assert api.list(kinds.LEASE, name, fieldSelector=f"metadata.name={AGENT_LEASE}")
    assert code_of(api, "PATCH", lease, {"spec": {"leaseDurationSeconds": 1}}) == 200
    assert api.list(kinds.MANAGED_CLUSTER, fieldSelector=f"metadata.name={name}")
    assert api.find(kinds.CRD, "", WORK_CRD)


def test_the_credential_reaches_nothing_of_another_cluster_or_a_tenant(hub, name):
    api = agent_of(hub, name)
    other, tenant = f"{name}-other", hub.create_namespace("tenant")
    join(hub, other)
    hub.api.create(new_work(other))
    spec = {"spec": {"hubAcceptsClient": True}}
    attempts = [
        ("GET", kinds.MANIFEST_WORK.path(), None),
        ("GET", kinds.MANIFEST_WORK.path(other, "web"), None),
        ("PATCH", kinds.MANIFEST_WORK.path(other, "web/status"), {}),
        ("DELETE", kinds.MANIFEST_WORK.path(other, "web"), None),
        ("POST", kinds.MANIFEST_WORK.path(tenant), new_work(tenant)),
        ("PATCH", kinds.LEASE.path(other, AGENT_LEASE), {}),
        ("GET", kinds.MANAGED_CLUSTER.path(), None),
        ("GET", f"{kinds.MANAGED_CLUSTER.path()}?fieldSelector=metadata.name={other}", None),
        ("PATCH", kinds.MANAGED_CLUSTER.path("", name), spec),
        ("GET", kinds.NAMESPACE.path("", tenant), None),
        ("PATCH", kinds.NAMESPACE.path("", name), {}),
        ("GET", kinds.HYBRID_DEPLOYABLE.path(tenant), None),
        *(("GET", kinds.SECRET.path(each), None) for each in (name, other, tenant)),
        ("POST", kinds.SERVICE_ACCOUNT.path(name, "coracle-agent/token"), {"spec": {}}),
    ]

    assert [each for each in attempts if code_of(api, *each) != 403] == []


def test_the_account_has_exactly_these_rights(hub, name):
    join(hub, name)
    roles = [
        hub.api.find(kinds.ROLE, name, "coracle-agent"),
        hub.api.find(kinds.CLUSTER_ROLE, "", f"coracle-agent:{name}"),
    ]
    rows = [
        (name, WORKS, "manifestworks", "", "get list watch create patch delete"),
        (name, WORKS, "manifestworks/status", "", "patch"),
        (name, "coordination.k8s.io", "leases", AGENT_LEASE, "list watch patch"),
        ("", "cluster.open-cluster-management.io", "managedclusters", name, "list watch"),
        ("", "", "namespaces", name, "get"),
        ("", "apiextensions.k8s.io", "customresourcedefinitions", WORK_CRD, "get"),
    ]

    assert rbac.permissions(roles) == {
        Permission(*row[:4], verb) for row in rows for verb in row[4].split()
    }


def test_the_token_is_one_that_kubernetes_never_expires(hub, name):
    """It cleans up the unused tokens that an account lists, and no others."""
    token = token_in(join(hub, name, "-o", "kubeconfig"))
    claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))

    assert "exp" not in claims
    assert "secrets" not in hub.api.find(kinds.SERVICE_ACCOUNT, name, "coracle-agent")


def test_rotation_keeps_the_old_token_and_replaces_the_pod(hub, name):
    old = join(hub, name)

    rotation = as_admin(hub, "join", name, "--rotate")

    new = rotation.stdout
    tokens = [token_in(kubeconfig_in(each)) for each in (old, new)]
    pods = [only(documents(each), "Deployment")["spec"]["template"] for each in (old, new)]
    assert tokens[0] != tokens[1] and pods[0] != pods[1]
    assert "--revoke-old" in rotation.stderr and tokens[1] not in rotation.stderr
    assert join(hub, name) == new
    for each in (old, new):
        api = api_with(hub, kubeconfig_in(each))
        eventually_equal(lambda api=api: reads_works(api, name), 200)


def test_revoking_leaves_only_the_newest_token(hub, name):
    """The old ones are not used before: the server would remember them for 10 s."""
    old = [join(hub, name, "-o", "kubeconfig", *flags) for flags in ((), ("--rotate",))]

    new = agent_of(hub, name, "--rotate", "--revoke-old")

    assert len(hub.api.list(kinds.SECRET, name)) == 1
    for each in old:
        eventually_equal(lambda each=each: reads_works(api_with(hub, each), name), 401)
    assert writes_of(hub, lambda: join(hub, name, "--revoke-old")) == []
    assert reads_works(new, name) == 200


def test_a_token_that_was_deleted_by_hand_does_not_come_back(hub, name):
    """Under the same name it would, on a hub that signs with RSA. This one has another key."""
    first = join(hub, name, "-o", "kubeconfig")
    (secret,) = hub.api.list(kinds.SECRET, name)
    hub.api.delete(secret)

    join(hub, name)

    assert hub.api.find(kinds.SECRET, name, secret["metadata"]["name"]) is None
    eventually_equal(lambda: reads_works(api_with(hub, first), name), 401)


@pytest.mark.parametrize("flag", ["--rotate", "--revoke-old"])
def test_a_slip_in_the_name_does_not_pass_for_a_rotation(hub, name, flag):
    assert_fails(as_admin(hub, "join", name, flag), name, "has not joined")
    assert hub.api.find(kinds.NAMESPACE, "", name) is None


def test_confinement_lasts_until_it_is_lifted(hub, name):
    whole = join(hub, name)
    confined = join(hub, name, "-n", "shop,blog")
    assert confined != whole

    join(hub, name, "-o", "kubeconfig")
    assert join(hub, name) == confined
    assert join(hub, name, "--all-namespaces") == whole
    assert join(hub, name) == whole
    assert_fails(as_admin(hub, "join", name, "-A", "-n", "shop"), "--all-namespaces", status=2)


def test_a_cluster_that_ocm_registered_keeps_its_objects(hub, name):
    register_as_ocm_does(hub, name)

    agent_of(hub, name)

    spec = hub.api.find(kinds.MANAGED_CLUSTER, "", name)["spec"]
    assert spec == {"hubAcceptsClient": True, "leaseDurationSeconds": 30}
    assert hub.api.find(kinds.LEASE, name, AGENT_LEASE)["spec"] == {"holderIdentity": AGENT_LEASE}


@pytest.mark.slow
@pytest.mark.skipif(not UPSTREAM.exists(), reason="OCM's CRDs are not at hand")
def test_join_and_unjoin_under_ocms_own_crds(name):
    with Cluster() as real:
        for file in (UPSTREAM / "hybrid/crds").glob("0000_00_*"):
            real.kubectl("create", "-f", file)
        real.install_crds(HYBRID_CRDS)
        start_hub_controllers(real)

        agent_of(real, name).create(new_work(name, finalizers=[FINALIZER]))
        assert writes_of(real, lambda: join(real, name)) == []
        unjoin(real, name)

        assert real.api.list(kinds.MANIFEST_WORK) == real.api.list(kinds.MANAGED_CLUSTER) == []


# Mistakes.


@pytest.mark.parametrize(
    ("args", "mention"),
    [
        ("join", "one cluster"),
        ("unjoin east west", "one cluster"),
        ("join East", "'East' is not a valid name"),
        ("unjoin a.b", "'a.b' is not a valid name"),
        ("join east --hub-server=hub:6443", "https://"),
        ("join east --hub-server=https://hub:port", "not a URL"),
        ("join east --hub-server=https://me:hunter2@hub", "no user"),
        ("join east --image=", "--image"),
        ("join east -n shop,", "--namespace"),
        ("join east -n coracle-agent", "agent's own"),
        ("join east -n shop -o kubeconfig", "excludes"),
    ],
)
def test_a_usage_error(args, mention):
    result = coracle(*args.split())

    assert_fails(result, mention, status=2)
    assert "hunter2" not in result.stderr


def test_a_namespace_that_is_not_a_clusters_is_refused(hub):
    tenant = hub.create_namespace("tenant")

    def attempt():
        for each in (tenant, "kube-system"):
            assert_fails(as_admin(hub, "join", each), f"namespace '{each}' that is not a cluster's")
            assert unjoin(hub, each) == ""

    assert writes_of(hub, attempt) == []

    hub.kubectl("label", "ns", tenant, f"open-cluster-management.io/cluster-name={tenant}")
    join(hub, tenant)


def test_somebody_elses_account_is_not_taken_over(hub, name):
    register_as_ocm_does(hub, name)
    hub.api.create(kinds.SERVICE_ACCOUNT.new(name, "coracle-agent"))

    assert_fails(as_admin(hub, "join", name), "ServiceAccount 'coracle-agent'", "did not make")


@pytest.mark.parametrize("command", ["join", "unjoin"])
def test_without_permission(hub, name, command):
    kubeconfig = hub.write_kubeconfig(hub.token_with([]))

    result = coracle(command, name, f"--kubeconfig={kubeconfig}")

    assert_fails(result, f"cannot read Namespace '{name}'", "forbidden", "administrator")


def test_a_loopback_address_gets_a_remark_and_the_token_stays_off_stderr(hub, name):
    result = as_admin(hub, "join", name, "-o", "kubeconfig")

    assert hub.server in result.stderr and "--hub-server" in result.stderr
    assert token_in(result.stdout) not in result.stderr


def test_a_hub_without_the_crds(cluster, name):
    result = as_admin(cluster, "join", name)

    assert_fails(result, "managedclusters", f"kubectl apply -k {HUB_CRDS.relative_to(ROOT)}")
    assert cluster.api.find(kinds.NAMESPACE, "", name) is None


@pytest.mark.slow
def test_a_hub_without_a_token_controller(private_cluster, name):
    private_cluster.install_crds(HUB_CRDS)

    assert_fails(as_admin(private_cluster, "join", name), "token controller")

    start_hub_controllers(private_cluster)
    agent_of(private_cluster, name)
    assert len(private_cluster.api.list(kinds.SECRET, name)) == 1


# The output.


def test_the_formats_agree(hub, name):
    flags = ("--hub-server=https://hub.example:6443/a", "--image=edge:5000/coracle:1")
    text = join(hub, name, *flags)
    kubeconfig = join(hub, name, flags[0], "-o", "kubeconfig")
    (container,) = only(documents(text), "Deployment")["spec"]["template"]["spec"]["containers"]

    assert json.loads(join(hub, name, *flags, "-o", "json"))["items"] == documents(text)
    assert kubeconfig_in(text) == kubeconfig
    assert yaml.safe_load(kubeconfig)["clusters"][0]["cluster"]["server"] == flags[0][13:]
    assert container["image"] == "edge:5000/coracle:1"
    assert hub.tokens[ADMIN_USER] not in kubeconfig


def test_the_agent_verifies_the_hub_even_if_its_administrator_does_not(hub, name, tmp_path):
    config = json.loads(hub.kubeconfig.read_text())
    config["clusters"][0]["cluster"] = {"server": hub.server, "insecure-skip-tls-verify": True}
    (tmp_path / "config").write_text(json.dumps(config))

    result = coracle("join", name, "-o", "kubeconfig", f"--kubeconfig={tmp_path / 'config'}")

    authority = base64.b64encode(hub.authority.certificate.read_bytes()).decode()
    printed = yaml.safe_load(result.stdout)["clusters"][0]["cluster"]
    assert printed == {"server": hub.server, "certificate-authority-data": authority}


def test_the_pod_is_restricted_and_applying_a_confined_agent_narrows_its_rights(hub, name):
    shop, blog = hub.create_namespace("shop"), hub.create_namespace("blog")
    inside = Permission(shop, "apps", "deployments", "", "create")
    outside = {
        inside._replace(namespace=blog),
        Permission("", "", "secrets", "", "list"),
        Permission("", "", "namespaces", "", "create"),
        Permission(AGENT_NAMESPACE, "apps", "deployments", "", "patch"),
        Permission("", "apiextensions.k8s.io", "customresourcedefinitions", "", "create"),
    }

    def refused():
        return rbac.refused(hub, AGENT_USER, {inside, *outside})

    result = hub.kubectl.run("apply", "-f", "-", stdin=join(hub, name))
    assert (result.returncode, result.stderr) == (0, "")
    assert_restricted(hub.api, wait_until_available(hub.api, AGENT_NAMESPACE, "coracle-agent", 1))
    eventually_equal(refused, set())

    hub.kubectl("apply", "-f", "-", stdin=join(hub, name, "-n", shop))
    eventually_equal(refused, outside)


@pytest.mark.parametrize("flags", [(), ("-n", "shop,blog")], ids=["whole", "confined"])
def test_the_output_holds_nothing_whose_deletion_takes_workloads_along(hub, name, flags):
    objects = documents(join(hub, name, *flags))
    crds = [each for each in objects if each["kind"] == kinds.CRD.name]

    assert only(objects, "Namespace")["metadata"]["name"] == AGENT_NAMESPACE
    assert [each["metadata"].get("labels") for each in crds] == ([None] if flags else [])


# Leaving.


def test_unjoin_revokes_before_it_removes(hub, name):
    api = agent_of(hub, name)
    hub.api.create(new_work(name, finalizers=[FINALIZER]))

    writes = writes_of(hub, lambda: unjoin(hub, name))

    assert list(dict.fromkeys(writes)) == [
        ("delete", "clusterrolebindings"),
        ("delete", "clusterroles"),
        ("delete", "rolebindings"),
        ("delete", "roles"),
        ("delete", "serviceaccounts"),
        *([("delete", "secrets")] if ("delete", "secrets") in writes else []),  # or Kubernetes did
        ("create", "subjectaccessreviews"),
        ("delete", "managedclusters"),
        ("patch", "manifestworks"),
        ("delete", "manifestworks"),
        ("delete", "leases"),
        ("delete", "namespaces"),
    ]
    assert reads_works(api, name) in (401, 403)
    assert hub.api.list(kinds.MANIFEST_WORK, name) == hub.api.list(kinds.SECRET, name) == []
    assert {verb for verb, _ in writes_of(hub, lambda: unjoin(hub, name))} <= {"create"}


def test_unjoin_orphans_a_work_and_leaves_other_finalizers(hub, name):
    join(hub, name)
    work = hub.api.create(new_work(name, finalizers=[FINALIZER, "example.com/audit"]))

    assert "go on running" in unjoin(hub, name)

    work = hub.api.refresh(work)
    assert work["metadata"]["finalizers"] == ["example.com/audit"]
    assert work["spec"]["deleteOption"] == {"propagationPolicy": "Orphan"}
    assert_fails(as_admin(hub, "join", name), "being deleted")


def test_an_interrupted_unjoin_is_finished_by_the_next(hub, name):
    join(hub, name)
    hub.api.create(new_work(name, finalizers=[FINALIZER]))
    rules = [
        {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list", "create", "delete"]},
    ]
    cannot_patch = hub.write_kubeconfig(hub.token_with(rules))
    eventually(
        lambda: (
            "cannot update ManifestWork"
            in coracle("unjoin", name, f"--kubeconfig={cannot_patch}").stderr
        )
    )

    unjoin(hub, name)

    assert hub.api.list(kinds.MANIFEST_WORK, name) == []


@pytest.mark.slow
def test_unjoin_waits_for_the_token_to_lapse_if_another_binding_allows_it(hub, name):
    api = agent_of(hub, name)
    readers = ("--role=readers", "--group=system:serviceaccounts", "-n", name)
    hub.kubectl(
        "create", "role", "readers", "--verb=get,list", f"--resource={WORK_CRD}", "-n", name
    )
    hub.kubectl("create", "rolebinding", "readers", *readers)
    assert reads_works(api, name) == 200

    unjoin(hub, name)

    assert reads_works(api, name) == 401


def test_unjoin_removes_ocms_cluster_only_once_our_agent_has_served_it(hub, name):
    register_as_ocm_does(hub, name)
    work = hub.api.create(new_work(name, finalizers=[FINALIZER]))
    api = agent_of(hub, name)

    assert_fails(as_admin(hub, "unjoin", name), "stays", "revoked")
    assert hub.api.refresh(work) == work
    eventually(lambda: reads_works(api, name) in (401, 403))

    renew(hub.api, name, "2026-01-01T00:00:00.000000Z")
    renew(hub.api, name, "2026-01-01T00:01:00.000000Z", manager="registration")
    assert_fails(as_admin(hub, "unjoin", name), "stays")

    renew(agent_of(hub, name), name, "2026-01-01T00:02:00.000000Z")
    unjoin(hub, name)

    assert hub.api.find(kinds.MANAGED_CLUSTER, "", name) is None
    assert hub.api.list(kinds.MANIFEST_WORK, name) == []
    assert hub.api.find(kinds.NAMESPACE, "", name)["status"]["phase"] == "Active"


# The CRDs of a hub.


def test_the_older_paths_give_the_same_crds(tmp_path):
    def crds(*folders):
        kubectl = Kubectl(tmp_path / "no-cluster")
        found = (crd for each in folders for crd in documents(kubectl("kustomize", each)))
        return {crd["metadata"]["name"]: crd for crd in found}

    old = ROOT / "manifests/stand-ins"
    files = [*old.glob("manifestwork/m*.yaml"), old / "application/applications.yaml"]

    assert crds(old / "manifestwork", HYBRID_CRDS) == crds(HUB_CRDS)
    assert crds(old / "application") == crds(CRDS / "application")
    assert len(files) == 3
    assert all(yaml.safe_load(each.read_text()) in crds(HUB_CRDS).values() for each in files)


def test_kubectl_get_shows_an_applications_placement_and_health(hub):
    application = kinds.APPLICATION.new(hub.create_namespace(), "wiki")
    application["metadata"]["annotations"] = {"coracle.dev/placement": "edge"}
    status = {"componentsReady": "2/2", "conditions": [{"type": "Ready", "status": "True"}]}
    hub.api.patch(hub.api.create(application), {"status": status}, "status")

    row = hub.kubectl("get", "app", "-n", application["metadata"]["namespace"], "--no-headers")

    assert row.split()[:4] == ["wiki", "True", "2/2", "edge"]


# The Helm chart.

LEAST = {"clusterName": "east", "hub": {"existingSecret": "mine"}}

EVERYTHING = LEAST | {
    "namespaces": ["default", "123"],
    "log": {"level": "debug", "format": "json"},
    "image": {"repository": "edge:5000/a", "digest": f"sha256:{'0' * 64}", "pullPolicy": "Never"},
    "imagePullSecrets": [{"name": "pull"}],
    "resources": {"limits": {"memory": "1Gi"}},
    "env": [{"name": "HTTPS_PROXY", "value": "proxy:3128"}],
    "extraArgs": ["--log-level=warn"],
    "podAnnotations": {"a": "1"},
    "podLabels": {"b": "true", "app.kubernetes.io/name": "ignored"},
    "nodeSelector": {"c": "2"},
    "tolerations": [{"key": "d", "operator": "Exists"}],
    "affinity": {"nodeAffinity": {}},
    "priorityClassName": "system-cluster-critical",
}

TEMPLATE = ("template", "coracle-agent", AGENT_CHART, "-n", AGENT_NAMESPACE, "-f", "-")


def rendered(values, *flags):
    return documents(helm(*TEMPLATE, *flags, stdin=json.dumps(values)))


def by_identity(objects):
    return {
        (each["kind"], each["metadata"].get("namespace"), each["metadata"]["name"]): each
        for each in objects
    }


@needs_helm
@pytest.mark.parametrize("values", [LEAST, EVERYTHING], ids=["least", "everything"])
def test_the_chart_passes_lint(values):
    helm("lint", "--strict", AGENT_CHART, "-n", AGENT_NAMESPACE, "-f-", stdin=json.dumps(values))


@needs_helm
@pytest.mark.parametrize("namespaces", [[], ["shop", "default"]], ids=["whole", "confined"])
def test_the_chart_makes_what_join_prints(hub, name, namespaces):
    printed = join(hub, name, *(f"--namespace={each}" for each in namespaces))
    values = {
        "clusterName": name,
        "hub": {"kubeconfig": kubeconfig_in(printed)},
        "namespaces": namespaces,
    }

    objects = rendered(values, f"--include-crds={bool(namespaces)}")

    wanted = [each for each in documents(printed) if each["kind"] != "Namespace"]
    assert by_identity(objects) == by_identity(wanted)


@needs_helm
def test_the_chart_passes_on_every_value(hub):
    objects = rendered(EVERYTHING | {"rbac": {"create": False}})
    deployment = only(objects, "Deployment")
    pod = deployment["spec"]["template"]
    (container,) = pod["spec"]["containers"]

    assert {each["kind"] for each in objects} == {"ServiceAccount", "Deployment"}
    assert pod["spec"]["volumes"] == [{"name": "hub", "secret": {"secretName": "mine"}}]
    assert pod["metadata"]["annotations"] == {"a": "1"}
    for field in ("imagePullSecrets", "nodeSelector", "tolerations", "priorityClassName"):
        assert pod["spec"][field] == EVERYTHING[field]
    assert container["env"] == EVERYTHING["env"]
    assert container["args"][-2:] == ["--namespace=123", "--log-level=warn"]
    deployment["metadata"]["namespace"] = "default"
    hub.kubectl("create", "--dry-run=server", "-f", "-", stdin=json.dumps(deployment))


@needs_helm
@pytest.mark.parametrize(
    ("values", "mention"),
    [
        ({"clusterName": ""}, "clusterName"),
        ({"clusterName": "East"}, "clusterName"),
        ({"hub": {}}, "hub.kubeconfig"),
        ({"hub": {"kubeconfig": "a", "existingSecret": "b"}}, "either"),
        ({"namespaces": [AGENT_NAMESPACE]}, "agent's own"),
        ({"extraArgs": ["--namespace=shop"]}, "extraArgs"),
        ({"replicas": 2}, "replicas"),
    ],
)
def test_the_chart_refuses(values, mention):
    result = run_helm(*TEMPLATE, stdin=json.dumps(LEAST | values))

    assert result.returncode != 0 and mention in result.stderr
