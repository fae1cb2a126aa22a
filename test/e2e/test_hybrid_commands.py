"""`get` and `describe` for applications, assemblers, deployables and clusters."""

import json
import re

import pytest

from harness import kinds
from harness.cluster import Cluster
from harness.daemon import coracle
from harness.hybrid import DEPLOYABLE, HYBRID_CRDS, MANIFEST_WORK, install_dialect, new_deployable
from harness.paths import ROOT
from harness.wait import eventually

pytestmark = pytest.mark.xdist_group("hybrid-commands")

SUBJECTS = ("application", "assembler", "deployable", "cluster")
HDPL = {"group": "core.hybridapp.io", "kind": "Deployable"}

DEPLOYED = {"phase": "Deployed"}
REFUSED = {"phase": "Failed", "reason": "ApplyFailed", "message": "exceeded quota"}
OFFLINE = {"phase": "Propagated", "reason": "ClusterUnreachable", "message": "it is offline"}
SKIPPED = {"phase": "", "reason": "NoTemplate", "message": "there is no template of type 'vm'"}


def condition(type_, status="True", reason="Because", message=""):
    return {"type": type_, "status": status, "reason": reason, "message": message}


READY = condition("Ready")
NOT_READY = condition("Ready", "False")


def hdpl(name, targets, *conditions, kind=kinds.CONFIG_MAP, namespace="shop", **template):
    """A member of the application wiki. Without conditions, it is as under the CRDs of 0.1."""
    placement = {"placementRef": {"name": "sites"}}
    made = new_deployable(namespace, name, kind.new("", name, **template), placement=placement)
    made["metadata"] |= {"generation": 1, "labels": {"app": "wiki"}}
    made["status"] = {"perDeployerStatus": targets}
    if conditions:
        made["status"] |= {"observedGeneration": 1, "conditions": list(conditions)}
    return made


def application(*members, **status):
    spec = {"selector": {"matchLabels": {"app": "wiki"}}, "componentKinds": [HDPL]}
    status = {"components": [HDPL | {"name": each} for each in members]} | status
    return kinds.APPLICATION.new("shop", "wiki", spec=spec, status=status)


def assembler(*members, phase="Completed", **status):
    status |= {"phase": phase, "hybridDeployables": [{"name": each} for each in members]}
    return kinds.ASSEMBLER.new("shop", "wiki", spec={}, status=status)


def managed_cluster(name, available="True", message="", **spec):
    made = kinds.MANAGED_CLUSTER.new("", name, spec={"hubAcceptsClient": True} | spec)
    if available:
        report = condition("ManagedClusterConditionAvailable", available, message=message)
        made["status"] = {"conditions": [report]}
    return made


def troubled_hub():
    failing = "1 of 2 targets is failing: west/west (exceeded quota)"
    left = condition("ClaimLeftBehind", message="claim 'data' stays on the hub")
    web_targets = {"west/west": REFUSED, "east/east": DEPLOYED}
    stalled = condition("Stalled", reason="ApplyFailed", message=failing)
    return [
        application("data", "settings", "web"),
        assembler("data", "settings", "web"),
        hdpl("data", {"east/east": DEPLOYED}, READY, left, kind=kinds.CLAIM),
        hdpl("settings", {"shop/kubernetes": DEPLOYED, "lab/lab": SKIPPED}, READY),
        hdpl("web", web_targets, NOT_READY, stalled, kind=kinds.DEPLOYMENT),
        managed_cluster("east"),
        managed_cluster("lab", available=None, hubAcceptsClient=False),
        managed_cluster("west", "Unknown", "its lease has run out", taints=[{"key": "repairs"}]),
    ]


def ask(question, objects):
    dump = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    return coracle(*question.split(), "-f-", stdin=dump)


def printed(question, objects):
    result = ask(question, objects)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def record(question, objects):
    return json.loads(printed(f"describe {question} -ojson", objects))


def verdict(question, objects):
    found = record(question, objects)
    return found["health"], found["message"]


