"""Coracle's agent beside OCM's, under OCM's own CRDs. All are skipped without $OCM_WORK_AGENT.

The first part gives both the same works and expects the same results. The second pins each
difference that docs/reference/agent.md lists. The third changes a cluster's agent.
"""

import base64
from contextlib import contextmanager

import pytest

from harness import kinds, work_agent
from harness.agent import applying, config, identifier, manifest_conditions
from harness.cluster import Cluster
from harness.hybrid import MANIFEST_WORK, new_deployable, wait_until_deployed
from harness.kinds import CONFIG_MAP, DEPLOYMENT, JOB, POD, SECRET, SERVICE, Kind
from harness.parity import HERE, WIDGET, Both, Side
from harness.paths import OCM_WORK_AGENT
from harness.volumes import new_claim, new_workload
from harness.wait import eventually, eventually_equal, settled
from harness.work_agent import Access, CoracleAgent, OcmAgent

pytestmark = [
    pytest.mark.xdist_group("parity"),
    pytest.mark.skipif(not OCM_WORK_AGENT, reason="$OCM_WORK_AGENT is not set"),
]

UPDATE, CREATE_ONLY, READ_ONLY = ({"type": each} for each in ("Update", "CreateOnly", "ReadOnly"))
WELL_KNOWN = [{"type": "WellKnownStatus"}]
COMPLETE = [{"type": "WellKnownConditions", "condition": "Complete"}]
ORPHAN = {"propagationPolicy": "Orphan"}

LONG_AGO = "2020-01-01T00:00:00Z"


@pytest.fixture(scope="module")
def planes():
    """The agents' access to the hub and to the site."""
    with Cluster() as hub, Cluster() as site:
        OcmAgent.install_crds(hub, site)
        site.start_workload_controllers()
        yield Access.grant(hub, *work_agent.HUB_GROUPS), Access.grant(site, "*")


@pytest.fixture
def both(planes, request):
    hub, site = (each.cluster for each in planes)
    with (
        OcmAgent(hub.create_namespace("ocm"), *planes) as ocm,
        CoracleAgent(hub.create_namespace("ours"), *planes) as ours,
    ):
        request.node.daemons = [ours.process]
        yield Both(Side(ocm, hub, site), Side(ours, hub, site))


def config_map(name, **data):
    return CONFIG_MAP.new(HERE, name, data=data)


def workload(kind, name, image="app:1", **spec):
    return new_workload(kind, HERE, name, {"containers": [{"name": "app", "image": image}]}, **spec)


def pod(name, image="app:1"):
    spec = {"restartPolicy": "Never", "containers": [{"name": "app", "image": image}]}
    return POD.new(HERE, name, spec=spec)


def service(name, **spec):
    spec |= {"selector": {"app": name}, "ports": [{"port": 80}]}
    return SERVICE.new(HERE, name, spec=spec)


def with_metadata(obj, **metadata):
    return obj | {"metadata": obj["metadata"] | metadata}


def paths(**by_name):
    entries = [{"name": name, "path": path} for name, path in by_name.items()]
    return [{"type": "JSONPaths", "jsonPaths": entries}]


def configs(*manifests, **options):
    return [config(each, **options) for each in manifests]


def data_of(name):
    return lambda side: side.find(config_map(name)).get("data")


def owners_of(obj):
    return lambda side: side.content(obj).get("owners")


def spec_of(obj, *fields):
    return lambda side: tuple(side.find(obj)["spec"].get(each) for each in fields)


def statuses_of(name, type_="Applied"):
    return lambda side: side.statuses(name, type_)


def feedback_of(name):
    return lambda side: side.feedback(name)


def uid_of(obj):
    return obj["metadata"]["uid"]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


# Alike.


@pytest.mark.parametrize("strategy", [None, UPDATE, applying()], ids=["none", "update", "apply"])
def test_an_application_is_created_edited_and_deleted(both, strategy):
    def send(*manifests):
        options = {"updateStrategy": strategy} if strategy else {}
        both.send("app", *manifests, manifestConfigs=configs(*manifests, **options))
        both.expect(statuses_of("app"), ["True"] * len(manifests))
        both.assert_alike()

    def role(*verbs):
        rules = [{"apiGroups": [""], "resources": ["pods"], "verbs": verbs}]
        return kinds.CLUSTER_ROLE.new("", HERE, rules=rules)

    web = workload(DEPLOYMENT, "web", minReadySeconds=1)
    single = pod("single")
    send(
        with_metadata(config_map("settings", a="1", b="2"), labels={"x": "1", "y": "2"}),
        SECRET.new(HERE, "login", data={"a": encoded("1"), "b": encoded("2")}),
        kinds.SERVICE_ACCOUNT.new(HERE, "robot"),
        role("get", "list"),
        web,
        workload(kinds.STATEFUL_SET, "db"),
        single,
    )
    send(
        with_metadata(config_map("settings", a="3"), labels={"x": "3"}),
        SECRET.new(HERE, "login", data={"a": encoded("3")}),
        with_metadata(kinds.SERVICE_ACCOUNT.new(HERE, "robot"), annotations={"x": "1"}),
        role("get"),
        workload(DEPLOYMENT, "web", "app:2"),
        workload(kinds.STATEFUL_SET, "db", replicas=2),
        with_metadata(single, labels={"x": "1"}),
    )
    both.expect(data_of("settings"), {"a": "3"})
    both.expect(spec_of(web, "minReadySeconds"), (None,))

    both.withdraw("app")
    both.expect(lambda side: side.find(web) | side.find(role()), {})
    both.assert_alike()


