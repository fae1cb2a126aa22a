"""Who uses each claim, on a control plane with the real workload and volume controllers."""

import json
import signal

import pytest

from harness import kinds, rbac
from harness.daemon import coracle, output_of
from harness.paths import EXAMPLES, UPSTREAM
from harness.stand_in import StandIn
from harness.volumes import (
    TAPP_GROUPS,
    install_tapps,
    new_claim,
    new_cron_job,
    new_workload,
    pod_spec,
    summary_of,
    users_of,
)
from harness.wait import eventually, eventually_equal
from harness.webhook import WEBHOOK_FLAGS, Webhook, certificate_flags, new_review

pytestmark = pytest.mark.xdist_group("volumes")


@pytest.fixture(scope="module")
def cluster():
    with rbac.confined_cluster() as own:
        install_tapps(own)
        own.install_crds()
        own.start_workload_controllers()
        yield own


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(None, "--controllers=volumes").wait_until_started("volumes")


@pytest.fixture
def expect_users(api, namespace, daemon):
    return lambda claim, *users: eventually_equal(
        lambda: users_of(api, namespace, claim), list(users)
    )


def test_the_example_settles_and_is_collected(
    api, kubectl, audit, namespace, daemon, start_daemon, expect_users
):
    kubectl("apply", "-n", namespace, "-f", EXAMPLES / "volumes")

    expect_users("orders", "Deployment/orders")
    eventually_equal(lambda: summary_of(api, namespace, "orders")["status"], ["InUse"])
    eventually_equal(lambda: summary_of(api, namespace, "old-exports")["status"], ["Available"])
    assert '["InUse"]' in kubectl("get", "pvcr", "-n", namespace, "orders")

    mark = audit.mark_when_quiet()
    daemon.stop()
    start_daemon(None, "--controllers=volumes").wait_until_started("volumes")
    assert audit.summary("", "", mark) == []

    kubectl("delete", "pvc", "-n", namespace, "old-exports")
    eventually_equal(lambda: api.find(kinds.CLAIM_RUNTIME, namespace, "old-exports"), None)


@pytest.mark.skipif(not UPSTREAM.exists(), reason="needs upstream's examples")
def test_upstreams_examples(api, kubectl, audit, namespace, expect_users):
    examples = UPSTREAM / "volumes/examples"
    kubectl("apply", "-n", namespace, "-f", examples / "volume-decorator")
    kubectl("apply", "-n", namespace, "-f", examples / "tapp/example-tapp-volume.yaml")
    for instance in (1, 2):
        api.create(new_claim(namespace, f"www-example-tapp-{instance}"))

    expect_users("cephfs-pvc", "Deployment/csi-demo-deploy")
    expect_users("rbd-pvc", "Pod/csi-demo-pod", "StatefulSet/csi-demo-sts", "TApp/csi-demo-tapp")
    expect_users("www-example-tapp-1", "TApp/example-tapp")
    expect_users("www-example-tapp-2")
    workloads = summary_of(api, namespace, "rbd-pvc")["workloads"]
    assert [each["readOnly"] for each in workloads] == [True, False, False]

    mark = audit.mark_when_quiet(namespace, 1)
    assert audit.summary(namespace, "", mark) == []


def test_a_finished_job_releases_its_claim(api, namespace, expect_users):
    api.create(new_claim(namespace, "data"))
    api.create(new_workload(kinds.JOB, namespace, "backup", pod_spec("data", nodeName="node-a")))
    eventually_equal(lambda: summary_of(api, namespace, "data")["mountedNodes"], ["node-a"])
    expect_users("data", "Job/backup")

    (pod,) = api.list(kinds.POD, namespace)
    api.patch(pod, {"status": {"phase": "Succeeded"}}, "status")

    expect_users("data")
    assert summary_of(api, namespace, "data")["mountedNodes"] == []