def rows(table):
    return [re.split(r" {3,}", line) for line in table.splitlines()]


# What they print.

TREE = """\
Components:
  NAME       OBJECT                       HEALTH    CAUSE
  data       PersistentVolumeClaim/data   Healthy   -
  └─ east    -                            Healthy   -
  settings   ConfigMap/settings           Healthy   -
  └─ (hub)   -                            Healthy   -
  web        Deployment/web               Failed    -
  ├─ east    -                            Healthy   -
  └─ west    -                            Failed    exceeded quota
Claims left behind:
  DEPLOYABLE   MESSAGE
  data         claim 'data' stays on the hub
Warnings:
  REASON       MESSAGE
  NoTemplate   settings skips lab/lab: there is no template of type 'vm'
"""
WEB_CAUSE = "west/west: exceeded quota"
WIKI_CAUSE = f"1 of 3 components is failing: web ({WEB_CAUSE})"


@pytest.mark.parametrize(
    ("subject", "own_field"),
    [("application", "Placement:  -"), ("assembler", "Phase:      Completed")],
)
def test_describe_shows_a_tree_of_components_and_clusters(subject, own_field):
    assert printed(f"describe {subject} wiki", troubled_hub()) == (
        f"Name:       wiki\nNamespace:  shop\n{own_field}\nSuspended:  no\n"
        f"Health:     Failed\nMessage:    {WIKI_CAUSE}\n{TREE}"
    )


def test_get_applications_says_where_each_runs_and_what_is_wrong():
    assert rows(printed("get applications", troubled_hub())) == [
        ["NAMESPACE", "NAME", "HEALTH", "HEALTHY", "TARGETS", "CAUSE"],
        ["shop", "wiki", "Failed", "2/3", "east,(hub),west", WIKI_CAUSE],
    ]


def test_get_deployables_says_the_same_of_each_component():
    assert rows(printed("get deployables", troubled_hub()))[1:] == [
        ["shop", "data", "Healthy", "1/1", "east", "-", "-"],
        ["shop", "settings", "Healthy", "1/1", "(hub)", "-", "-"],
        ["shop", "web", "Failed", "1/2", "east,west", "-", WEB_CAUSE],
    ]


def test_get_clusters_tells_accepted_available_and_tainted_apart():
    assert rows(printed("get clusters", troubled_hub())) == [
        ["NAME", "ACCEPTED", "AVAILABLE", "HEALTHY", "TAINTS", "AGENT"],
        ["east", "yes", "yes", "2/2", "-", "-"],
        ["lab", "no", "unknown", "0/0", "-", "-"],
        ["west", "yes", "no", "0/1", "repairs", "-"],
    ]


@pytest.mark.parametrize(
    ("question", "ending"),
    [
        ("deployable web", "  west/west   Failed    ApplyFailed   exceeded quota\n"),
        ("cluster west", "  shop        web    Failed   exceeded quota\n"),
    ],
)
def test_describe_ends_in_the_cause(question, ending):
    assert printed(f"describe {question}", troubled_hub()).endswith(ending)