def test_create_only_and_read_only(both):
    def send(value):
        once, seen, absent = (config_map(name, a=value) for name in ("once", "seen", "absent"))
        rules = paths(a=".data.a")
        options = configs(once, updateStrategy=CREATE_ONLY, feedbackRules=rules)
        options += configs(seen, absent, updateStrategy=READ_ONLY, feedbackRules=rules)
        both.send("app", once, seen, absent, manifestConfigs=options)
        both.expect(feedback_of("app"), [{"a": "1"}, {"a": "theirs"}, {}])
        both.expect(statuses_of("app", "Available"), ["True", "True", "False"])
        both.assert_alike()

    for side in both:
        side.create(config_map("seen", a="theirs"))
    send("1")
    send("2")
    both.withdraw("app")
    both.expect(data_of("once"), None)
    both.expect(data_of("seen"), {"a": "theirs"})


def test_a_conflict_fails_an_apply_until_it_is_forced(both):
    def send(value, **options):
        one = config_map("one", a=value)
        both.send("app", one, manifestConfigs=configs(one, updateStrategy=applying(**options)))

    send("1")
    for side in both:
        side.patch(config_map("one"), {"data": {"a": "mine", "b": "mine"}})
    send("2")
    both.expect(statuses_of("app"), ["False"])
    both.assert_alike()

    send("2", force=True)
    both.expect(data_of("one"), {"a": "2", "b": "mine"})
    both.assert_alike()


def test_force_takes_over_an_object_of_the_clusters_own(both):
    for side in both:
        side.create(config_map("own", a="theirs", b="theirs"))
    ours = config_map("own", a="ours")
    both.send("app", ours, manifestConfigs=configs(ours, updateStrategy=applying(force=True)))
    both.expect(data_of("own"), {"a": "ours", "b": "theirs"})
    both.assert_alike()
    both.withdraw("app")
    both.expect(data_of("own"), None)


def test_two_works_share_an_object_under_their_own_field_managers(both):
    for name in ("one", "two"):
        part = config_map("shared", **{name: "1"})
        strategy = applying(fieldManager=f"work-agent-{name}")
        both.send(name, part, manifestConfigs=configs(part, updateStrategy=strategy))
    both.expect(data_of("shared"), {"one": "1", "two": "1"})
    both.expect(owners_of(part), ["one", "two"])
    both.assert_alike()

    def appliers(side):
        entries = side.find(part)["metadata"]["managedFields"]
        return {each["manager"] for each in entries if each["operation"] == "Apply"}

    both.expect(appliers, {"work-agent-one", "work-agent-two"})

    both.withdraw("one")
    both.expect(owners_of(part), ["two"])
    both.assert_alike()
    both.withdraw("two")
    both.expect(data_of("shared"), None)


@pytest.mark.parametrize("strategy", [UPDATE, applying()], ids=["update", "apply"])
def test_a_work_prunes_what_it_drops_unless_another_has_it(both, strategy):
    def send(name, *names):
        manifests = [config_map(each, a="1") for each in names]
        both.send(name, *manifests, manifestConfigs=configs(*manifests, updateStrategy=strategy))

    send("one", "dropped", "shared", "kept")
    send("two", "shared")
    both.expect(owners_of(config_map("shared")), ["one", "two"])
    send("one", "kept")
    both.expect(data_of("dropped"), None)
    both.expect(owners_of(config_map("shared")), ["two"])
    both.assert_alike()

    def inventory(side):
        entries = side.applied_work("one")["status"]["appliedResources"]
        return [(each["resource"], each["version"], each["name"]) for each in entries]

    both.expect(inventory, [("configmaps", "v1", "kept")])


IGNORED = {
    "jsonPaths": [".spec.replicas", '.spec.template.spec.containers[?(@.name=="app")].image'],
    "jsonPointers": ["/spec/replicas", "/spec/template/spec/containers/0/image"],
}


@pytest.mark.parametrize("form", IGNORED)
@pytest.mark.parametrize(
    ("when", "after_edit"), [("OnSpokePresent", (3, "app:mine")), ("OnSpokeChange", (2, "app:2"))]
)
def test_ignored_fields(both, form, when, after_edit):
    def send(web, **spec):
        strategy = applying(force=True, ignoreFields=[{"condition": when, form: IGNORED[form]}])
        both.send("app", web, manifestConfigs=configs(web, updateStrategy=strategy), **spec)

    def fields(side):
        spec = side.find(web)["spec"]
        return spec["replicas"], spec["template"]["spec"]["containers"][0]["image"]

    web = workload(DEPLOYMENT, "web", replicas=0)
    send(web)
    both.expect(fields, (0, "app:1"))

    values = zip(IGNORED["jsonPointers"], (3, "app:mine"), strict=True)
    edits = [{"op": "replace", "path": path, "value": value} for path, value in values]
    for side in both:
        side.patch(web, edits)
    send(web, deleteOption={})  # Each agent goes through the same manifest again.
    both.expect(fields, (3, "app:mine"))

    send(workload(DEPLOYMENT, "web", "app:2", replicas=2, minReadySeconds=1))
    both.expect(spec_of(web, "minReadySeconds"), (1,))
    both.expect(fields, after_edit)
    both.expect(lambda side: side.entries("app"), both.ocm.entries("app"))