@pytest.mark.parametrize("group", TAPP_GROUPS)
def test_a_finished_tapp_releases_its_claim(api, namespace, expect_users, group):
    kind = kinds.Kind(f"{group}/v1", "TApp", "tapps")
    api.create(new_claim(namespace, "data"))
    tapp = api.create(new_workload(kind, namespace, "train", pod_spec("data"), replicas=2))
    expect_users("data", "TApp/train")

    api.patch(tapp, {"status": {"appStatus": "Succ", "observedGeneration": 1}}, "status")
    expect_users("data")

    api.patch(tapp, {"spec": {"replicas": 3, "templates": ["of the wrong type"]}})
    expect_users("data", "TApp/train")


def test_an_edited_template_releases_its_claim_with_its_last_pod(api, namespace, expect_users):
    for name in ("old", "new"):
        api.create(new_claim(namespace, name))
    web = api.create(new_workload(kinds.DEPLOYMENT, namespace, "web", pod_spec("old")))
    eventually(lambda: api.refresh(web)["status"]["readyReplicas"])

    api.patch(web, {"spec": {"paused": True, "template": {"spec": pod_spec("new")}}})
    expect_users("new", "Deployment/web")
    expect_users("old", "Deployment/web")

    api.patch(web, {"spec": {"paused": False}})
    expect_users("old")


def test_claims_that_kubernetes_makes_have_their_users(api, namespace, expect_users):
    template = {"metadata": {"name": "files"}, "spec": new_claim("", "")["spec"]}
    pod = pod_spec("hidden")
    api.create(
        new_workload(kinds.STATEFUL_SET, namespace, "db", pod, volumeClaimTemplates=[template])
    )
    scratch = {"name": "scratch", "ephemeral": {"volumeClaimTemplate": {"spec": template["spec"]}}}
    api.create(kinds.POD.new(namespace, "shell", spec=pod | {"volumes": [scratch]}))

    expect_users("files-db-0", "StatefulSet/db")
    expect_users("shell-scratch", "Pod/shell")


def test_a_workload_that_cannot_start_gets_an_event(api, namespace, daemon):
    api.create(new_claim(namespace, "data", "ReadWriteOncePod"))
    web = api.create(new_workload(kinds.DEPLOYMENT, namespace, "web", pod_spec("data"), replicas=2))

    (event,) = eventually(lambda: api.events(web, "VolumeConflict"))

    message = 'TooManyPods: claim "data" allows one pod, but Deployment/web runs 2 pods'
    assert (event["type"], event["message"]) == ("Warning", message)
    assert summary_of(api, namespace, "data")["conflicts"][0]["message"] == message


def test_roles_without_cron_jobs_forget_none_and_keep_the_webhook(
    cluster, api, namespace, daemon, start_daemon, expect_users
):
    api.create(new_claim(namespace, "data", "ReadWriteOncePod"))
    api.create(new_cron_job(namespace, "nightly", pod_spec("data")))
    expect_users("data", "CronJob/nightly")
    daemon.stop()

    (role,) = (each for each in rbac.printed("--controllers=volumes") if "rules" in each)
    for rule in role["rules"]:
        rule["resources"] = [each for each in rule["resources"] if each != "cronjobs"]
    kubeconfig = cluster.write_kubeconfig(cluster.token_with(role["rules"]))
    flags = ["--controllers=volumes", *WEBHOOK_FLAGS, *certificate_flags(cluster.serving)]
    older = start_daemon(kubeconfig, *flags)
    webhook = Webhook(older, cluster.authority.certificate).wait_until_judging(namespace)

    api.create(new_workload(kinds.STATEFUL_SET, namespace, "db", pod_spec("data")))
    expect_users("data", "CronJob/nightly", "StatefulSet/db")
    shell = kinds.POD.new(namespace, "shell", spec=pod_spec("data"))
    assert not webhook.ask(new_review(shell))["allowed"]
    older.stop(signal.SIGINT)


