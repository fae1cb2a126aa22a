"""The agent between two real API servers. No controller manager runs, to collect garbage."""

import base64
import json
from datetime import datetime, timedelta, timezone

import pytest

from harness import kinds, rbac
from harness.agent import Site, applying, config, identifier, manifest_conditions
from harness.api import ApiError
from harness.cluster import Cluster
from harness.daemon import coracle
from harness.hybrid import DISCOVERY, HOSTING, MANIFEST_WORK, install_dialect
from harness.kinds import CONFIG_MAP, DEPLOYMENT, JOB, SECRET, Kind, condition
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.wait import eventually, eventually_equal, settled

pytestmark = pytest.mark.xdist_group("agent")

LONG_AGO = "2020-01-01T00:00:00Z"
SOURCE = "core.hybridapp.io/source-object"


@pytest.fixture(scope="module")
def planes():
    with Cluster() as hub, Cluster() as cluster:
        install_dialect(hub, MANIFEST_WORK)
        yield hub, cluster


@pytest.fixture
def idle_site(planes, tmp_path, request):
    with Site(*planes, tmp_path) as site:
        request.node.daemons = site.agents
        yield site


@pytest.fixture
def site(idle_site):
    idle_site.start()
    return idle_site


def deployment(site, name="web", image="web:1", **spec):
    labels = {"app": name}
    pod = {
        "metadata": {"labels": labels, "creationTimestamp": None},
        "spec": {"containers": [{"name": "main", "image": image}]},
    }
    spec |= {"selector": {"matchLabels": labels}, "template": pod}
    return DEPLOYMENT.new(site.namespace, name, spec=spec)


def image_of(site, name="web"):
    return site.find(DEPLOYMENT, name)["spec"]["template"]["spec"]["containers"][0]["image"]


def set_image(site, image):
    path = "/spec/template/spec/containers/0/image"
    site.api.patch(site.find(DEPLOYMENT, "web"), [{"op": "replace", "path": path, "value": image}])


def data_of(site, name):
    return site.find(CONFIG_MAP, name).get("data")


def uid_of(obj):
    return obj.get("metadata", {}).get("uid")


def owners_of(obj):
    return [each["uid"] for each in obj["metadata"].get("ownerReferences", [])]


def failures_of(work):
    applied = manifest_conditions(work, "Applied")
    return [each["message"] if each["status"] == "False" else "" for each in applied]


def feedback_of(work, position=0):
    entry = work["status"]["resourceStatus"]["manifests"][position]
    values = entry.get("statusFeedback", {}).get("values", [])
    return {
        each["name"]: next(value for key, value in each["fieldValue"].items() if key != "type")
        for each in values
    }


def paths(**by_name):
    entries = [{"name": name, "path": path} for name, path in by_name.items()]
    return [{"type": "JSONPaths", "jsonPaths": entries}]


# Delivering.


def test_a_custom_object_arrives_though_it_comes_before_its_crd_and_namespace(site):
    group, namespace = f"{site.name}.example.com", f"new-{site.name}"
    widget = Kind(f"{group}/v1", "Widget", "widgets")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
    }
    since = site.cluster.audit.mark()
    work = site.send(
        "app",
        widget.new(namespace, "one", spec={"size": 3}),
        CONFIG_MAP.new(namespace, "settings"),
        kinds.CRD.new("", f"widgets.{group}", spec=spec),
        kinds.NAMESPACE.new("", namespace),
    )
    work = site.reported(site.reported(work, "True"), "True", "Available")

    made = site.api.find(widget, namespace, "one")
    assert made["spec"] == {"size": 3}
    assert owners_of(made) == [uid_of(site.applied_work(work))]
    assert [each.code for each in site.cluster.audit.writes(namespace, "configmaps", since)] == [
        201
    ]

    site.hub.api.delete(work)
    site.reported(work, "True", "Deleting")  # Nothing here finishes deleting the namespace.
    eventually(lambda: not site.api.find(kinds.CRD, "", f"widgets.{group}"))
    eventually(lambda: not site.api.find(CONFIG_MAP, namespace, "settings"))


def test_it_prunes_what_a_work_drops_and_all_when_the_work_goes(site):
    first, second = site.config_map("first", a="1"), site.config_map("second", a="1", b="2")
    work = site.send("app", first, second)
    work = site.edit(work, site.config_map("second", a="3"))
    eventually(lambda: not site.find(CONFIG_MAP, "first"))
    assert data_of(site, "second") == {"a": "3"}
    eventually_equal(
        lambda: [each["name"] for each in site.applied_work(work)["status"]["appliedResources"]],
        ["second"],
    )

    site.withdraw(work)
    assert not site.find(CONFIG_MAP, "second")
    assert not site.applied_work(work)
    assert site.api.list(SECRET, site.home) == []