def test_each_option_comes_from_the_first_config_that_matches(both):
    def send(value):
        manifests = [config_map(name, a=value) for name in ("app-a", "app-b", "other")]
        options = [
            config(config_map("app-a"), feedbackRules=paths(first=".data.a")),
            config(CONFIG_MAP.new("*", "app-*"), updateStrategy=CREATE_ONLY),
            config(CONFIG_MAP.new("nowhere-*", "*"), updateStrategy=READ_ONLY),
            config(config_map("othe?"), updateStrategy=READ_ONLY),
            config(SECRET.new("*", "*"), updateStrategy=READ_ONLY),
            config(config_map("*"), updateStrategy=UPDATE, feedbackRules=paths(last=".data.a")),
        ]
        both.send("app", *manifests, manifestConfigs=options)

    send("1")
    send("2")
    both.expect(feedback_of("app"), [{"first": "1"}, {"last": "1"}, {"last": "2"}])
    both.assert_alike()


@pytest.mark.parametrize(
    "strategy", [UPDATE, applying(), CREATE_ONLY], ids=["update", "apply", "create"]
)
def test_the_delete_options(both, strategy):
    def selectively(*manifests):
        rules = {"orphaningRules": [*map(identifier, manifests)]}
        return {"propagationPolicy": "SelectivelyOrphan", "selectivelyOrphans": rules}

    def send(name, option, *manifests):
        options = configs(*manifests, updateStrategy=strategy)
        both.send(name, *manifests, manifestConfigs=options, deleteOption=option)

    names = ("gone", "orphan", "dropped", "chosen", "unchosen", "late", "regretted")
    gone, orphan, dropped, chosen, unchosen, late, regretted = (config_map(n, a="1") for n in names)
    send("foreground", {"propagationPolicy": "Foreground"}, gone)
    send("orphan", ORPHAN, orphan, dropped)
    send("orphan", ORPHAN, orphan)
    send("some", selectively(chosen, regretted), chosen, unchosen, late, regretted)
    send("some", selectively(chosen, late), chosen, unchosen, late, regretted)
    both.assert_alike()

    for name in ("foreground", "orphan", "some"):
        both.withdraw(name)
    both.expect(
        lambda side: [name for name in names if side.find(config_map(name))],
        ["orphan", "dropped", "chosen", "late"],
    )
    both.assert_alike()


def test_a_work_stays_until_its_objects_have_gone(both):
    held = with_metadata(config_map("held", a="1"), finalizers=["example.com/hold"])
    both.send("app", held)
    for side in both:
        side.withdraw("app")
    both.expect(lambda side: side.conditions("app")["Deleting"], ("True", "WorkDeleting", 2))
    both.expect(lambda side: "deletionTimestamp" in side.find(held)["metadata"], True)
    both.expect(lambda side: side.work("app")["metadata"]["finalizers"], [work_agent.FINALIZER])

    for side in both:
        side.patch(held, {"metadata": {"finalizers": None}})
    both.expect(lambda side: side.work("app"), {})


def test_well_known_feedback(both):
    manifests = [
        workload(DEPLOYMENT, "web", replicas=2),
        workload(kinds.DAEMON_SET, "everywhere"),
        workload(JOB, "once", "finishing:1"),
        pod("single"),
        config_map("unknown", a="1"),
    ]
    both.send("app", *manifests, manifestConfigs=configs(*manifests, feedbackRules=WELL_KNOWN))
    both.expect(
        feedback_of("app"),
        [
            {"Replicas": 2, "ReadyReplicas": 2, "AvailableReplicas": 2},
            {"NumberReady": 0, "DesiredNumberScheduled": 0},
            {"JobComplete": "True", "JobSucceeded": 1},
            {"PodReady": "True", "PodPhase": "Running"},
            {},
        ],
    )
    both.expect(statuses_of("app", "StatusFeedbackSynced"), ["True"] * 4 + ["False"])
    both.assert_alike()