def test_the_json_records_keep_their_members():
    hub = troubled_hub()
    common = {"namespace": "shop", "suspended": False, "health": "Failed"}
    targets = [
        {"name": "east/east", "health": "Healthy", "reason": "", "cause": ""},
        {
            "name": "west/west",
            "health": "Failed",
            "reason": "ApplyFailed",
            "cause": "exceeded quota",
        },
    ]
    web = {"name": "web", "object": "Deployment/web", "health": "Failed", "targets": targets}

    assert record("deployable web", hub) == common | web | {
        "message": WEB_CAUSE,
        "placement": "PlacementRule/sites",
        "healthy_targets": 1,
        "total_targets": 2,
        "rollout": dict.fromkeys(["policy", "phase", "message", "stage", "approval"], "")
        | {"paused": False, "stages": []},
        "claims_left_behind": [],
        "warnings": [],
    }
    assert record("cluster west", hub) == {
        "name": "west",
        "namespace": "west",
        "kind": "ManagedCluster",
        "agent": "",
        "accepted": True,
        "available": False,
        "message": "its lease has run out",
        "taints": ["repairs"],
        "terminating": False,
        "schedulable": False,
        "healthy_deployables": 0,
        "total_deployables": 1,
        "deployables": [
            {"namespace": "shop", "name": "web", "health": "Failed", "cause": "exceeded quota"}
        ],
    }
    skips = f"settings skips lab/lab: {SKIPPED['message']}"
    for subject, own in (("application", {"placement": ""}), ("assembler", {"phase": "Completed"})):
        found = record(f"{subject} wiki", hub)
        assert json.loads(printed(f"get {subject} -ojson", hub)) == {"items": [found]}
        assert found.pop("components")[2] == HDPL | web | {"cause": WEB_CAUSE}
        assert found == common | own | {
            "name": "wiki",
            "message": WIKI_CAUSE,
            "healthy_components": 2,
            "total_components": 3,
            "targets": ["east/east", "shop/kubernetes", "west/west"],
            "claims_left_behind": [
                {"deployable": "data", "message": "claim 'data' stays on the hub"}
            ],
            "warnings": [{"reason": "NoTemplate", "message": skips}],
        }


@pytest.mark.parametrize(
    "names",
    [
        "applications application app",
        "assemblers assembler appasm applicationassemblers ApplicationAssembler",
        "deployables deployable hdpl",
        "clusters cluster managedclusters ManagedCluster mcl",
    ],
)
def test_a_subject_has_the_names_that_kubectl_knows(names):
    (table,) = {printed(f"get {name}", troubled_hub()) for name in names.split()}
    assert table.count("\n") > 1


@pytest.mark.parametrize(
    ("placement", "shown"),
    [
        ({"placementRef": {"kind": "Placement", "name": "edge"}}, "Placement/edge"),
        ({"deployers": [{"name": "a"}, {"name": "b"}]}, "Deployer/a,Deployer/b"),
        ({"deployerLabels": {}}, "deployerLabels"),
        ({}, "nowhere"),
        (None, ""),
    ],
)
def test_a_placement_is_shown_as_written(placement, shown):
    web = hdpl("web", {})
    web["spec"]["placement"] = placement

    assert record("hdpl web", [web])["placement"] == shown


def test_a_long_list_of_targets_is_cut_short():
    web = hdpl("web", {f"c{i}/c{i}": DEPLOYED for i in range(9)})

    assert rows(printed("get hdpl", [web]))[1][3:5] == ["9/9", "c0,c1,c2,+6"]


# What must not read as healthy.


@pytest.mark.parametrize(
    ("entry", "health"),
    [
        (DEPLOYED, "Healthy"),
        ({"phase": "Propagated"}, "Progressing"),
        (OFFLINE, "Unknown"),
        (REFUSED, "Failed"),
    ],
)
def test_entries_alone_give_the_health_under_crds_without_conditions(entry, health):
    hub = [application("web"), assembler("web"), hdpl("web", {"east/east": entry})]

    for question in ("app wiki", "appasm wiki", "hdpl web"):
        assert verdict(question, hub)[0] == health


@pytest.mark.parametrize(
    "template",
    [
        {"kind": kinds.CLAIM},
        {
            "kind": kinds.STATEFUL_SET,
            "spec": {"volumeClaimTemplates": [{"metadata": {"name": "a"}}]},
        },
    ],
)
def test_a_claim_without_conditions_admits_that_it_cannot_tell_what_is_left_behind(template):
    hub = [application("data"), hdpl("data", {"east/east": DEPLOYED}, **template)]

    assert [each["reason"] for each in record("app wiki", hub)["warnings"]] == ["NoConditions"]