@pytest.mark.parametrize(
    "strategy", [{"type": "Update"}, applying(force=True)], ids=["update", "apply"]
)
def test_drift_is_repaired_and_a_restart_writes_nothing(site, strategy):
    web = deployment(site)
    secret = SECRET.new(site.namespace, "login", stringData={"password": "correct horse"})
    configs = [config(each, updateStrategy=strategy) for each in (web, secret)]
    work = site.send("app", web, secret, manifestConfigs=configs)

    set_image(site, "web:wrong")
    eventually_equal(lambda: image_of(site), "web:1")
    gone = site.find(SECRET, "login")
    site.api.delete(gone)
    eventually(lambda: uid_of(site.find(SECRET, "login")) not in (None, uid_of(gone)))
    site.reported(work, "True", "Available")

    marks = [each.audit.mark_when_quiet() for each in (site.hub, site.cluster)]
    site.agent.stop()
    site.start().wait_until_started("manifestwork")
    assert settled(lambda: site.cluster.audit.writes(since=marks[1])) == []
    assert site.hub.audit.writes(since=marks[0]) == []

    for agent in site.agents:
        assert "correct horse" not in agent.output()
        assert base64.b64encode(b"correct horse").decode() not in agent.output()
    assert "horse" not in json.dumps(site.applied_work(work))


def test_an_apply_without_force_reports_a_conflict_and_leaves_other_fields(site):
    web = deployment(site)
    work = site.send("app", web, manifestConfigs=[config(web, updateStrategy=applying())])
    site.api.patch(site.find(DEPLOYMENT, "web"), {"spec": {"replicas": 5}})
    work = site.edit(work, deployment(site, image="web:2"))
    assert (image_of(site), site.find(DEPLOYMENT, "web")["spec"]["replicas"]) == ("web:2", 5)

    set_image(site, "web:mine")
    assert "conflict" in failures_of(site.reported(work, "False"))[0]
    assert image_of(site) == "web:mine"
    set_image(site, "web:2")
    site.reported(work, "True")


def test_a_deployables_object_is_forced_back_without_asking_the_hub(site):
    web = deployment(site)
    work = site.new_work("app", web, manifestConfigs=[config(web, updateStrategy=applying())])
    work["metadata"]["annotations"] = {HOSTING: "shop/web"}
    work["metadata"]["labels"] = {
        HOSTING: "web",
        "core.hybridapp.io/controlled-by": "hybriddeployable",
    }
    site.reported(site.hub.api.create(work), "True")
    with site.offline():
        set_image(site, "web:wrong")
        eventually_equal(lambda: image_of(site), "web:1")


def test_ignored_fields_are_left_to_the_cluster(site):
    ignored = [
        {"condition": "OnSpokePresent", "jsonPaths": [".spec.replicas"]},
        {"condition": "OnSpokeChange", "jsonPointers": ["/spec/minReadySeconds"]},
    ]
    web = deployment(site, replicas=2, minReadySeconds=1)
    strategy = applying(force=True, ignoreFields=ignored)
    work = site.send("app", web, manifestConfigs=[config(web, updateStrategy=strategy)])

    def fields():
        spec = site.find(DEPLOYMENT, "web")["spec"]
        return spec["replicas"], spec["minReadySeconds"]

    assert fields() == (2, 1)
    site.api.patch(site.find(DEPLOYMENT, "web"), {"spec": {"replicas": 7, "minReadySeconds": 9}})
    set_image(site, "web:wrong")
    eventually_equal(lambda: image_of(site), "web:1")
    assert fields() == (7, 9)
    site.edit(work, deployment(site, image="web:2", replicas=2, minReadySeconds=1))
    assert fields() == (7, 1)


def test_ignored_fields_of_one_name_keep_a_value_each(site):
    def containers(*levels):
        return [
            {"name": name, "image": "web:1", "env": [{"name": "LEVEL", "value": level}]}
            for name, level in zip(("first", "second"), levels, strict=True)
        ]

    def levels():
        pod = site.find(DEPLOYMENT, "web")["spec"]["template"]["spec"]
        return [each["env"][0]["value"] for each in pod["containers"]]

    path = ".spec.template.spec.containers[*].env[*].value"
    ignored = [{"condition": "OnSpokePresent", "jsonPaths": [path]}]
    web = deployment(site)
    web["spec"]["template"]["spec"]["containers"] = containers("info", "debug")
    strategy = applying(force=True, ignoreFields=ignored)
    work = site.send("app", web, manifestConfigs=[config(web, updateStrategy=strategy)])

    web["spec"]["template"]["spec"]["containers"] = containers("warn", "error")
    site.edit(work, web)

    assert levels() == ["info", "debug"]


def test_create_only_and_read_only_write_no_content(site):
    once, seen = site.config_map("once", a="1"), site.config_map("seen", a="1")
    configs = [
        config(once, updateStrategy={"type": "CreateOnly"}),
        config(seen, updateStrategy={"type": "ReadOnly"}, feedbackRules=paths(a=".data.a")),
    ]
    work = site.send("app", once, seen, manifestConfigs=configs)
    assert [each["status"] for each in manifest_conditions(work, "Available")] == ["True", "False"]

    site.api.create(site.config_map("seen", a="theirs"))
    work = site.edit(work, site.config_map("once", a="2"), seen)
    assert feedback_of(site.reported(work, "True", "Available"), 1) == {"a": "theirs"}
    assert data_of(site, "once") == {"a": "1"}
    site.withdraw(work)
    assert (data_of(site, "once"), data_of(site, "seen")) == (None, {"a": "theirs"})