@pytest.mark.parametrize("scrape", ["Poll", "Watch"])
def test_feedback_by_path(both, scrape):
    web = with_metadata(workload(DEPLOYMENT, "web", paused=True), labels={"example.com/by": "us"})
    containers = web["spec"]["template"]["spec"]["containers"]
    containers.append({"name": "side", "image": "side:1", "ports": [{"containerPort": 90}]})
    at = ".spec.template.spec.containers"
    cases = {
        "number": (".spec.replicas", 1),
        "flag": (".spec.paused", True),
        "dotted": (r".metadata.labels.example\.com/by", "us"),
        "quoted": (".metadata['name']", "web"),
        "rooted": ("$.kind", "Deployment"),
        "indexed": (f"{at}[1].name", "side"),
        "last": (f"{at}[-1].name", "side"),
        "sliced": (f"{at}[1:].name", "side"),
        "several": (f"{at}[*].name", "app"),
        "equal": (f'{at}[?(@.name=="side")].image', "side:1"),
        "unequal": (f'{at}[?(@.name!="app")].image', "side:1"),
        "present": (f"{at}[?(@.ports)].name", "side"),
        "compared": (f"{at}[*].ports[?(@.containerPort>80)].protocol", "TCP"),
        "missing": (".spec.nothing.here", None),
        "unmatched": (f'{at}[?(@.name=="none")].image', None),
    }
    rules = paths(**{name: path for name, (path, _) in cases.items()})
    versioned, malformed = config_map("versioned", a="1"), config_map("malformed", a="1")
    by_version = [{"name": each, "version": each, "path": ".data.a"} for each in ("v1", "v2")]
    options = [
        config(web, feedbackRules=rules, feedbackScrapeType=scrape),
        config(versioned, feedbackRules=[{"type": "JSONPaths", "jsonPaths": by_version}]),
        config(malformed, feedbackRules=paths(bad=".data[", good=".data.a")),
    ]
    both.send("app", web, versioned, malformed, manifestConfigs=options)

    values = {name: value for name, (_, value) in cases.items() if value}
    both.expect(feedback_of("app"), [values, {"v1": "1"}, {"good": "1"}])
    both.expect(statuses_of("app", "StatusFeedbackSynced"), ["True", "False", "False"])
    both.assert_alike()


def test_a_mapping_that_is_too_long_for_feedback_fails_alone(both):
    one = config_map("one", a="x" * 2000)
    rules = paths(text=".data.a", mapping=".data")
    both.send("app", one, manifestConfigs=configs(one, feedbackRules=rules))
    both.expect(feedback_of("app"), [{"text": "x" * 2000}])
    both.assert_alike()


def test_a_job_and_a_pod_complete_and_do_not_run_again(both, planes):
    manifests = [workload(JOB, "once", "finishing:1"), pod("once", "finishing:1"), config_map("x")]
    with planes[1].cluster.kubelet.holding("once"):
        both.send("app", *manifests, manifestConfigs=configs(*manifests, conditionRules=COMPLETE))
        both.expect(statuses_of("app", "Complete"), ["False", "False", ""])
        both.assert_alike()
    both.expect(statuses_of("app", "Complete"), ["True", "True", ""])
    both.assert_alike()

    for side in both:
        side.delete(manifests[0])
        side.agent.restart()
    both.expect(statuses_of("app", "Available"), ["False", "True", "True"])
    both.expect(lambda side: side.conditions("app"), both.ocm.conditions("app"))
    assert both.ours.conditions("app")["Complete"][0] == "True"


def test_a_crd_comes_with_its_object_and_its_namespace(both):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    group = WIDGET.api_version.partition("/")[0]
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": WIDGET.name, "plural": WIDGET.plural},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
    }
    crd = kinds.CRD.new("", f"{WIDGET.plural}.{group}", spec=spec)
    namespace = kinds.NAMESPACE.new("", f"new-{HERE}")
    for size in (1, 2):
        widget = WIDGET.new(f"new-{HERE}", "one", spec={"size": size})
        both.send("app", widget, crd, namespace)
        both.expect(statuses_of("app", "Available"), ["True"] * 3)
        both.expect(spec_of(widget, "size"), (size,))
        both.assert_alike()

    both.withdraw("app")
    both.expect(lambda side: side.find(crd) | side.find(namespace), {})


def test_a_manifest_that_fails_holds_up_no_other(both):
    untyped = workload(DEPLOYMENT, "untyped", replicas="many")
    both.send(
        "app",
        Kind("example.com/v1", "Gadget", "gadgets").new(HERE, "unserved"),
        config_map("refused", **{"bad key": "1"}),
        CONFIG_MAP.new("nowhere", "lost"),
        untyped,
        config_map("good", a="1"),
        manifestConfigs=configs(untyped, updateStrategy=applying()),
    )
    both.expect(statuses_of("app"), ["False"] * 4 + ["True"])
    both.expect(statuses_of("app", "Available"), ["Unknown"] + ["False"] * 3 + ["True"])
    both.assert_alike()

    both.send("app", config_map("refused", a="1"), config_map("good", a="1"))
    both.expect(statuses_of("app"), ["True", "True"])
    both.assert_alike()


# Different on purpose.


def test_the_clusters_own_object(both):
    names = ("updated", "applied", "created", "same")
    for side in both:
        for name in names:
            side.create(config_map(name, a="theirs"))
    updated, applied, created = (config_map(name, b="ours") for name in names[:3])
    options = configs(applied, updateStrategy=applying())
    options += configs(created, updateStrategy=CREATE_ONLY)
    same = config_map("same", a="theirs")
    both.send("app", updated, applied, created, same, manifestConfigs=options)
    both.expect_apart(statuses_of("app"), ocm=["True"] * 4, ours=["False", "False", "True", "True"])

    both.withdraw("app")
    for name in names:
        both.expect_apart(data_of(name), ocm=None, ours={"a": "theirs"})


