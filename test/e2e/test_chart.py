"""The Helm chart: what it renders, what it refuses, and releases on a real control plane."""

import base64
import json
import re

import pytest
import yaml

from harness import kinds, rbac
from harness.daemon import coracle
from harness.helm import HELM, helm, run_helm
from harness.install import assert_restricted, wait_until_available
from harness.paths import CHART
from harness.wait import eventually
from harness.yurtappset import new_set

pytestmark = pytest.mark.skipif(not HELM, reason="there is no helm, so the chart is not checked")

ADDED_KINDS = [
    {"kind": "Pod", "resource": "pods"},
    {"kind": "Route", "group": "example.com", "resource": "routes"},
    {
        "kind": "PriorityClass",
        "group": "scheduling.k8s.io",
        "resource": "priorityclasses",
        "clusterScoped": True,
    },
]

SUPPLIED = {"webhook": {"enabled": True, "secret": {"name": "mine", "caBundle": "a\nb\n"}}}
ISSUER = {"kind": "ClusterIssuer", "name": "internal"}
CERT_MANAGER = {"webhook": {"enabled": True, "certManagerIssuer": ISSUER}}

EVERYTHING = {
    "namespaces": ["default", "kube-public"],
    "selector": "tier in (a, b),!paused",
    "hybrid": {"kinds": ADDED_KINDS, "trustedNamespaces": ["*"], "wrapper": "manifestwork"},
    "webhook": {"enabled": True, "failurePolicy": "Fail"},
    "volumeUsage": True,
    "log": {"level": "debug", "format": "json"},
    "image": {"repository": "edge:5000/a", "digest": f"sha256:{'0' * 64}", "pullPolicy": "Never"},
    "imagePullSecrets": [{"name": "pull"}],
    "replicas": 3,
    "resources": {"limits": {"memory": "1Gi"}},
    "env": [{"name": "PROBE_MESH_IMAGE_NAME", "value": "probe:1"}],
    "extraArgs": ["--log-level=warn"],
    "podAnnotations": {"a": "1"},
    "podLabels": {"b": "true", "app.kubernetes.io/name": "ignored"},
    "nodeSelector": {"c": "2"},
    "tolerations": [{"key": "d", "operator": "Exists"}],
    "affinity": {"nodeAffinity": {}},
    "priorityClassName": "system-cluster-critical",
    "topologySpreadConstraints": [
        {"topologyKey": "zone", "maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway"}
    ],
    "metrics": {"service": {"annotations": {"e": "3"}}},
}


def rendered(values, release="coracle", namespace="coracle-system"):
    text = helm("template", release, CHART, "-n", namespace, "-f", "-", stdin=json.dumps(values))
    return [each for each in yaml.safe_load_all(text) if each]


def all_of(objects, kind):
    return [each for each in objects if each["kind"] == kind]


def only(objects, kind):
    (found,) = all_of(objects, kind)
    return found


def pod_of(objects):
    return only(objects, "Deployment")["spec"]["template"]


def policy_of(objects):
    """The roles and bindings by identity, whatever their labels and the layout of their rules."""
    return {
        (each["kind"], each["metadata"].get("namespace"), each["metadata"]["name"]): (
            rbac.permissions([each]),
            each.get("roleRef"),
            each.get("subjects"),
            each["metadata"].get("annotations"),
        )
        for each in objects
        if each["apiVersion"] == f"{rbac.GROUP}/v1"
    }


@pytest.mark.parametrize("values", [{}, EVERYTHING], ids=["default", "everything"])
def test_lint(values):
    helm("lint", "--strict", CHART, "-f", "-", stdin=json.dumps(values))


@pytest.mark.parametrize(
    ("version", "is_taken"),
    [
        ("v1.28.15", False),
        ("v1.28.15-eks-123", False),
        ("v1.29.0-gke.1", True),
        ("v1.29.4-eks-123", True),
        ("v1.34.3+k3s1", True),
        ("v1.40.0", True),
    ],
)
def test_only_a_kubernetes_that_is_too_old_is_refused(version, is_taken):
    result = run_helm("template", CHART, f"--kube-version={version}")

    assert (result.returncode == 0, "kubeVersion" in result.stderr) == (is_taken, not is_taken)


def test_the_chart_knows_every_controller():
    schema = json.loads((CHART / "values.schema.json").read_text())
    defaults = yaml.safe_load((CHART / "values.yaml").read_text())

    assert schema["properties"]["controllers"]["items"]["enum"] == rbac.controllers()
    assert defaults["controllers"] == rbac.controllers()


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"controllers": ["appservice"]},
        {"controllers": ["appservice", "yurtappset"], "namespaces": ["123", "true"]},
        {"hybrid": {"kinds": ADDED_KINDS}},
        {"hybrid": {"kinds": ADDED_KINDS}, "namespaces": ["shop"]},
        SUPPLIED,
        EVERYTHING,
    ],
    ids=["default", "one", "namespaces", "kinds", "kinds-in-a-namespace", "files", "everything"],
)
def test_the_roles_are_those_that_the_pods_flags_call_for(values):
    objects = rendered(values, "east", "ops")
    spec = pod_of(objects)["spec"]
    shared = ("--controllers=", "--namespace=", "--hybrid-", "--leader-election-")
    shared += ("--workload-admission", "--webhook-service=", "--tls-", "--volume-usage")
    flags = [arg for arg in spec["containers"][0]["args"] if arg.startswith(shared)]

    account = f"--serviceaccount=ops:{spec['serviceAccountName']}"
    assert policy_of(objects) == policy_of(
        rbac.printed(*flags, "--leader-elect", account, "--role-prefix=coracle-east")
    )