def test_only_a_star_is_special_in_the_name_of_a_config(site):
    names = ("web-1", "db", "api")
    patterns = (CONFIG_MAP.new("*", each) for each in ("w*-1", "d?", "ap[i]"))
    configs = [config(each, updateStrategy={"type": "ReadOnly"}) for each in patterns]
    site.send("app", *map(site.config_map, names), manifestConfigs=configs)
    assert [name for name in names if site.find(CONFIG_MAP, name)] == ["db", "api"]


def test_an_update_of_a_pods_labels_keeps_what_admission_has_added(site):
    spec = {"containers": [{"name": "main", "image": "web:1"}]}
    added = {"volumes": [{"name": "token", "emptyDir": {}}]}
    before = site.api.create(kinds.POD.new(site.namespace, "web", spec=spec | added))

    pod = kinds.POD.new(site.namespace, "web", spec=spec)
    pod["metadata"]["labels"] = {"tier": "front"}
    work = site.new_work("app", pod)
    work["metadata"]["annotations"] = {"coracle.dev/adopt": "true"}
    assert failures_of(site.reported(site.hub.api.create(work))) == [""]
    after = site.api.refresh(before)
    assert (after["metadata"]["labels"], after["spec"]) == ({"tier": "front"}, before["spec"])


def test_orphans_outlive_their_work_even_if_asked_for_at_the_last_moment(site):
    kept, lost, late = (site.config_map(name, a="1") for name in ("kept", "lost", "late"))
    rules = {"orphaningRules": [identifier(kept)]}
    option = {"propagationPolicy": "SelectivelyOrphan", "selectivelyOrphans": rules}
    site.withdraw(site.send("some", kept, lost, deleteOption=option))

    work = site.send("all", late)
    with site.offline():
        site.hub.api.patch(work, {"spec": {"deleteOption": {"propagationPolicy": "Orphan"}}})
        site.hub.api.delete(work)
    eventually(lambda: not site.hub.api.find(kinds.MANIFEST_WORK, site.name, "all"))
    assert not site.find(CONFIG_MAP, "lost")
    assert [owners_of(site.find(CONFIG_MAP, name)) for name in ("kept", "late")] == [[], []]

    site.send("again", site.config_map("kept", a="2"))
    assert data_of(site, "kept") == {"a": "2"}


def test_an_object_of_two_works_stays_until_both_have_gone(site):
    shared = site.config_map("shared", a="1")
    configs = [config(shared, updateStrategy=applying())]
    works = [site.send(name, shared, manifestConfigs=configs) for name in ("one", "two")]
    assert len(owners_of(site.find(CONFIG_MAP, "shared"))) == 2
    site.withdraw(works[0])
    assert owners_of(site.find(CONFIG_MAP, "shared")) == [uid_of(site.applied_work(works[1]))]
    site.withdraw(works[1])
    assert not site.find(CONFIG_MAP, "shared")


def test_feedback_follows_the_object_and_never_shows_a_secret(site):
    web = deployment(site)
    secret = SECRET.new(site.namespace, "login", stringData={"password": "correct horse"})
    rules = [{"type": "WellKnownStatus"}, *paths(image=".spec..image", app=".metadata.name")]
    configs = [
        config(web, feedbackRules=rules),
        config(secret, feedbackRules=paths(kind=".type", one=".data.password", all=".data")),
    ]
    work = site.send("app", web, secret, manifestConfigs=configs)
    site.api.patch(site.find(DEPLOYMENT, "web"), {"status": {"replicas": 1}}, "status")
    eventually_equal(lambda: feedback_of(site.hub.api.refresh(work)), {"Replicas": 1, "app": "web"})
    assert "'image'" in manifest_conditions(work, "StatusFeedbackSynced")[0]["message"]
    assert feedback_of(work, 1) == {"kind": "Opaque"}


def test_feedback_that_ocms_crd_would_refuse_is_left_out(site):
    one = site.config_map("one", a="x" * 2000)
    rules = paths(text=".data.a", mapping=".data")
    work = site.send("app", one, manifestConfigs=[config(one, feedbackRules=rules)])
    work = site.reported(work, "True", "Available")
    assert [*feedback_of(work)] == ["text"]
    assert "1024 bytes" in manifest_conditions(work, "StatusFeedbackSynced")[0]["message"]