def test_an_executor_cel_and_jq(both, planes):
    cel, jq, run = (config_map(name, a="1") for name in ("cel", "jq", "run"))
    rules = [{"type": "CEL", "condition": "Done", "celExpressions": ["true"]}]
    strategy = applying(ignoreFields=[{"jqPathExpressions": [".data.b"]}])
    options = [config(cel, conditionRules=rules), config(jq, updateStrategy=strategy)]
    both.send("app", cel, jq, manifestConfigs=options)
    both.expect_apart(statuses_of("app"), ocm=["True", "True"], ours=["False", "False"])

    account = {"namespace": "kube-system", "name": work_agent.USER.rpartition(":")[2]}
    executor = {"subject": {"type": "ServiceAccount", "serviceAccount": account}}
    both.send("run", run, executor=executor)
    both.expect_apart(data_of("run"), ocm={"a": "1"}, ours=None)


def test_drift(both):
    """OCM's agent goes through a work every 4 to 6 minutes, and when it starts."""
    web, edited, deleted = workload(DEPLOYMENT, "web"), config_map("edited", a="1"), config_map("x")
    both.send(
        "app",
        web,
        edited,
        deleted,
        manifestConfigs=configs(edited, feedbackRules=paths(a=".data.a")),
    )
    for side in both:
        side.patch(web, {"spec": {"replicas": 2, "minReadySeconds": 1}})
        side.patch(edited, {"data": {"a": "mine", "b": "mine"}})
        side.delete(deleted)
    both.expect_apart(
        statuses_of("app", "Available"), ocm=["True", "True", "False"], ours=["True"] * 3
    )
    both.expect_apart(data_of("edited"), ocm={"a": "mine", "b": "mine"}, ours={"a": "1"})

    fields = spec_of(web, "replicas", "minReadySeconds")
    for side in both:
        side.agent.restart()
    both.expect(data_of("edited"), {"a": "1"})
    both.expect_apart(fields, ocm=(1, None), ours=(2, 1))

    both.send("app", workload(DEPLOYMENT, "web", "app:2"))
    both.expect_apart(fields, ocm=(1, None), ours=(2, None))


def test_updating_an_object_with_assigned_values(both, planes):
    claim, once = new_claim(HERE, "data"), workload(JOB, "once")
    both.send("app", claim, once)
    for side in both:
        side.patch(claim, {"spec": {"volumeName": "disk"}})
    both.send("app", *(with_metadata(each, labels={"x": "1"}) for each in (claim, once)))
    both.expect_apart(statuses_of("app"), ocm=["False", "False"], ours=["True", "True"])


def test_updating_the_kinds_that_ocm_treats_apart(both):
    def send(image, **account):
        robot = kinds.SERVICE_ACCOUNT.new(HERE, "robot", **account)
        both.send("app", robot, pod("single", image), service("web"))

    send("app:1")
    send("app:2", automountServiceAccountToken=False)
    both.expect_apart(
        lambda side: side.find(kinds.SERVICE_ACCOUNT.new(HERE, "robot")).get(
            "automountServiceAccountToken"
        ),
        ocm=None,
        ours=False,
    )
    both.expect_apart(
        lambda side: side.find(pod("single"))["spec"]["containers"][0]["image"],
        ocm="app:1",
        ours="app:2",
    )
    both.expect_apart(
        lambda side: [*side.content(service("web")).get("annotations", {})],
        ocm=["operator.openshift.io/spec-hash"],
        ours=[],
    )


def test_a_malformed_path_to_an_ignored_field(both):
    one = config_map("one", a="1")
    strategy = applying(ignoreFields=[{"jsonPointers": ["data"]}])
    both.send("app", one, manifestConfigs=configs(one, updateStrategy=strategy))
    both.expect_apart(statuses_of("app"), ocm=["True"], ours=["False"])


def test_an_immutable_object(both):
    def send(value):
        secret = SECRET.new(HERE, "login", data={"a": encoded(value)}, immutable=True)
        both.send("app", secret, config_map("settings", a=value) | {"immutable": True})

    send("1")
    send("2")
    both.expect_apart(statuses_of("app"), ocm=["True", "False"], ours=["False", "False"])


def test_the_other_fields_of_a_manifest_with_ignored_fields(both):
    def send(value, **spec):
        one = config_map("one", a=value, ignored="1")
        strategy = applying(force=True, ignoreFields=[{"jsonPaths": [".data.ignored"]}])
        both.send("app", one, manifestConfigs=configs(one, updateStrategy=strategy), **spec)

    send("1")
    both.expect_apart(
        lambda side: [*side.content(config_map("one")).get("annotations", {})],
        ocm=["open-cluster-management.io/config-spec-hash"],
        ours=[],
    )
    for side in both:
        side.patch(config_map("one"), {"data": {"a": "mine"}})
    send("1", deleteOption={})
    both.expect_apart(lambda side: data_of("one")(side)["a"], ocm="mine", ours="1")

    send("2")
    both.expect_apart(data_of("one"), ocm={"a": "2"}, ours={"a": "2", "ignored": "1"})