def test_values_reach_the_pod():
    objects = rendered(EVERYTHING)
    pod = pod_of(objects)
    (container,) = pod["spec"]["containers"]

    for field in EVERYTHING.keys() & pod["spec"].keys():
        assert pod["spec"][field] == EVERYTHING[field]
    assert len(EVERYTHING.keys() & pod["spec"].keys()) == 6
    assert pod["metadata"]["annotations"] == {"a": "1"}
    labels = [each["spec"]["selector"] | {"b": "true"} for each in all_of(objects, "Service")]
    assert labels == 2 * [pod["metadata"]["labels"]]
    assert container["image"] == f"edge:5000/a@sha256:{'0' * 64}"
    assert container["resources"]["limits"] == {"memory": "1Gi"}
    assert container["env"][1:] == EVERYTHING["env"]
    assert {
        "--namespace=default",
        "--namespace=kube-public",
        "--selector=tier in (a, b),!paused",
        "--hybrid-kinds=Pod,Route.example.com,PriorityClass.scheduling.k8s.io",
        "--hybrid-trusted-namespaces=*",
        "--hybrid-wrapper=manifestwork",
        "--log-format=json",
        "--log-level=warn",
    } <= set(container["args"])


def test_coracle_takes_the_pods_flags(tmp_path):
    (container,) = pod_of(rendered(EVERYTHING))["spec"]["containers"]
    args = [re.sub(r"=:\d+$", "=127.0.0.1:0", arg) for arg in container["args"]]

    result = coracle(*args, "--log-level=error", "--kubeconfig", tmp_path / "absent")

    assert result.returncode == 1, result.stderr
    assert str(tmp_path / "absent") in result.stderr


def webhook_of(objects):
    (webhook,) = only(objects, "ValidatingWebhookConfiguration")["webhooks"]
    return webhook


def test_the_webhook_leads_to_the_releases_own_pods_and_spares_them():
    objects = rendered(EVERYTHING | {"metrics": {"service": {"create": False}}}, "east", "123")
    webhook, service = webhook_of(objects), only(objects, "Service")
    (container,) = pod_of(objects)["spec"]["containers"]
    called, (port,) = webhook["clientConfig"]["service"], service["spec"]["ports"]

    assert (called["namespace"], called["port"]) == ("123", port["port"])
    assert called["name"] == service["metadata"]["name"] == "coracle-east-webhook"
    assert {"name": port["targetPort"], "containerPort": 9443} in container["ports"]
    flags = {"--webhook-service=coracle-east-webhook", "--webhook-bind-address=:9443"}
    assert flags <= set(container["args"])
    assert webhook["failurePolicy"] == "Fail"
    spared, _, watched = webhook["namespaceSelector"]["matchExpressions"]
    assert (spared["operator"], spared["values"][-1]) == ("NotIn", "123")
    assert (watched["operator"], watched["values"]) == ("In", EVERYTHING["namespaces"])


def mounted_secret(objects):
    spec = pod_of(objects)["spec"]
    (container,), (volume,) = spec["containers"], spec["volumes"]
    (mount,) = container["volumeMounts"]
    assert mount["name"] == volume["name"]
    assert f"--tls-cert-file={mount['mountPath']}/tls.crt" in container["args"]
    assert f"--tls-private-key-file={mount['mountPath']}/tls.key" in container["args"]
    return volume["secret"]["secretName"]


def test_a_secret_can_supply_the_certificate():
    objects = rendered(SUPPLIED)

    assert mounted_secret(objects) == "mine"
    assert base64.b64decode(webhook_of(objects)["clientConfig"]["caBundle"]) == b"a\nb\n"


def test_cert_manager_can_supply_the_certificate():
    objects = rendered(CERT_MANAGER, "east", "ops")
    certificate = only(objects, "Certificate")

    assert certificate["spec"] == {
        "secretName": mounted_secret(objects),
        "dnsNames": ["coracle-east-webhook.ops.svc"],
        "issuerRef": ISSUER,
    }
    assert only(objects, "ValidatingWebhookConfiguration")["metadata"]["annotations"] == {
        "cert-manager.io/inject-ca-from": f"ops/{certificate['metadata']['name']}"
    }


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (CERT_MANAGER | {"controllers": ["appservice"]}, "need 'volumes'"),
        ({"volumeUsage": True, "controllers": ["appservice"]}, "need 'volumes'"),
        ({"webhook": SUPPLIED["webhook"] | CERT_MANAGER["webhook"]}, "exclude each other"),
        ({"webhook": {"enabled": True, "secret": {"name": "a"}}}, "needs both"),
        (
            {"webhook": {"enabled": True, "secret": {"name": "a", "caBundle": "PRIVATE KEY"}}},
            "holds a private key",
        ),
    ],
)
def test_values_that_cannot_work_together_are_refused(values, message):
    result = run_helm("template", CHART, "-f", "-", stdin=json.dumps(values))

    assert result.returncode == 1
    assert message in result.stderr