def test_a_job_that_is_complete_does_not_run_again(site):
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "job:1"}]}
    job = JOB.new(site.namespace, "once", spec={"template": {"spec": pod}})
    rules = [{"type": "WellKnownConditions", "condition": "Complete"}]
    configs = [config(job, conditionRules=rules, updateStrategy=applying())]
    work = site.send("app", job, manifestConfigs=configs)
    assert condition(work, "Complete")["status"] == "False"

    ended = [{"type": each, "status": "True"} for each in ("FailureTarget", "Failed")]
    status = {"startTime": LONG_AGO, "conditions": ended}
    site.api.patch(site.find(JOB, "once"), {"status": status}, "status")
    site.reported(work, "True", "Complete")
    site.api.delete(site.find(JOB, "once"), propagationPolicy="Background")
    work = site.reported(work, "False", "Available")
    assert condition(work, "Complete")["status"] == "True"

    # Neither a passing mistake nor a second Job that cannot be created makes a difference.
    site.edit(work, job, deleteOption={"propagationPolicy": "orphan"})
    option = {"propagationPolicy": None, "ttlSecondsAfterFinished": 0}
    unserved = JOB.new(site.namespace, "later") | {"apiVersion": "batch/v1beta1"}
    assert (
        condition(site.edit(work, job, unserved, deleteOption=option), "Complete")["status"]
        == "False"
    )

    site.hub.api.patch(work, {"spec": {"workload": {"manifests": [job]}}})
    eventually(lambda: not site.hub.api.find(kinds.MANIFEST_WORK, site.name, "app"))
    assert len(site.cluster.audit.writes(site.namespace, "jobs")) == 1


@pytest.mark.slow
def test_a_watch_ends_with_the_last_use_of_its_kind(idle_site):
    site = idle_site
    monitor = Monitor(site.start(*MONITOR_FLAGS))
    work = site.send("app", site.config_map("one", a="1"))
    assert monitor.values("coracle_cache_objects", kind="ConfigMap")[0] > 0
    site.withdraw(work)
    eventually(lambda: not any(monitor.values("coracle_cache_objects", kind="ConfigMap")))


# Mistakes.


def test_a_bad_manifest_fails_alone_with_its_cause(site):
    good, jq, cel, odd = (site.config_map(name, a="1") for name in ("good", "jq", "cel", "odd"))
    untyped = deployment(site, replicas="many")
    cases = [
        (Kind("example.com/v1", "Gadget", "gadgets").new(site.namespace, "x"), "no kind 'Gadget'"),
        (site.config_map("Bad_Name"), "RFC 1123"),
        (CONFIG_MAP.new("", "homeless"), "needs a 'metadata.namespace'"),
        (CONFIG_MAP.new("nowhere", "lost"), '"nowhere" not found'),
        ({"kind": "ConfigMap"}, "needs an 'apiVersion'"),
        (SECRET.new(site.namespace, "pin", stringData={"pin": 7391}), "'stringData.pin' must be"),
        (untyped, "replicas"),
        (jq, "jq"),
        (cel, "CEL"),
        (odd, "'updateStrategy.type: Replace'"),
        (good, ""),
        (good, "an earlier manifest"),
    ]
    configs = [
        config(untyped, updateStrategy=applying()),
        config(jq, updateStrategy=applying(ignoreFields=[{"jqPathExpressions": [".data"]}])),
        config(cel, conditionRules=[{"type": "CEL", "condition": "Done"}]),
        config(odd, updateStrategy={"type": "Replace"}),
    ]
    work = site.send("app", *(each for each, _ in cases), manifestConfigs=configs)
    for failure, (_, cause) in zip(failures_of(work), cases, strict=True):
        assert cause in failure and bool(failure) == bool(cause)
    assert "7391" not in json.dumps(work["status"]["resourceStatus"]["manifests"][5]["conditions"])
    assert [each["metadata"]["name"] for each in site.api.list(CONFIG_MAP, site.namespace)] == [
        "good"
    ]

    site.edit(work, good)
    site.reported(work, "True")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"executor": {"subject": {"type": "ServiceAccount"}}}, "'spec.executor'"),
        ({"deleteOption": {"propagationPolicy": "orphan"}}, "'propagationPolicy: orphan'"),
    ],
)
def test_a_work_with_an_unsupported_option_changes_and_deletes_nothing(site, spec, cause):
    work = site.send("app", site.config_map("one", a="1"), site.config_map("two", a="1"))
    work = site.edit(work, site.config_map("one", a="2"), **spec)
    assert cause in condition(work, "Applied")["message"]
    site.withdraw(work)
    assert [data_of(site, name) for name in ("one", "two")] == [{"a": "1"}] * 2
    assert owners_of(site.find(CONFIG_MAP, "one")) == []


def test_a_work_past_the_limits_says_so(site):
    many = [site.config_map(f"n{each}") for each in range(1001)]
    assert "more than 1000" in condition(site.send("many", *many), "Applied")["message"]
    large = site.config_map("large", a="x" * 900_000)
    assert "800 KiB" in condition(site.send("large", large), "Applied")["message"]


def test_a_slip_in_a_manifests_kind_namespace_or_name_prunes_nothing(site):
    one = site.config_map("one", a="1")
    work = site.send("app", one, SECRET.new(site.namespace, "dropped"))
    before = site.find(CONFIG_MAP, "one")
    for slip in (
        one | {"kind": "Configmap"},
        CONFIG_MAP.new("shpo", "one"),
        site.config_map("One"),
    ):
        site.edit(work, slip)
    eventually(lambda: not site.find(SECRET, "dropped"))
    assert settled(lambda: site.find(CONFIG_MAP, "one"), 0.3) == before

    site.edit(work, site.config_map("two"))
    eventually(lambda: not site.find(CONFIG_MAP, "one"))