def test_feedback_of_a_secret_a_mapping_and_a_search(both):
    secret = SECRET.new(HERE, "login", data={"a": encoded("1")})
    whole, deep = config_map("whole", a="1"), config_map("deep", a="1")
    options = [
        config(secret, feedbackRules=paths(a=".data.a")),
        config(whole, feedbackRules=paths(all=".data")),
        config(deep, feedbackRules=paths(a="..a")),
    ]
    both.send("app", secret, whole, deep, manifestConfigs=options)
    both.expect_apart(
        feedback_of("app"),
        ocm=[{"a": encoded("1")}, {}, {"a": "1"}],
        ours=[{}, {"all": ({"a": "1"},)}, {}],
    )
    both.expect_apart(
        statuses_of("app", "StatusFeedbackSynced"),
        ocm=["True", "False", "True"],
        ours=["True", "True", "False"],
    )


def test_feedback_of_an_object_that_has_gone(both):
    seen = config_map("seen", a="1")
    for side in both:
        side.create(seen)
    options = configs(seen, updateStrategy=READ_ONLY, feedbackRules=paths(a=".data.a"))
    both.send("app", seen, manifestConfigs=options)
    for side in both:
        side.delete(seen)
    both.expect(statuses_of("app", "Available"), ["False"])
    both.expect_apart(feedback_of("app"), ocm=[{"a": "1"}], ours=[{}])


def test_a_key_that_string_data_has_lost(both):
    for keys in ({"a": "1", "b": "2"}, {"a": "1"}):
        secret = SECRET.new(HERE, "login", stringData=keys)
        both.send("app", secret, manifestConfigs=configs(secret, updateStrategy=applying()))
    both.expect_apart(lambda side: [*side.find(secret)["data"]], ocm=["a", "b"], ours=["a"])


def test_the_owners_in_a_manifest(both, planes):
    owner = planes[1].cluster.api.find(kinds.NAMESPACE, "", "default")
    reference = {"apiVersion": "v1", "kind": "Namespace", "name": "default", "uid": uid_of(owner)}
    updated, applied = (with_metadata(config_map(n), ownerReferences=[reference]) for n in "ab")
    both.send("app", updated, applied, manifestConfigs=configs(applied, updateStrategy=applying()))
    both.expect(owners_of(updated), ["app"])
    both.expect_apart(owners_of(applied), ocm=["app", "default"], ours=["app"])


def test_an_edit_of_a_work_that_is_complete(both):
    def put(image, value):
        once = workload(JOB, "once", image)
        options = configs(once, conditionRules=COMPLETE, updateStrategy=applying())
        both.put("app", once, config_map("settings", a=value), manifestConfigs=options)

    once = workload(JOB, "once")
    put("finishing:1", "1")
    both.expect(lambda side: side.conditions("app")["Complete"][0], "True")
    put("finishing:1", "2")
    both.expect(lambda side: side.conditions("app")["Complete"][::2], ("True", 2))
    both.expect_apart(data_of("settings"), ocm={"a": "1"}, ours={"a": "2"})

    for side in both:
        side.delete(once)
    both.expect(statuses_of("app", "Available"), ["False", "True"])
    put("finishing:2", "2")
    both.expect(lambda side: side.conditions("app")["Available"][2], 3)
    both.expect_apart(lambda side: bool(side.find(once)), ocm=False, ours=True)


def test_a_time_to_live(both):
    """OCM leaves this to a controller on its hub."""
    once = workload(JOB, "once", "finishing:1")
    option = {"ttlSecondsAfterFinished": 0}
    both.put(
        "app", once, manifestConfigs=configs(once, conditionRules=COMPLETE), deleteOption=option
    )
    both.expect_apart(statuses_of("app", "Complete"), ocm=["True"], ours=[])
    both.expect_apart(lambda side: bool(side.find(once)), ocm=True, ours=False)


def test_two_manifests_for_one_object(both):
    both.send("app", config_map("one", a="first"), config_map("one", a="second"))
    both.expect_apart(statuses_of("app"), ocm=["True", "True"], ours=["True", "False"])
    both.expect_apart(data_of("one"), ocm={"a": "second"}, ours={"a": "first"})


def test_a_work_without_manifests(both):
    both.put("app")
    applied = {"Applied": "True", "Available": "Unknown"}
    both.expect(lambda side: bool(side.applied_work("app")), True)
    both.expect_apart(
        lambda side: {key: value[0] for key, value in side.conditions("app").items()},
        ocm={},
        ours=applied,
    )