@pytest.mark.slow
def test_an_object_left_by_an_earlier_claim_is_taken_over(private_cluster, start_daemon):
    api = private_cluster.api  # It has no garbage collector to get there first.
    private_cluster.install_crds()
    start_daemon(private_cluster.daemon_kubeconfig, "--controllers=volumes")

    def owner_uid():
        runtime = api.find(kinds.CLAIM_RUNTIME, "default", "data") or {}
        return runtime["metadata"]["ownerReferences"][0]["uid"]

    for _ in range(2):
        claim = api.create(new_claim("default", "data"))
        eventually_equal(owner_uid, claim["metadata"]["uid"])
        api.patch(claim, {"metadata": {"finalizers": None}})
        api.delete(claim)


@pytest.fixture
def shop(cluster, api, namespace):
    """The flags for looking at a namespace with a contested claim and an unused one."""
    api.create(new_claim(namespace, "data", "ReadWriteOncePod", storageClassName="fast"))
    api.create(new_claim(namespace, "spare"))
    api.create(new_workload(kinds.DEPLOYMENT, namespace, "web", pod_spec("data"), replicas=2))
    return [f"--kubeconfig={cluster.kubeconfig}", "-n", namespace]


def test_get_needs_no_daemon(shop, namespace):
    rows = [line.split() for line in output_of("get", "volumes", *shop).splitlines()]
    unused = json.loads(output_of("get", "pvc", "--unused", "-o", "json", *shop))

    assert rows == [
        ["NAMESPACE", "NAME", "STATUS", "CAPACITY", "WORKLOADS", "NODES", "CONFLICTS", "WARNINGS"],
        [namespace, "data", "Creating", "-", "Deployment/web", "-", "1", "-"],
        [namespace, "spare", "Creating", "-", "-", "-", "-", "-"],
    ]
    assert unused["items"] == [
        {
            "namespace": namespace,
            "name": "spare",
            "status": ["Creating"],
            "volume": "",
            "storage_class": "",
            "capacity": "",
            "access_modes": ["ReadWriteOnce"],
            "usage_bytes": 0,
            "nodes": [],
            "workloads": [],
            "conflicts": [],
            "warnings": [],
        }
    ]


def test_describe_says_the_same_of_a_dump(shop, kubectl, namespace):
    dump = kubectl("get", "pvc,deployments,replicasets,pods", "-n", namespace, "-o", "yaml")

    live = output_of("describe", "volume", "data", *shop)

    assert ["Deployment", "web", "2", "no"] in [line.split() for line in live.splitlines()]
    assert "TooManyPods: " in live
    assert coracle("describe", "volume/data", "-f", "-", stdin=dump).stdout == live


def ask_files(objects, *words):
    result = coracle(*words, "-f", "-", stdin="\n---\n".join(map(json.dumps, objects)))
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_a_claim_that_a_template_names_is_not_unused():
    own = {"metadata": {"name": "files"}}
    mount = {"name": "files", "mountPath": "/files", "claimName": "e"}
    objects = [
        *(new_claim("shop", name) for name in ("a", "b", "c", "d", "e", "files-db-3", "spare")),
        kinds.APP_SERVICE.new("shop", "new", spec={"image": "app:1", "volumes": [mount]}),
        new_cron_job("shop", "nightly", pod_spec("a")),
        new_cron_job("shop", "paused", pod_spec("b"), suspend=True),
        new_cron_job("elsewhere", "nightly", pod_spec("spare")),
        new_workload(kinds.JOB, "shop", "queued", pod_spec("c"), suspend=True),
        new_workload(
            kinds.STATEFUL_SET, "shop", "db", pod_spec("d"), replicas=0, volumeClaimTemplates=[own]
        ),
        new_workload(kinds.DEPLOYMENT, "shop", "stopped", pod_spec("d"), replicas=0),
    ]

    unused = json.loads(ask_files(objects, "get", "volumes", "--unused", "-ojson"))

    assert [each["name"] for each in unused["items"]] == ["spare"]