def test_an_update_keeps_what_the_cluster_has_filled_in(site):
    def manifests(version):
        volume = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"]}
        hook = {
            "name": "never.example.com",
            "clientConfig": {"url": "https://127.0.0.1:1"},
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        }
        made = [
            kinds.VOLUME.new("", site.name, spec=volume | {"hostPath": {"path": "/x"}}),
            kinds.WEBHOOK_CONFIGURATION.new("", site.name, webhooks=[hook]),
            SECRET.new(site.namespace, "token", type="kubernetes.io/service-account-token"),
        ]
        for each in made:
            notes = {"kubernetes.io/service-account.name": "any", "version": version}
            each["metadata"] |= {"annotations": notes, "finalizers": [f"example.com/v{version}"]}
        return made

    volume, hooks, token = manifests("1")
    work = site.send("app", volume, hooks, token)
    site.api.patch(volume, {"spec": {"claimRef": {"name": "data", "namespace": site.namespace}}})
    site.api.patch(
        hooks, [{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "eA=="}]
    )
    site.api.patch(token, {"data": {"token": "eA=="}})

    assert failures_of(site.edit(work, *manifests("2"))) == [""] * 3
    assert site.api.refresh(volume)["spec"]["claimRef"]["name"] == "data"
    assert site.api.refresh(hooks)["webhooks"][0]["clientConfig"]["caBundle"] == "eA=="
    assert site.api.refresh(token)["data"] == {"token": "eA=="}
    assert "example.com/v2" in site.api.refresh(token)["metadata"]["finalizers"]


def test_a_repair_that_failed_does_not_make_its_manifest_new(site):
    web = deployment(site, replicas=1)
    strategy = applying(
        ignoreFields=[{"condition": "OnSpokeChange", "jsonPaths": [".spec.replicas"]}]
    )
    work = site.send("app", web, manifestConfigs=[config(web, updateStrategy=strategy)])
    site.api.patch(web, {"spec": {"replicas": 7}})
    set_image(site, "web:mine")
    site.reported(work, "False")
    set_image(site, "web:1")
    site.reported(work, "True")
    assert site.find(DEPLOYMENT, "web")["spec"]["replicas"] == 7


def test_an_orphan_is_repaired_when_emptied_and_outlives_another_work_that_owns_it(site):
    shared = site.config_map("shared", a="1")
    configs = [config(shared, updateStrategy=applying())]
    site.send("one", shared, manifestConfigs=configs, deleteOption={"propagationPolicy": "Orphan"})
    site.api.patch(shared, {"data": None})
    eventually_equal(lambda: data_of(site, "shared"), {"a": "1"})

    before = uid_of(site.find(CONFIG_MAP, "shared"))
    site.withdraw(site.send("two", shared, manifestConfigs=configs))
    assert uid_of(site.find(CONFIG_MAP, "shared")) == before


def test_the_status_says_what_holds_up_a_deletion(idle_site):
    site = idle_site
    site.start()
    slow = site.config_map("slow")
    slow["metadata"]["finalizers"] = ["example.com/slow"]
    work = site.send("app", slow, CONFIG_MAP.new("default", site.name))

    def message(type_):
        return condition(site.hub.api.refresh(work), type_).get("message", "")

    site.agent.stop()
    site.start(f"--namespace={site.namespace}")
    site.edit(work, slow)
    eventually(lambda: "confined" in message("Degraded"))
    site.agent.stop()
    site.start()
    eventually(lambda: not message("Degraded"))

    site.hub.api.delete(work)
    eventually_equal(lambda: message("Deleting"), "ConfigMap 'slow' is still being deleted")
    site.api.patch(slow, {"metadata": {"finalizers": None}})
    eventually(lambda: not site.hub.api.find(kinds.MANIFEST_WORK, site.name, "app"))


def test_feedback_that_is_too_large_fails_alone(site):
    large = site.config_map("large", long="x" * 5000, short="x" * 4000)
    rules = paths(long=".data.long"), paths(**{f"n{each}": ".data.short" for each in range(70)})
    for each, cause in zip(rules, ("4096 bytes", "256 KiB"), strict=True):
        work = site.send("app", large, manifestConfigs=[config(large, feedbackRules=each)])
        assert cause in manifest_conditions(work, "StatusFeedbackSynced")[0]["message"]
        site.withdraw(work)