@pytest.mark.parametrize(
    "change", [{"generation": 2}, {"deletionTimestamp": "2020-01-01T00:00:00Z"}]
)
def test_a_status_from_before_a_change_is_healthy_nowhere(change):
    web = hdpl("web", {"east/east": DEPLOYED}, READY)
    web["metadata"] |= change
    hub = [application("web", conditions=[READY]), web, managed_cluster("east")]

    assert verdict("app wiki", hub)[0] == "Progressing"
    assert record("hdpl web", hub)["healthy_targets"] == 0
    assert record("cluster east", hub)["healthy_deployables"] == 0


def test_a_deployable_that_is_missing_from_a_dump_is_unknown():
    health, message = verdict("app wiki", [application("web", conditions=[READY])])

    assert health == "Unknown"
    assert "web (its Deployable is not found)" in message


@pytest.mark.parametrize(
    "selector",
    [
        {"matchLabels": {"app": "wiki"}},
        {"matchExpressions": [{"key": "app", "operator": "In", "values": ["wiki"]}]},
    ],
)
def test_a_member_that_the_application_has_yet_to_list_counts(selector):
    wiki = application(conditions=[READY])
    wiki["spec"]["selector"] = selector
    stranger = hdpl("stranger", {})
    stranger["metadata"]["labels"] = {"other": "wiki"}
    elsewhere = hdpl("elsewhere", {}, namespace="depot")

    found = record("app wiki", [wiki, hdpl("web", {"east/east": REFUSED}), stranger, elsewhere])

    assert found["health"] == "Failed"
    assert [each["name"] for each in found["components"]] == ["web"]


def test_an_application_without_components_is_unknown_and_shows_its_problems():
    problem = condition("coracle.dev/InvalidSelector", reason="InvalidSelector", message="bad")

    found = record("app wiki", [application(conditions=[problem])])

    assert found["health"] == "Unknown"
    assert found["warnings"] == [{"reason": "InvalidSelector", "message": "bad"}]


@pytest.mark.parametrize(
    ("conditions", "whole", "part"),
    [
        ([READY], "Healthy", "Healthy"),
        ([NOT_READY], "Progressing", "Unknown"),
        ([], "Unknown", "Unknown"),
    ],
)
def test_another_kind_of_component_is_healthy_only_if_its_application_is(conditions, whole, part):
    entry = {"group": "apps", "kind": "Deployment", "name": "web"}
    hub = [application(components=[entry], conditions=conditions), hdpl("data", {"a/a": DEPLOYED})]

    assert verdict("app wiki", hub)[0] == whole
    assert rows(printed("describe app wiki", hub))[-1][1:3] == ["Deployment/web", part]


@pytest.mark.parametrize(
    ("group", "kind"),
    [
        ("work.open-cluster-management.io", "ManifestWork"),
        ("apps.open-cluster-management.io", "Deployable"),
    ],
)
def test_a_found_object_is_named_once_and_said_to_await_assembly(group, kind):
    entry = {"group": group, "kind": kind, "name": "service-shop-web-1a2b3"}
    hub = [application(components=[entry], conditions=[NOT_READY])]

    assert rows(printed("describe app wiki", hub))[-1] == [
        "  service-shop-web-1a2b3",
        kind,
        "Unknown",
        "found in a cluster, but not assembled yet",
    ]


@pytest.mark.parametrize(("rule", "health"), [("sites", "Healthy"), ("other", "Progressing")])
def test_a_move_that_has_not_begun_is_progressing(rule, health):
    wiki = application("web", conditions=[READY])
    wiki["metadata"]["annotations"] = {"coracle.dev/placement": rule}

    found = record("app wiki", [wiki, hdpl("web", {"east/east": DEPLOYED}, READY)])

    assert (found["placement"], found["health"]) == (rule, health)


@pytest.mark.parametrize(
    ("owner", "expected"),
    [
        (
            application("web", conditions=[NOT_READY, condition("Stalled", message="no rule")]),
            ("Failed", "no rule"),
        ),
        (assembler("web", phase="Failed", message="no Service"), ("Failed", "no Service")),
        (assembler("web", phase=""), ("Progressing", "it is not assembled yet")),
    ],
)
def test_healthy_components_do_not_hide_the_trouble_of_their_owner(owner, expected):
    hub = [owner, hdpl("web", {"east/east": DEPLOYED})]

    assert verdict(f"{owner['kind']} wiki", hub) == expected