def test_get_and_describe_warn_of_a_disk_that_two_workloads_share():
    default = kinds.STORAGE_CLASS.new("", "gp2", provisioner="kubernetes.io/aws-ebs")
    default["metadata"]["annotations"] = {"storageclass.kubernetes.io/is-default-class": "true"}
    objects = [
        default,
        new_claim("shop", "data"),
        new_workload(kinds.DEPLOYMENT, "shop", "web", pod_spec("data")),
        new_workload(kinds.STATEFUL_SET, "shop", "db", pod_spec("data")),
    ]

    table = ask_files(objects, "get", "volumes")
    text = ask_files(objects, "describe", "volume/data")
    record = json.loads(ask_files(objects, "describe", "volume/data", "-ojson"))

    assert table.split()[-1] == "RolloutMayStall,SharedWithOther"
    assert record["conflicts"] == []
    assert [(each["name"], each["reason"]) for each in record["warnings"]] == [
        ("web", "SharedWithOther"),
        ("web", "RolloutMayStall"),
        ("db", "SharedWithOther"),
    ]
    assert all(each["message"] in text.partition("Warnings:")[2] for each in record["warnings"])


def test_the_object_has_limits_but_get_counts_every_user():
    pods = [kinds.POD.new("shop", f"p{i:04}", spec=pod_spec("data")) for i in range(1003)]
    objects = [new_claim("shop", "data", "ReadWriteOncePod"), *pods]
    dump = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})

    rendered = coracle("render", "--controllers=volumes", "-f", "-", "-o", "json", stdin=dump)
    table = coracle("get", "volumes", "-f", "-", stdin=dump)

    (summary,) = (each["Spec"] for each in json.loads(rendered.stdout)["items"] if "Spec" in each)
    assert [each["name"] for each in summary["workloads"]] == [f"p{i:04}" for i in range(1000)]
    assert [each["name"] for each in summary["conflicts"]] == [f"p{i:04}" for i in range(1, 101)]
    assert "Pod/p0002,+1000 " in table.stdout


def test_a_tenant_can_look_without_cluster_wide_rights(shop, cluster, namespace):
    resources = ["persistentvolumeclaims", "pods", "jobs", "tapps"]
    rules = [
        {"apiGroups": ["*"], "resources": resources, "verbs": ["list", "watch"]},
        {"apiGroups": ["apps"], "resources": ["*"], "verbs": ["list", "watch"]},
    ]
    kubeconfig = cluster.write_kubeconfig(cluster.token_with(rules))

    def look():
        result = coracle("get", "volumes", "-n", namespace, f"--kubeconfig={kubeconfig}")
        return result if result.returncode == 0 else None

    result = eventually(look, "the role to take effect")
    assert "Deployment/web" in result.stdout
    assert "listing persistentvolumes is forbidden" in result.stderr

    unused = coracle("get", "volumes", "--unused", "-n", namespace, f"--kubeconfig={kubeconfig}")
    assert (unused.returncode, unused.stdout) == (1, "")
    assert "unused without the right to list cronjobs.batch" in unused.stderr


def test_get_needs_no_aggregated_discovery(tmp_path):
    """Kubernetes before 1.30 lists each group's kinds in a document of its own."""
    with StandIn(tmp_path) as server:
        claims = {"metadata": {"resourceVersion": "1"}, "items": [new_claim("shop", "data")]}
        server.bodies[kinds.CLAIM.path()] = json.dumps(claims).encode()
        flag = f"--kubeconfig={server.write_kubeconfig()}"

        assert "data" in output_of("get", "volumes", "-A", flag)


@pytest.mark.parametrize("words", [["tenants"], ["volumes", "data"]])
def test_unused_is_for_a_list_of_volumes(words):
    result = coracle("get", *words, "--unused")

    assert result.returncode == 2
    assert "--unused is for volumes" in result.stderr


@pytest.mark.parametrize("flag", ["--workload-admission", "--volume-usage"])
def test_its_switches_are_refused_without_the_controller(flag):
    result = coracle("run", "--controllers=-volumes", flag)

    assert result.returncode == 2
    assert f"{flag} needs the controller 'volumes'" in result.stderr