@pytest.mark.parametrize("strategy", [{"type": "Update"}, applying()], ids=["update", "apply"])
def test_the_clusters_own_object_is_left_alone_unless_it_is_adopted(site, strategy):
    theirs = site.api.create(site.config_map("own", a="theirs"))
    ours = site.config_map("own", b="ours")
    configs = [config(ours, updateStrategy=strategy)]
    work = site.send("app", ours, manifestConfigs=configs)
    assert "no work made it" in failures_of(work)[0]
    site.withdraw(work)
    assert site.find(CONFIG_MAP, "own") == theirs

    work = site.send("app", ours, manifestConfigs=configs)
    site.hub.api.patch(work, {"metadata": {"annotations": {"coracle.dev/adopt": "true"}}})
    site.reported(work, "True")
    assert data_of(site, "own")["b"] == "ours"
    site.withdraw(work)
    assert not site.find(CONFIG_MAP, "own")


def test_an_apply_that_means_to_create_cannot_overwrite(idle_site):
    """The agent relies on this for an object that appears just after it has looked."""
    site = idle_site
    obj = site.config_map("raced", a="1")
    obj["metadata"]["resourceVersion"] = "1"
    path = f"{kinds.path_of(obj)}?fieldManager=test&force=true"
    site.api.request("PATCH", path, obj, "application/apply-patch+yaml")
    with pytest.raises(ApiError, match="409"):
        site.api.request("PATCH", path, obj, "application/apply-patch+yaml")


def test_deleting_the_applied_work_by_hand_deletes_no_object(site):
    work = site.send("app", site.config_map("one", a="1"))
    before, applied = site.find(CONFIG_MAP, "one"), site.applied_work(work)
    site.api.delete(applied)
    eventually(lambda: uid_of(site.applied_work(work)) not in (None, uid_of(applied)))
    eventually_equal(
        lambda: owners_of(site.find(CONFIG_MAP, "one")), [uid_of(site.applied_work(work))]
    )
    assert uid_of(site.find(CONFIG_MAP, "one")) == uid_of(before)


def test_a_confined_agent_stays_in_its_namespaces(idle_site):
    site = idle_site
    site.start(f"--namespace={site.namespace}")
    labelled = kinds.NAMESPACE.new("", site.namespace)
    labelled["metadata"]["labels"] = {"pod-security.kubernetes.io/enforce": "privileged"}
    work = site.send(
        "app",
        site.config_map("inside"),
        kinds.NAMESPACE.new("", site.namespace),
        CONFIG_MAP.new("default", site.name),
        kinds.CLUSTER_ROLE.new("", site.name),
    )
    assert ["confined" in each for each in failures_of(work)] == [False, False, True, True]
    assert "does not change Namespace" in failures_of(site.edit(work, labelled))[0]
    assert not site.api.find(CONFIG_MAP, "default", site.name)

    outside = CONFIG_MAP.new("default", site.name)
    outside["metadata"]["labels"] = labels = {"app": site.name}
    site.api.create(outside)
    spec = {"selector": {"matchLabels": labels}, "componentKinds": [{"kind": "ConfigMap"}]}
    search = site.new_work("search", kinds.APPLICATION.new("default", "ledger", spec=spec))
    search["metadata"]["annotations"] = {SOURCE: "default/ledger"}
    site.reported(site.hub.api.create(search), "True", "Discovered")
    assert len(site.hub.api.list(kinds.MANIFEST_WORK, site.name)) == 2


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (["--hub-kubeconfig=x"], 2, "--cluster-name"),
        (["--cluster-name=East", "--hub-kubeconfig=x"], 2, "not a DNS label"),
        (["--cluster-name=east", "--hub-kubeconfig=x", "-n", "coracle-agent"], 2, "own namespace"),
        (["--cluster-name=east", "--hub-kubeconfig=/nonexistent"], 1, "--hub-kubeconfig"),
    ],
)
def test_bad_flags(flags, status, cause):
    result = coracle("agent", *flags)
    assert (result.returncode, cause in result.stderr) == (status, True), result.stderr


# After OCM's agent. test_parity.py does this with the real one.


def hand_to_ocm(site, work):
    site.agent.stop()
    site.api.patch(site.applied_work(work), {"spec": {"agentID": "ocm"}})


def test_what_ocms_agent_has_applied_is_not_applied_again(site):
    work = site.send("app", deployment(site))
    site.reported(work, "True", "Available")
    hand_to_ocm(site, work)
    for copy in site.api.list(SECRET, site.home):
        site.api.delete(copy)
    site.cluster.kubectl("rollout", "restart", f"--namespace={site.namespace}", "deployment/web")
    restarted = site.find(DEPLOYMENT, "web")

    site.start()
    eventually(lambda: site.applied_work(work))
    site.cluster.audit.mark_when_quiet()
    assert site.find(DEPLOYMENT, "web") == restarted


def test_a_copy_from_before_ocms_agent_is_not_applied(site):
    work = site.send("app", site.config_map("one", a="1"))
    hand_to_ocm(site, work)
    newer = site.config_map("one", a="2")
    site.hub.api.patch(work, {"spec": {"workload": {"manifests": [newer]}}})
    site.api.patch(newer, {"data": newer["data"]})

    with site.offline():
        site.start().wait_until_started("appliedwork")
        site.cluster.audit.mark_when_quiet()
        assert data_of(site, "one") == {"a": "2"}
    site.reported(work, "True")