def test_the_applied_work(both, planes):
    """No other test has a work of this name: OCM's agent would reuse what that has left."""
    one = config_map("one", a="1")
    both.send("labelled", one)
    both.expect_apart(
        lambda side: side.applied_work("labelled")["metadata"].get("labels"),
        ocm={"team": "shop"},
        ours=None,
    )

    before = uid_of(both.ours.find(one))
    for side in both:
        planes[1].cluster.api.delete(side.applied_work("labelled"))
    both.expect_apart(owners_of(one), ocm=None, ours=["labelled"])
    assert uid_of(both.ours.find(one)) == before


# From one agent to the other.


class Edge(Side):
    """A cluster whose agent is changed."""

    def __init__(self, agent, hub, site):
        super().__init__(agent, hub, site)
        self.hub, self.site = hub, site

    def works(self):
        return self.hub.api.list(kinds.MANIFEST_WORK, self.agent.name)

    def backdate_works(self):
        """In a work's first minute, the hub would take OCM's apply for that of a foreign object."""
        path = "/status/resourceStatus/manifests/0/conditions/0/lastTransitionTime"
        for work in self.works():
            self.hub.api.patch(work, [{"op": "replace", "path": path, "value": LONG_AGO}], "status")

    def wait_until_served_by(self, agent):
        """Waits until it has reported on every work, and has stopped writing to the site."""

        def is_reported(work):
            is_by_ours = "Coracle" in str(manifest_conditions(work, "Applied"))
            return is_by_ours == isinstance(agent, CoracleAgent)

        eventually_equal(lambda: [w["metadata"] for w in self.works() if not is_reported(w)], [])
        settled(lambda: len(self.writes()))

    @contextmanager
    def served_by(self, other_type):
        with self.agent.replaced_by(other_type) as other:
            self.wait_until_served_by(other)
            yield
        self.wait_until_served_by(self.agent)

    def writes(self, since=0):
        return self.site.audit.writes(self.namespace, since=since, user=work_agent.USER)

    def running(self, prefix=""):
        """By kind and name, all that would show a restart or a new object."""
        parts = (POD, DEPLOYMENT, kinds.STATEFUL_SET, JOB, SERVICE, kinds.CLAIM)
        return {
            (kind.name, each["metadata"]["name"]): (uid_of(each), each["spec"])
            for kind in parts
            for each in self.site.api.list(kind, self.namespace)
            if each["metadata"]["name"].startswith(prefix)
        }

    def wait_until_gone(self, prefix):
        """Waits for the objects with such names, and for their works."""
        eventually_equal(lambda: self.running(prefix), {})
        eventually_equal(lambda: [w for w in self.works() if prefix in w["metadata"]["name"]], [])

    def wait_for_pods(self, count):
        query = {"fieldSelector": "status.phase!=Pending"}
        eventually_equal(lambda: len(self.site.api.list(POD, self.namespace, **query)), count)

    def phases_of_claims(self):
        return [each["status"]["phase"] for each in self.site.api.list(kinds.CLAIM, self.namespace)]

    def bind_claim(self, name):
        spec = {
            "capacity": {"storage": "1Gi"},
            "accessModes": ["ReadWriteOnce"],
            "csi": {"driver": "example.com", "volumeHandle": name},
            "claimRef": {"namespace": self.namespace, "name": name},
        }
        self.site.api.create(kinds.VOLUME.new("", f"{self.namespace}-{name}", spec=spec))


@pytest.fixture
def open_edge(planes):
    """A function that starts the cluster's first agent, for the length of a `with` block."""
    hub, site = (each.cluster for each in planes)

    @contextmanager
    def open_with(agent_type):
        with agent_type(hub.create_namespace("edge"), *planes) as agent:
            yield Edge(agent, hub, site)

    return open_with


EITHER_WAY = pytest.mark.parametrize(
    ("first", "second"),
    [(OcmAgent, CoracleAgent), (CoracleAgent, OcmAgent)],
    ids=["ocm-ours-ocm", "ours-ocm-ours"],
)

PODS_OF_APPLICATION = 3


def application(name):
    return [
        workload(DEPLOYMENT, f"{name}-web"),
        workload(kinds.STATEFUL_SET, f"{name}-db"),
        workload(JOB, f"{name}-once", "finishing:1"),
        service(f"{name}-web", type="NodePort"),
        service(f"{name}-db", clusterIP="None"),
        new_claim(HERE, f"{name}-data"),
    ]


@EITHER_WAY
def test_a_change_of_agent_restarts_no_pod_and_recreates_nothing(open_edge, first, second):
    strategies = {"update": UPDATE, "apply": applying()}
    with open_edge(first) as edge:

        def assert_withdrawn(prefix):
            for kind in strategies:
                edge.withdraw(f"{prefix}-{kind}")
            edge.wait_until_gone(prefix)

        for prefix in ("early", "late"):
            for kind, strategy in strategies.items():
                name = f"{prefix}-{kind}"
                edge.bind_claim(f"{name}-data")
                manifests = application(name)
                edge.put(
                    name, *manifests, manifestConfigs=configs(*manifests, updateStrategy=strategy)
                )
        edge.wait_for_pods(4 * PODS_OF_APPLICATION)
        eventually_equal(edge.phases_of_claims, ["Bound"] * 4)
        edge.wait_until_served_by(edge.agent)
        before, late = edge.running(), edge.running("late")

        with edge.served_by(second):
            assert edge.running() == before
            assert_withdrawn("early")
        assert edge.running() == late
        assert_withdrawn("late")
        assert not any(edge.applied_work(f"late-{kind}") for kind in strategies)