def test_the_tree_shows_a_cause_that_belongs_to_no_target():
    stalled = condition("Stalled", message="cannot delete the old copy")
    hub = [application("web"), hdpl("web", {"east/east": DEPLOYED}, NOT_READY, stalled)]

    assert rows(printed("describe app wiki", hub))[-2][-2:] == [
        "Failed",
        "cannot delete the old copy",
    ]


# Clusters.


def test_a_cluster_counts_its_own_deployers_and_none_on_the_hub():
    remote = [kinds.DEPLOYER.new("east", name) for name in ("a", "b")]
    for each in remote:
        each["metadata"]["annotations"] = {"core.hybridapp.io/deployer-in-cluster": "false"}
    hub = [
        managed_cluster("east"),
        *remote,
        kinds.DEPLOYER.new("east", "local"),
        hdpl("twice", {"east/a": REFUSED, "east/b": DEPLOYED}),
        hdpl("on-the-hub", {"east/local": DEPLOYED, "shop/east": DEPLOYED}),
    ]

    found = record("cluster east", hub)["deployables"]

    assert [(each["name"], each["health"]) for each in found] == [("twice", "Failed")]


def test_a_namespace_narrows_the_deployables_and_not_the_clusters():
    hub = [*troubled_hub(), hdpl("till", {"east/east": REFUSED}, namespace="depot")]

    assert [row[3] for row in rows(printed("get clusters", hub))[1:]] == ["2/3", "0/0", "0/1"]
    assert [row[3] for row in rows(printed("get mcl -n depot", hub))[1:]] == ["0/1", "0/0", "0/0"]
    assert ask("get mcl north -n depot", hub).stderr == "error: cluster 'north' not found\n"


@pytest.mark.parametrize(
    ("dump", "counts"),
    [("hybrid", {"east": 4, "west": 2}), ("hybrid-older-kinds", {"east": 2})],
)
def test_a_dump_from_the_first_release_is_read_in_either_dialect(dump, counts):
    path = ROOT / "test/golden/clusters" / dump / "dump.yaml"

    items = json.loads(coracle("get", "clusters", "-ojson", "-f", path).stdout)["items"]

    assert {each["name"]: each["total_deployables"] for each in items} == counts


# Untrusted content.


def everything_printed(hub):
    questions = [f"get {subject} -o{how}" for subject in SUBJECTS for how in ("wide", "json")]
    questions += [
        f"describe {each}" for each in ("app wiki", "appasm wiki", "hdpl web", "mcl east")
    ]
    return [printed(question, hub) for question in questions]


def test_no_text_can_steer_a_terminal():
    text = "\x1b[2J\nforged"
    entry = {"phase": "Failed", "reason": text, "message": text}
    web = hdpl("web", {"east/east": entry, text: entry}, condition("ClaimLeftBehind", message=text))
    web["spec"]["hybridtemplates"][0]["template"]["kind"] = text
    east = managed_cluster("east", "False", text, taints=[{"key": text}])

    for output in everything_printed([application("web", text), assembler("web"), web, east]):
        assert "forged" in output
        assert "\x1b" not in output
        assert "\nforged" not in output


def test_the_data_of_a_secret_is_never_printed():
    web = hdpl("web", {"east/east": DEPLOYED}, kind=kinds.SECRET, stringData={"key": "hunter2"})
    web["status"]["perDeployerStatus"]["east/east"] = DEPLOYED | {
        "resourceStatus": {"a": "hunter2"}
    }
    last_applied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(web)}
    web["metadata"]["annotations"] = last_applied

    outputs = everything_printed(
        [application("web"), assembler("web"), web, managed_cluster("east")]
    )

    assert "Secret/web" in "".join(outputs)
    assert "hunter2" not in "".join(outputs)