# Without the hub.


def test_it_repairs_after_a_restart_without_its_hub_and_reports_when_that_is_back(site):
    one = site.config_map("one", a="1")
    rules = paths(uid=".metadata.uid")
    work = site.send("app", one, manifestConfigs=[config(one, feedbackRules=rules)])
    with site.offline():
        site.agent.stop()
        site.api.delete(site.find(CONFIG_MAP, "one"))
        monitor = Monitor(site.start(*MONITOR_FLAGS))
        again = eventually(lambda: site.find(CONFIG_MAP, "one"))
        eventually_equal(lambda: monitor.probe("/readyz")[0], 200)
        site.agent.wait_for_log("the API server is down; waiting for it", cluster="hub")
    eventually_equal(lambda: feedback_of(site.hub.api.refresh(work)), {"uid": uid_of(again)})
    assert len(site.agent.logs("the API server is down; waiting for it")) == 1
    assert monitor.values("rest_client_requests_total", host=f"127.0.0.1:{site.link.port}")


def lose(site, work):
    """Has the work vanish while the agent is not looking."""
    with site.offline():
        site.hub.api.patch(work, {"metadata": {"finalizers": None}})
        site.hub.api.delete(work)


def eviction_of(site, work):
    return site.applied_work(work).get("status", {}).get("evictionStartTime")


def start_eviction(site, work, when):
    site.api.patch(site.applied_work(work), {"status": {"evictionStartTime": when}}, "status")


def an_hour_ago():
    return (datetime.now(timezone.utc) - timedelta(hours=1)).strftime("%Y-%m-%dT%H:%M:%SZ")


def test_a_work_that_vanishes_stays_for_an_hour(site):
    one = site.config_map("one", a="1")
    work = site.send("app", one)
    before = site.find(CONFIG_MAP, "one")
    lose(site, work)
    eventually(lambda: site.api.events(site.applied_work(work), "WorkMissing"))
    assert eviction_of(site, work)

    work = site.send("app", one)
    assert not eviction_of(site, work)
    assert site.find(CONFIG_MAP, "one") == before

    lose(site, work)
    eventually(lambda: eviction_of(site, work))
    start_eviction(site, work, LONG_AGO)  # The agent cannot have seen the hub for all that time.
    eventually(lambda: eviction_of(site, work) != LONG_AGO)
    assert site.find(CONFIG_MAP, "one")
    start_eviction(site, work, an_hour_ago())
    eventually(lambda: not site.applied_work(work))
    assert not site.find(CONFIG_MAP, "one")


def test_a_hub_that_has_revoked_its_rights_deletes_nothing(idle_site):
    site = idle_site
    rules = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]
    user = f"system:serviceaccount:kube-system:{site.name}"
    token = site.hub.token_with(rules, site.name)
    rbac.wait_for_effect(site.hub, user, [{"metadata": {}, "rules": rules}])
    site.start(hub_token=token)
    work = site.send("app", site.config_map("one", a="1"))

    site.hub.api.delete(kinds.CLUSTER_ROLE_BINDING.new("", user))
    own = site.hub.write_kubeconfig(token)
    eventually(lambda: coracle("get", "clusters", f"--kubeconfig={own}").returncode or None)
    site.hub.api.delete(work)  # The agent's open watch still shows this.
    site.agent.wait_for_log("failed; retrying", controller="manifestwork")
    site.api.delete(site.find(CONFIG_MAP, "one"))
    eventually(lambda: site.find(CONFIG_MAP, "one"))
    assert len(site.agent.logs("failed; retrying", controller="manifestwork")) == 1


def test_deleting_its_namespace_on_the_hub_deletes_nothing(site):
    work = site.send("app", site.config_map("one", a="1"))
    site.hub.api.delete(kinds.NAMESPACE.new("", site.name))
    site.withdraw(work)  # as the namespace's controller would
    start_eviction(site, work, an_hour_ago())
    eventually(lambda: not eviction_of(site, work))
    assert data_of(site, "one") == {"a": "1"}


@pytest.fixture
def private_site(planes, tmp_path, request):
    """With a hub of its own."""
    with Cluster() as hub:
        install_dialect(hub, MANIFEST_WORK)
        with Site(hub, planes[1], tmp_path) as site:
            request.node.daemons = site.agents
            site.start()
            yield site


@pytest.mark.slow
def test_a_hub_that_loses_its_crd_deletes_nothing(private_site):
    site = private_site
    site.send("app", site.config_map("one", a="1"))
    crd = kinds.CRD.new("", "manifestworks.work.open-cluster-management.io")
    site.hub.api.delete(crd)
    site.agent.wait_for_log("waiting for kind", kind="ManifestWork")
    site.api.delete(site.find(CONFIG_MAP, "one"))
    eventually(lambda: site.find(CONFIG_MAP, "one"))