@EITHER_WAY
def test_a_change_of_agent_does_not_disturb_deployables(open_edge, start_daemon, first, second):
    with open_edge(first) as edge:
        api, name = edge.hub.api, edge.agent.name
        api.create(kinds.NAMESPACE.new("", edge.namespace))
        api.create(MANIFEST_WORK.new_cluster(name))
        api.create(MANIFEST_WORK.new_rule(edge.namespace, "edge", [name]))
        start_daemon(edge.hub.daemon_kubeconfig, "--controllers=deployable")

        def deploy(template):
            del template["metadata"]["namespace"]
            title = f"{template['metadata']['name']}-{template['kind'].lower()}"
            placement = {"placementRef": {"name": "edge"}}
            return api.create(new_deployable(edge.namespace, title, template, placement=placement))

        def assert_withdrawn(prefix):
            for each in deployables.pop(prefix):
                api.delete(each)
            edge.wait_until_gone(prefix)

        def assert_undisturbed(running):
            for each in deployables.values():
                wait_until_deployed(api, each, f"{name}/{name}")
            edge.hub.audit.mark_when_quiet(name)
            assert edge.running() == running

        deployables = {}
        for prefix in ("early", "late"):
            edge.bind_claim(f"{prefix}-data")
            deployables[prefix] = [*map(deploy, application(prefix))]
            wait_until_deployed(api, deployables[prefix], f"{name}/{name}")
        edge.backdate_works()
        before, late = edge.running(), edge.running("late")

        with edge.served_by(second):
            assert_undisturbed(before)
            assert_withdrawn("early")
        assert_undisturbed(late)
        assert_withdrawn("late")


def test_ours_takes_over_what_is_applied_without_writing_it(open_edge):
    with open_edge(OcmAgent) as edge:
        web, scaled = workload(DEPLOYMENT, "web"), workload(DEPLOYMENT, "scaled", replicas=0)
        ignored = [{"condition": "OnSpokeChange", "jsonPaths": [".spec.replicas"]}]
        strategy = applying(force=True, ignoreFields=ignored)
        edge.put("app", web, scaled, manifestConfigs=configs(scaled, updateStrategy=strategy))
        edge.wait_until_reported("app")
        edge.patch(scaled, {"spec": {"replicas": 1}})
        edge.site.kubectl("rollout", "restart", f"--namespace={edge.namespace}", "deployment/web")
        mark = edge.site.audit.mark()

        with edge.served_by(CoracleAgent):
            assert edge.writes(mark) == []


def test_ours_does_not_undo_what_has_happened_since_its_last_turn(open_edge):
    with open_edge(CoracleAgent) as edge:
        edge.put("app", config_map("old", a="1"))
        edge.wait_until_reported("app")
        with edge.served_by(OcmAgent):
            edge.put("app", config_map("old", a="2"), config_map("new", a="2"))
            edge.wait_until_reported("app")
            eventually_equal(lambda: len(edge.applied_work("app")["status"]["appliedResources"]), 2)
            mark = edge.site.audit.mark()
        assert edge.writes(mark) == []


def assert_deletion_awaits_ocms_id(edge, name):
    eventually(lambda: "deletionTimestamp" in edge.applied_work(name)["metadata"])
    assert settled(lambda: edge.work(name), OcmAgent.REPORTS_WITHIN_S)
    edge.site.api.patch(edge.applied_work(name), {"spec": {"agentID": edge.agent.name}})
    eventually_equal(edge.works, [])


def test_a_complete_job_does_not_run_again_under_the_other_agent(open_edge):
    with open_edge(OcmAgent) as edge:
        once = workload(JOB, "once", "finishing:1")
        edge.put("app", once, manifestConfigs=configs(once, conditionRules=COMPLETE))
        eventually_equal(lambda: edge.statuses("app", "Complete"), ["True"])
        edge.delete(once)
        mark = edge.site.audit.mark()

        with edge.agent.replaced_by(CoracleAgent) as ours:
            edge.wait_until_served_by(ours)
            assert edge.statuses("app", "Complete") == ["True"]
        assert edge.writes(mark) == []

        # OCM's agent skips a complete work, and so leaves our ID in its AppliedManifestWork.
        edge.withdraw("app")
        assert_deletion_awaits_ocms_id(edge, "app")


def test_ocms_agent_does_not_finish_a_deletion_that_ours_has_begun(open_edge):
    with open_edge(OcmAgent) as edge:
        held = with_metadata(config_map("held", a="1"), finalizers=["example.com/hold"])
        with edge.agent.replaced_by(CoracleAgent):
            edge.put("app", held)
            edge.wait_until_reported("app")
            edge.withdraw("app")
            eventually(lambda: "deletionTimestamp" in edge.find(held)["metadata"])
        edge.patch(held, {"metadata": {"finalizers": None}})
        assert_deletion_awaits_ocms_id(edge, "app")