def with_each_value_replaced(value, junk):
    if isinstance(value, dict):
        for key, member in value.items():
            for changed in (junk, *with_each_value_replaced(member, junk)):
                yield value | {key: changed}
    elif isinstance(value, list) and value:
        for changed in (junk, *with_each_value_replaced(value[0], junk)):
            yield [changed, *value[1:]]


@pytest.mark.parametrize("junk", [None, 7, "", [[]], {"a": {}}], ids=repr)
def test_a_value_of_the_wrong_type_stops_nothing(junk):
    hub = troubled_hub()
    for original in troubled_hub():
        body = {key: original[key] for key in ("spec", "status") if key in original}
        for changed in with_each_value_replaced(body, junk):
            metadata = original["metadata"] | {"name": f"copy-{len(hub)}"}
            hub.append(original | changed | {"metadata": metadata})

    for subject in SUBJECTS:
        assert "copy-" in printed(f"get {subject} -owide", hub)


# With the controllers.


def rendered(objects):
    return json.loads(printed("render --all -ojson", objects))["items"]


def test_a_move_shows_its_wait_and_its_claim_as_the_controllers_report_them():
    claim = kinds.CLAIM.new("shop", "data", spec={"volumeName": "disk"}, status={"phase": "Bound"})
    reference = {"apiVersion": "v1", "kind": claim["kind"], "name": "data"}
    before = rendered(
        [
            claim,
            kinds.ASSEMBLER.new("shop", "wiki", spec={"hubComponents": [reference]}),
            MANIFEST_WORK.new_rule("shop", "sites", ["east", "west"]),
            managed_cluster("east"),
            managed_cluster("west", "Unknown"),
        ]
    )
    assert rows(printed("get app", before))[1][2:] == ["Healthy", "1/1", "(hub)", "-"]

    (wiki,) = (each for each in before if each["kind"] == "Application")
    wiki["metadata"]["annotations"] = {"coracle.dev/placement": "sites"}
    moving = json.loads(ask("render --all -ojson", before).stdout)["items"]

    found = record("app wiki", moving)
    assert found["health"] == "Unknown"
    targets = found["components"][0]["targets"]
    assert [each["health"] for each in targets] == ["Progressing", "Unknown"]
    assert "Coracle moves no data" in found["claims_left_behind"][0]["message"]


# With a real API server.


def store(cluster, objects):
    for each in objects:
        stored = cluster.api.create(each)
        if "status" in each:
            status = each["status"] | {"observedGeneration": stored["metadata"]["generation"]}
            cluster.api.patch(stored, {"status": status}, "status")


@pytest.fixture(scope="module", params=[MANIFEST_WORK, DEPLOYABLE], ids=lambda each: each.name)
def hub(request):
    """A hub without a daemon, on which shop has a healthy application and depot a failure."""
    with Cluster() as cluster:
        cluster.dialect = request.param
        install_dialect(cluster, cluster.dialect)
        store(cluster, [kinds.NAMESPACE.new("", name) for name in ("shop", "depot", "east")])
        web = hdpl("web", {"east/east": DEPLOYED})
        till = hdpl("till", {"east/east": REFUSED}, namespace="depot")
        east = cluster.dialect.new_cluster("east")
        store(cluster, [application("web"), assembler("web"), web, till, east])
        yield cluster


def reading(*wanted):
    groups = sorted({kind.api_version.partition("/")[0] for kind in wanted})
    return [{"apiGroups": groups, "resources": [each.plural for each in wanted], "verbs": ["list"]}]


def tenant(hub, *own, everywhere=()):
    """Asks questions as a user who may list those kinds in shop, and the others anywhere."""
    name = f"tenant-{len(hub.api.list(kinds.ROLE, 'shop'))}"
    token = hub.token_with(reading(*everywhere) if everywhere else [], name)
    hub.api.create(kinds.ROLE.new("shop", name, rules=reading(*own)))
    account = {"kind": "ServiceAccount", "namespace": "kube-system", "name": name}
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": name}
    hub.api.create(kinds.ROLE_BINDING.new("shop", name, roleRef=role, subjects=[account]))
    user = f"system:serviceaccount:kube-system:{name}"
    eventually(lambda: is_allowed(hub, user, own[0]), "the role to take effect")
    kubeconfig = hub.write_kubeconfig(token)
    return lambda question: coracle(*question.split(), f"--kubeconfig={kubeconfig}")