@pytest.mark.slow
def test_a_hub_restored_from_an_old_backup_deletes_nothing(private_site):
    site = private_site
    old, added, later = (site.config_map(name, a="1") for name in ("old", "added", "later"))
    work = site.send("old", old)
    site.hub.back_up_etcd()
    site.edit(work, site.config_map("old", a="2"), added)
    newer = site.send("later", later)
    since = site.cluster.audit.mark()

    site.hub.restore_etcd()
    eventually_equal(lambda: data_of(site, "old"), {"a": "1"})
    eventually(lambda: eviction_of(site, newer))
    site.cluster.audit.mark_when_quiet()
    assert [each for each in site.cluster.audit.writes(since=since) if each.verb == "delete"] == []

    copy = SECRET.new(site.home, f"work-{uid_of(site.applied_work(work))}")
    site.api.patch(copy, {"metadata": {"annotations": {"coracle.dev/hub-restored-at": LONG_AGO}}})
    eventually(lambda: not site.find(CONFIG_MAP, "added"))


def test_it_renews_the_lease_as_often_as_the_hub_asks(idle_site):
    site = idle_site
    spec = {"hubAcceptsClient": True, "leaseDurationSeconds": 1}
    site.hub.api.create(kinds.MANAGED_CLUSTER.new("", site.name, spec=spec))
    site.start()
    lease = eventually(lambda: site.hub.api.find(kinds.LEASE, site.name, "managed-cluster-lease"))
    assert lease["spec"]["holderIdentity"] == "coracle-agent"
    eventually(
        lambda: site.hub.api.refresh(lease)["spec"]["renewTime"] > lease["spec"]["renewTime"]
    )


# Discovery.


def ask(site, name, manifest):
    """Sends a stub, as a Deployable does."""
    configs = [config(manifest, updateStrategy={"type": "ReadOnly"})]
    work = site.new_work(name, manifest, manifestConfigs=configs)
    work["metadata"]["annotations"] = {DISCOVERY: "enabled"}
    return site.hub.api.create(work)


def payload_of(work):
    return work["spec"]["workload"]["manifests"][0]


def test_a_stub_is_answered_once_its_object_exists(site):
    stub = site.reported(ask(site, "stub", CONFIG_MAP.new(site.namespace, "own")))
    assert manifest_conditions(stub, "Available")[0]["status"] == "False"

    theirs = site.api.create(site.config_map("own", a="1"))
    eventually_equal(lambda: payload_of(site.hub.api.refresh(stub)), site.config_map("own", a="1"))
    assert site.hub.api.refresh(stub)["metadata"]["annotations"][DISCOVERY] == "completed"
    site.withdraw(stub)
    assert site.find(CONFIG_MAP, "own") == theirs


def test_a_stub_for_a_secret_is_refused(site):
    site.api.create(SECRET.new(site.namespace, "login", stringData={"password": "x"}))
    stub = site.reported(ask(site, "stub", SECRET.new(site.namespace, "login")), "False")
    assert manifest_conditions(stub, "Applied")[0]["reason"] == "NotReported"
    assert "data" not in payload_of(stub)


def test_a_search_reports_what_matches_and_says_when_it_is_complete(site):
    def create(obj, app="ledger", **metadata):
        obj["metadata"] |= {"labels": {"app": app}, **metadata}
        return site.api.create(obj)

    wanted = create(site.config_map("wanted", a="1"))
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "wanted", "controller": True}
    create(site.config_map("child"), ownerReferences=[owner | {"uid": uid_of(wanted)}])
    create(site.config_map("other"), app="other")
    hosting = {"apps.open-cluster-management.io/hosting-deployable": "hub/ledger"}
    create(site.config_map("delivered", a="0"), annotations=hosting)
    create(CONFIG_MAP.new("default", site.name))
    create(SECRET.new(site.namespace, "login"))

    component_kinds = [{"group": "", "kind": each} for each in ("ConfigMap", "Secret", "Unheard")]
    spec = {"selector": {"matchLabels": {"app": "ledger"}}, "componentKinds": component_kinds}
    search = site.new_work("search", kinds.APPLICATION.new(site.namespace, "ledger", spec=spec))
    search["metadata"]["annotations"] = {SOURCE: f"{site.namespace}/ledger"}
    site.reported(site.hub.api.create(search), "True", "Discovered")

    def reports():
        return site.hub.api.list(kinds.MANIFEST_WORK, site.name, labelSelector="app=ledger")

    assert [payload_of(each)["data"] for each in reports()] == [{"a": "1"}]
    site.api.patch(wanted, {"data": {"a": "2"}})
    later = create(site.config_map("later", a="3"))
    eventually_equal(
        lambda: sorted(payload_of(each)["data"]["a"] for each in reports()), ["2", "3"]
    )
    site.api.delete(later)
    eventually_equal(lambda: len(reports()), 1)

    site.withdraw(search)
    since = "coracle.dev/unwanted-since"
    eventually(lambda: since in reports()[0]["metadata"]["annotations"])
    site.hub.api.patch(reports()[0], {"metadata": {"annotations": {since: LONG_AGO}}})
    eventually_equal(reports, [])
    assert owners_of(site.find(CONFIG_MAP, "wanted")) == []
