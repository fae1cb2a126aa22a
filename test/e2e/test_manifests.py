"""The `manifests` command."""

import json

import pytest
import yaml

from harness import kinds, rbac
from harness.daemon import coracle, output_of
from harness.install import assert_restricted
from harness.installed import installed
from harness.monitor import Monitor
from harness.paths import CORACLE, CRDS, INSTALL
from harness.wait import eventually
from harness.yurtappset import new_set


def printed(*flags):
    return json.loads(output_of("manifests", "--image=a", "-ojson", *flags))["items"]


def container_of(objects):
    (container,) = objects[-1]["spec"]["template"]["spec"]["containers"]
    return container


def test_it_applies_in_one_go_and_its_pod_would_do_the_job(private_cluster, tmp_path):
    api = private_cluster.api
    shop = private_cluster.create_namespace()
    flags = ("--crds", CRDS, "--controllers=yurtappset", "-n", shop)

    with installed(private_cluster, CORACLE, *flags) as operator:
        assert_restricted(api, api.refresh(operator.deployment))
        crd = kinds.CRD.new("", "yurtappsets.apps.openyurt.io")
        eventually(lambda: kinds.condition(api.refresh(crd), "Established").get("status") == "True")
        api.create(new_set(shop, "web", {"north": 1}))

        with operator.start(tmp_path / "log") as daemon:
            eventually(lambda: api.list(kinds.DEPLOYMENT, shop), "the set's Deployment")
            assert api.find(kinds.LEASE, "coracle-system", "coracle")
            for probe in ("livenessProbe", "readinessProbe"):
                path = container_of([operator.deployment])[probe]["httpGet"]["path"]
                eventually(lambda path=path: Monitor(daemon).probe(path)[0] == 200, probe)
        assert "forbidden" not in daemon.output()


def test_crds_come_first_and_the_roles_are_those_of_rbac():
    flags = ("-n", "shop", "--volume-usage", "--role-prefix=edge", "--leader-election-id=north")

    crd, namespace, account, *roles, deployment = printed(
        "--crds", CRDS / "appservices.yaml", *flags
    )

    assert crd == yaml.safe_load((CRDS / "appservices.yaml").read_text())
    assert namespace == yaml.safe_load((INSTALL / "namespace.yaml").read_text())
    assert (account["kind"], deployment["kind"]) == ("ServiceAccount", "Deployment")
    assert roles == rbac.printed("--leader-elect", *flags)


def test_a_crd_that_was_saved_from_a_cluster_loses_what_ties_it_to_that_one(tmp_path):
    crd = yaml.safe_load((CRDS / "appservices.yaml").read_text())
    metadata = crd["metadata"] | {"uid": "u-1", "resourceVersion": "5", "generation": 2}
    saved = crd | {"metadata": metadata, "status": {"storedVersions": ["v1"]}}
    path = tmp_path / "saved.yaml"
    path.write_text(yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": [saved]}))

    assert printed("--crds", path)[0] == crd


def test_the_ports_are_those_that_the_arguments_open():
    container = container_of(printed())

    ports = {each["name"]: each["containerPort"] for each in container["ports"]}
    assert f"--metrics-bind-address=:{ports['metrics']}" in container["args"]
    for probe in ("livenessProbe", "readinessProbe"):
        port = ports[container[probe]["httpGet"]["port"]]
        assert f"--health-probe-bind-address=:{port}" in container["args"]


def test_flags_are_passed_on():
    flags = ("-n", "shop", "-nblog", "-l", "zone in (a, b)", "--log-level=debug", "--volume-usage")

    objects = printed("--replicas=3", "--workload-admission=false", *flags)

    assert objects[-1]["spec"]["replicas"] == 3
    assert container_of(objects)["args"][3:] == [
        "--leader-elect",
        "--leader-elect-on-loss=standby",
        "--leader-election-namespace=coracle-system",
        "--namespace=shop",
        "--namespace=blog",
        "--selector=zone in (a, b)",
        "--log-level=debug",
        "--volume-usage",
    ]


def test_without_an_election_two_pods_never_overlap():
    objects = printed("--leader-elect=false")

    assert objects[-1]["spec"]["strategy"] == {"type": "Recreate"}
    assert "leader-elect" not in json.dumps(objects)


def test_a_namespace_that_may_be_shared_is_left_alone():
    objects = printed("--serviceaccount=kube-system:edge")

    assert "Namespace" not in {each["kind"] for each in objects}
    assert kinds.path_of(objects[-1]) == kinds.DEPLOYMENT.path("kube-system", "edge")


def test_the_environment_is_named_but_never_printed():
    result = coracle("manifests", "--image=a", env={"XDS_HOST_IP": "192.0.2.77"})

    assert "192.0.2.77" not in result.stdout + result.stderr
    assert "XDS_HOST_IP is not printed; put it in the Secret 'coracle-system/coracle-env'" in (
        result.stderr
    )
    reference = {"name": "coracle-env", "key": "XDS_HOST_IP", "optional": True}
    variables = container_of(list(yaml.safe_load_all(result.stdout)))["env"]
    assert {"name": "XDS_HOST_IP", "valueFrom": {"secretKeyRef": reference}} in variables


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("", 2, "--image is required"),
        ("--image=", 2, "--image: '' is not the name of an image"),
        ("--image=a --replicas=two", 2, "--replicas: 'two' is not a number from 1 to 100"),
        ("--image=a --replicas=2 --leader-elect=false", 2, "above 1 needs --leader-elect"),
        ("--image=a --serviceaccount=a", 2, "--serviceaccount: 'a' is not a namespace and a name"),
        (f"--image=a --serviceaccount=a:{'b' * 64}", 2, "at most 63 characters"),
        ("--image=a -n Shop", 2, "--namespace: 'Shop' is not a namespace"),
        ("--image=a --workload-admission", 2, "--workload-admission turns on a webhook"),
        ("--image=a --crds=absent.yaml", 1, "absent.yaml"),
        ("--image=a --crds=/dev/null", 1, "--crds: the files hold no object"),
        ("--image=a --crds=-", 1, "--crds: Secret 'key' is not a CustomResourceDefinition"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_printed(flags, status, message):
    result = coracle("manifests", *flags.split(), stdin=json.dumps(kinds.SECRET.new("a", "key")))

    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