def is_allowed(hub, user, kind):
    attributes = {"namespace": "shop", "verb": "list", "resource": kind.plural}
    attributes["group"] = kind.api_version.partition("/")[0]
    review = {"spec": {"user": user, "resourceAttributes": attributes}}
    path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    return hub.api.request("POST", path, review)["status"]["allowed"]


def ask_as_admin(cluster, question):
    return coracle(*question.split(), f"--kubeconfig={cluster.kubeconfig}")


def test_clusters_count_the_deployables_of_every_namespace(hub):
    result = ask_as_admin(hub, "get clusters")

    assert (rows(result.stdout)[1:], result.stderr) == (
        [["east", "yes", "unknown", "1/2", "-", "-"]],
        "",
    )


@pytest.mark.parametrize("question", ["app wiki", "appasm wiki", "hdpl web"])
def test_a_tenant_sees_all_that_an_administrator_sees_of_their_own(hub, question):
    ask_as_tenant = tenant(hub, kinds.APPLICATION, kinds.ASSEMBLER, kinds.HYBRID_DEPLOYABLE)

    result = ask_as_tenant(f"describe {question} -n shop")

    assert (result.returncode, result.stderr) == (0, "")
    assert "Health:     Healthy" in result.stdout
    assert result.stdout == ask_as_admin(hub, f"describe {question} -n shop").stdout


@pytest.mark.parametrize("question", ["clusters", "clusters -n shop", "hdpl -A", "app -n depot"])
def test_a_forbidden_subject_is_an_error_and_not_an_empty_list(hub, question):
    result = tenant(hub, kinds.APPLICATION, kinds.HYBRID_DEPLOYABLE)(f"get {question} -ojson")

    assert (result.returncode, result.stdout) == (1, "")
    assert "forbidden" in result.stderr


def test_forbidden_deployables_leave_an_application_unknown(hub):
    result = tenant(hub, kinds.APPLICATION)("get app -n shop")

    assert rows(result.stdout)[1][2:4] == ["Unknown", "0/1"]
    assert "web (listing deployables is forbidden)" in result.stdout


def test_forbidden_deployables_leave_the_count_of_a_cluster_unknown(hub):
    ask_as_tenant = tenant(hub, kinds.HYBRID_DEPLOYABLE, everywhere=[hub.dialect.cluster])

    (east,) = json.loads(ask_as_tenant("get clusters -ojson").stdout)["items"]

    assert (east["total_deployables"], east["deployables"]) == (None, None)
    assert rows(ask_as_tenant("get clusters").stdout)[1][3] == "unknown"
    assert rows(ask_as_tenant("get clusters -n shop").stdout)[1][3] == "1/1"


@pytest.mark.slow
def test_a_missing_crd_is_named_and_stops_only_its_own_subject():
    with Cluster() as cluster:
        for subject in SUBJECTS:
            result = ask_as_admin(cluster, f"get {subject}")
            assert (result.returncode, result.stdout) == (1, "")
            assert re.search(f"(does not serve|lacks the CRD) .*{subject}s", result.stderr)

        cluster.install_crds(MANIFEST_WORK.stand_ins)
        store(
            cluster, [kinds.NAMESPACE.new("", "shop"), application("web"), managed_cluster("east")]
        )
        assert "does not serve deployables" in ask_as_admin(cluster, "get app -A").stdout
        assert rows(ask_as_admin(cluster, "get clusters").stdout)[1][3] == "0/0"

        cluster.install_crds(HYBRID_CRDS / "deployables.yaml")
        store(cluster, [hdpl("web", {"east/east": DEPLOYED})])
        assert rows(ask_as_admin(cluster, "get clusters").stdout)[1][3] == "1/1"