def test_the_optional_objects_can_be_left_out():
    values = {"replicas": 1, "rbac": {"create": False}, "metrics": {"service": {"create": False}}}

    assert sorted(each["kind"] for each in rendered(values)) == ["Deployment", "ServiceAccount"]


@pytest.mark.parametrize(
    ("values", "place"),
    [
        ({"replica": 2}, "replica"),
        ({"replicas": "two"}, "/replicas"),
        ({"replicas": -1}, "/replicas"),
        ({"controllers": []}, "/controllers"),
        ({"controllers": ["yurtapset"]}, "/controllers/0"),
        ({"namespaces": "shop"}, "/namespaces"),
        ({"namespaces": ["shop", "Blog"]}, "/namespaces/1"),
        ({"namespaces": [""]}, "/namespaces/0"),
        ({"selector": "a=b\n- --namespace=c"}, "/selector"),
        ({"image": {"tag": 1.1}}, "/image/tag"),
        ({"image": {"repository": "edge:5000/coracle:1.1"}}, "/image/repository"),
        ({"env": [{"name": "POD_NAMESPACE", "value": "shop"}]}, "/env/0"),
        ({"hybrid": {"kinds": [{"kind": "Route"}]}}, "/hybrid/kinds/0"),
        ({"hybrid": {"kinds": [{"kind": "Route", "resource": "*"}]}}, "/hybrid/kinds/0/resource"),
        ({"extraArgs": ["--hybrid-kinds=Pod"]}, "/extraArgs/0"),
        ({"extraArgs": ["--workload-admission"]}, "/extraArgs/0"),
        ({"webhook": {"failurePolicy": "fail"}}, "/webhook/failurePolicy"),
        ({"extraArgs": ["-nshop"]}, "/extraArgs/0"),
    ],
    ids=json.dumps,
)
def test_the_schema_refuses(values, place):
    result = run_helm("template", CHART, "-f", "-", stdin=json.dumps(values))

    assert result.returncode == 1
    assert "schema" in result.stderr
    assert place in result.stderr


def test_a_release_name_that_no_service_can_have_is_refused():
    result = run_helm("template", "eu.north", CHART)

    assert result.returncode == 1
    assert 'the release name "eu.north" must hold no dot' in result.stderr


def test_a_release_name_that_is_too_long_for_the_webhooks_service_is_refused():
    longest, too_long = (
        run_helm("template", "n" * length, CHART, "--set", "webhook.enabled=true")
        for length in (47, 48)
    )

    assert (longest.returncode, too_long.returncode) == (0, 1)
    assert "the release name is too long" in too_long.stderr


@pytest.mark.slow
def test_two_releases_share_a_cluster(private_cluster):
    api, kubectl = private_cluster.api, private_cluster.kubectl
    api.create(kinds.NAMESPACE.new("", "ops"))
    kubectl("label", "namespace", "ops", "pod-security.kubernetes.io/enforce=restricted")

    def in_ops(*args, values=None):
        stdin = json.dumps(values)
        return helm(*args, "-n", "ops", stdin=stdin, kubeconfig=private_cluster.kubeconfig)

    def may(release, permission):
        user = f"system:serviceaccount:ops:coracle-{release}"
        return not rbac.refused(private_cluster, user, [permission])

    def lease(release):
        return rbac.Permission(
            "ops", "coordination.k8s.io", "leases", f"coracle-{release}", "update"
        )

    in_ops("install", "east", CHART, "--set=selector=shard=east")
    # Without the webhook, whose Service the API server could dial.
    in_ops("install", "west", CHART, "-f", "-", values=EVERYTHING | {"webhook": {"enabled": False}})
    private_cluster.start_workload_controllers()

    assert_restricted(api, wait_until_available(api, "ops", "coracle-east", replicas=2))
    assert_restricted(api, wait_until_available(api, "ops", "coracle-west", replicas=3))
    assert (may("east", lease("east")), may("east", lease("west"))) == (True, False)

    secrets = rbac.Permission("", "", "secrets", "", "list")
    assert may("east", secrets)
    in_ops("upgrade", "east", CHART, "--set=controllers={yurtappset}")
    eventually(lambda: not may("east", secrets), "the hybrid roles to go")

    web = api.create(new_set("default", "web", {"north": 1}))
    in_ops("uninstall", "east")
    eventually(lambda: not may("east", lease("east")), "the roles to go")
    assert may("west", lease("west"))
    assert api.list(kinds.YURT_APP_SET) == [web]
