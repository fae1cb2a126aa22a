"""`coracle plan` against what `coracle run` then writes, by the server's audit log.

No kube-controller-manager runs, so nothing but Coracle and the test changes the cluster.
"""

import base64
import json
import os
import pty
import re
import socket
import subprocess
from collections import Counter
from contextlib import suppress
from subprocess import PIPE

import pytest
import yaml

from harness import hybrid, kinds, rbac
from harness.daemon import coracle
from harness.openyurt import Left
from harness.paths import CORACLE, CRDS, EXAMPLES
from harness.relay import Relay
from harness.wait import eventually
from harness.yurtappset import TEMPLATE_KEYS, new_beta_set, new_node_pool, new_set

pytestmark = pytest.mark.xdist_group("plan")

LIST_ALL = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}]
VERBS = {"create": "create", "update": "patch", "status": "patch", "delete": "delete"}

UID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}Z")
WORKLOAD_NAME = re.compile(r'("workloadName": "[^"]*)[a-z0-9]{5}(?=")')
STEP = re.compile(r'\.?([\w-]+)|\[(\d+)\]|\[("[^"]*")\]|\[(\w+)=("[^"]*"|[\w-]+)\]')


@pytest.fixture(scope="module")
def hub():
    with rbac.confined_cluster() as cluster:
        cluster.kubectl("apply", "-k", CRDS, "-o=name")
        cluster.kubectl("apply", "-f", CRDS / "optional")
        hybrid.install_dialect(cluster, hybrid.MANIFEST_WORK)
        cluster.reader = cluster.write_kubeconfig(cluster.token_with(LIST_ALL))
        eventually(lambda: plan(cluster).returncode == 0, "the reader's role to take effect")
        yield cluster


def plan(hub, *flags, kubeconfig=None, **options):
    """Without the signs of life, which come whenever a busy machine takes over a second."""
    result = coracle("plan", f"--kubeconfig={kubeconfig or hub.reader}", *flags, **options)
    result.stderr = re.sub(
        r"^(Reading the cluster|Planning): \d.*\n", "", result.stderr, flags=re.M
    )
    return result


def forecast(hub, *flags, **options):
    result = plan(hub, "-ojson", *flags, **options)
    assert result.returncode != 2, result.stderr
    printed = json.loads(result.stdout)
    assert result.returncode == (1 if printed["writes"] else 0)
    return printed


def plain(value):
    """Without UIDs, times and the ends of generated names, which no plan can know."""
    text = TIME.sub("TIME", UID.sub("UID", json.dumps(value)))
    return json.loads(WORKLOAD_NAME.sub(r"\1", text))


def tally(writes, prefixes):
    """How often each object is written. A plan shows a status once, however it comes about."""
    counts = Counter(
        (verb, resource, namespace, name[:-5] if name[:-5] in prefixes else name)
        for verb, resource, namespace, name in writes
    )
    return {key: 1 if key[1].endswith("/status") else count for key, count in counts.items()}


def check_same_writes(planned, audited):
    def as_audited(write):
        resource = kinds.kind_of(write).plural + ("/status" if write["verb"] == "status" else "")
        return VERBS[write["verb"]], resource, write["namespace"], write["name"]

    prefixes = {write["name"][:-5] for write in planned if write["generatedName"]}
    made = [(write.verb, write.resource, write.namespace, write.name) for write in audited]
    assert tally(map(as_audited, planned), prefixes) == tally(made, prefixes)


def value_at(obj, path):
    for key, index, quoted, member, name in STEP.findall(path):
        if obj is None:
            break
        if member:
            obj = next((each for each in obj if each[member] == name.strip('"')), None)
        else:
            obj = obj[int(index)] if index else obj.get(key or json.loads(quoted))
    return obj


def collect_garbage(hub):
    """Ends foreground deletions, as the garbage collector would. Returns whether there were any."""
    workloads = hub.api.list(kinds.DEPLOYMENT) + hub.api.list(kinds.STATEFUL_SET)
    ending = [each for each in workloads if "deletionTimestamp" in each["metadata"]]
    for workload in ending:
        hub.api.patch(workload, {"metadata": {"finalizers": None}})
    return bool(ending)


def run_until_nothing_is_planned(hub, start_daemon):
    mark = hub.audit.mark()
    daemon = start_daemon(hub.daemon_kubeconfig)
    eventually(lambda: plan(hub).returncode == 0 and not collect_garbage(hub), "an empty plan")
    daemon.stop()
    hub.audit.mark_when_quiet(quiet_s=0.1)
    stored = [w for w in hub.audit.writes(since=mark) if w.code < 300 and not w.is_dry_run]
    return [w for w in stored if w.resource != "events"]


def is_within(part, whole):
    """The audit log adds the server's defaults to a built-in object, and respells quantities."""
    if isinstance(part, dict):
        return all(
            key in ("requests", "limits") or is_within(value, (whole or {}).get(key))
            for key, value in part.items()
        )
    if isinstance(part, list):
        return len(part) == len(whole or []) and all(map(is_within, part, whole or []))
    return part == whole or (not part and whole is None)


def check_content(hub, planned, audited):
    """Each new object is sent as shown, and each field ends with the last value shown."""

    def nameless(obj):
        return plain(obj | {"metadata": obj["metadata"] | {"name": ""}})

    sent = [nameless(write.body) for write in audited if write.verb == "create"]
    for write in planned:
        assert write["verb"] != "create" or any(
            is_within(nameless(write["object"]), body) for body in sent
        ), write

    last = {(w["kind"], w["namespace"], w["name"], w["verb"] == "status"): w for w in planned}
    for write in last.values():
        live = hub.api.find(kinds.kind_of(write), write["namespace"], write["name"])
        for change in write.get("changes", []) if live else []:
            field = change["path"].rpartition(".")[2]
            stored = value_at(live, change["path"])
            assert plain({field: stored}) == plain({field: change.get("after")}), write


def rehearse_then_run(hub, start_daemon, objects):
    """Applies the objects, checks that both plans foresaw the run, and returns the first."""
    text = yaml.safe_dump_all(objects)
    foreseen = forecast(hub, "-f-", stdin=text)
    hub.kubectl("apply", "-f-", stdin=text)
    planned = forecast(hub)

    audited = run_until_nothing_is_planned(hub, start_daemon)

    assert planned["writes"]
    check_same_writes(planned["writes"], audited)
    check_same_writes(foreseen["writes"], audited)
    assert foreseen["summary"] == planned["summary"]
    check_content(hub, planned["writes"], audited)
    assert forecast(hub, "-f-", stdin=text)["writes"] == []
    return foreseen


def examples(folder):
    paths = sorted((EXAMPLES / folder).glob("*.yaml"))
    objects = [obj for path in paths for obj in yaml.safe_load_all(path.read_text())]
    return {(obj["kind"], obj["metadata"]["name"]): obj for obj in objects}


def names(workloads):
    """A YurtAppSet's workloads are known by their pools."""
    return sorted(
        re.sub(r"-[a-z0-9]{5}$", "", each["name"])
        + (f"@{each['cluster']}" if "cluster" in each else "")
        for each in workloads
    )


@pytest.fixture
def step(hub, start_daemon):
    return lambda objects: rehearse_then_run(hub, start_daemon, objects.values())["summary"]


def test_every_folder_of_examples_has_a_test():
    assert {f"test_{each.name}_examples" for each in EXAMPLES.iterdir()} <= set(globals())


@pytest.mark.slow
def test_restricted_examples(hub, step):
    assert [each["for"]["name"] for each in step(examples("restricted"))["held"]] == ["writer"]

    hub.kubectl("delete", "appservice", "writer")


def test_yurtappset_examples(step):
    objects = examples("yurtappset")
    storefront = objects["YurtAppSet", "storefront"]["spec"]
    cache = objects["YurtAppSet", "cache"]["spec"]
    telemetry = objects["YurtAppSet", "telemetry"]["spec"]["workload"]
    assert step(objects)["restarts"] == []

    # The harbour has an image of its own.
    pod = storefront["workloadTemplate"]["deploymentTemplate"]["spec"]["template"]["spec"]
    pod["containers"][0]["image"] = "nginx:1.29"
    cache["topology"]["pools"][0]["replicas"] = 5
    del cache["topology"]["pools"][1]
    # Of telemetry's pools, the city is only scaled and the island is new.
    telemetry["workloadTweaks"][0]["tweaks"]["replicas"] = 3
    image = {"name": "broker", "targetImage": "eclipse-mosquitto:2.1"}
    telemetry["workloadTweaks"].append(
        {"pools": ["harbour"], "tweaks": {"containerImages": [image]}}
    )
    objects["NodePool", "island"]["metadata"]["labels"] = {"tier": "edge"}
    summary = step(objects)
    restarts = ["storefront-city", "storefront-island", "telemetry-harbour"]
    assert (names(summary["restarts"]), names(summary["stops"])) == (restarts, ["cache-harbour"])

    # The harbour's tweak gives it this image already.
    pod = telemetry["workloadTemplate"]["deploymentTemplate"]["spec"]["template"]["spec"]
    pod["containers"][0]["image"] = image["targetImage"]
    del objects["NodePool", "city"]["metadata"]["labels"]["tier"]
    summary = step(objects)
    assert names(summary["restarts"]) == ["telemetry-island"]
    assert names(summary["stops"]) == ["telemetry-city"]


def test_a_takeover_restarts_nothing(hub, start_daemon):
    namespace = hub.create_namespace()
    hub.api.create(new_node_pool("north"))
    sets = [
        Left(hub.api, manifest, kind, ["north"])
        for kind in TEMPLATE_KEYS
        for manifest in (
            new_set(namespace, f"alpha-{kind.plural}", {"north": 1}, kind),
            new_beta_set(namespace, f"beta-{kind.plural}", kind, pools=["north"]),
        )
    ]
    specs = [left.workloads()["north"]["spec"] for left in sets]

    planned = forecast(hub, "-n", namespace)
    audited = run_until_nothing_is_planned(hub, start_daemon)

    check_same_writes(planned["writes"], audited)
    check_content(hub, planned["writes"], audited)
    summary = planned["summary"]
    assert summary["counts"] == {"create": 0, "update": 4, "delete": 0, "status": 4}
    assert summary["restarts"] == summary["stops"] == summary["problems"] == []
    assert [left.workloads()["north"]["spec"] for left in sets] == specs


def test_agent_examples(step):
    assert step(examples("agent"))["restarts"] == []


def test_rollout_examples(step):
    assert step(examples("rollout"))["restarts"] == []


@pytest.mark.slow
def test_appservice_examples(step):
    objects = examples("appservice")
    hello, ledger, tickets = (
        objects["AppService", n]["spec"] for n in ("hello", "ledger", "tickets")
    )
    (held,) = step(objects)["held"]
    assert held["for"]["name"] == "tickets"
    assert held["message"] == "its pods start once AppService 'ledger' is ready"

    hello["env"] = [{"name": "MODE", "value": "loud"}]
    hello["ports"].append({"port": 8080})
    ledger["image"] = "mariadb:11.8"  # Its StatefulSet is deleted and made again.
    del tickets["dependencies"], tickets["routes"]
    assert names(step(objects)["restarts"]) == ["hello", "ledger"]

    hello["state"] = "Stopped"
    tickets["replicas"] = 3
    summary = step(objects)
    assert (names(summary["stops"]), summary["restarts"]) == (["hello"], [])


@pytest.mark.slow
def test_volumes_examples(step):
    objects = examples("volumes")
    assert step(objects)["counts"]["create"] == 2

    pod = objects["Deployment", "orders"]["spec"]["template"]["spec"]
    pod["volumes"][0]["persistentVolumeClaim"]["claimName"] = "old-exports"
    assert step(objects)["counts"]["update"] == 2


def test_hybrid_examples(step):
    objects = examples("hybrid")
    step(objects)

    template = objects["Deployable", "kiosk-deployment"]["spec"]["hybridtemplates"][0]["template"]
    template["spec"]["template"]["spec"]["containers"][0]["image"] = "httpd:2.6"
    objects["PlacementRule", "branches"]["spec"]["targets"].pop()
    summary = step(objects)
    # No agent reports that east is healthy, so the copies in west stay.
    assert (names(summary["restarts"]), names(summary["stops"])) == (["kiosk@east"], [])
    held = [each["for"]["name"] for each in summary["held"] if "'west'" in each["message"]]
    assert held == ["kiosk-deployment", "kiosk-service"]


def test_the_defaults_of_a_replaced_workload_are_no_change(hub, start_daemon):
    namespace = hub.create_namespace()
    (template,) = new_beta_set("", "agent")["spec"]["workload"]["workloadTemplate"].values()
    spec = {key: template["spec"][key] for key in ("selector", "template")}

    def deployables(**fields):
        return yaml.safe_dump_all(
            hybrid.new_deployable(
                namespace,
                kind.lower(),
                {
                    "apiVersion": "apps/v1",
                    "kind": kind,
                    "metadata": {"name": "agent"},
                    "spec": spec | fields,
                },
                placement={"deployers": [{"name": "kubernetes"}]},
            )
            for kind in ("DaemonSet", "Deployment", "StatefulSet")
        )

    hub.kubectl("apply", "-f-", stdin=deployables())
    run_until_nothing_is_planned(hub, start_daemon)

    planned = forecast(hub, "-f-", stdin=deployables(minReadySeconds=3))

    paths = [change["path"] for write in planned["writes"] for change in write["changes"]]
    assert [path for path in paths if path.startswith("spec")] == ["spec.minReadySeconds"] * 3
    assert planned["summary"]["restarts"] == []


def test_secret_data_is_masked_wherever_it_stands(hub, start_daemon):
    namespace = hub.create_namespace()
    words = ["first password", "second password", "kept password"]
    first, second, kept = (base64.b64encode(each.encode()).decode() for each in words)

    def deployable(value):
        secret = kinds.SECRET.new("", "login", data={"changed": value, "kept": kept})
        return hybrid.new_deployable(
            namespace, "login", secret, placement={"deployers": [{"name": "kubernetes"}]}
        )

    shown = [plan(hub, "-f-", f, stdin=json.dumps(deployable(first))) for f in ("-odiff", "-ojson")]
    hub.kubectl("apply", "-f-", stdin=json.dumps(deployable(first)))
    run_until_nothing_is_planned(hub, start_daemon)
    shown += [
        plan(hub, "-f-", f, stdin=json.dumps(deployable(second))) for f in ("-odiff", "-ojson")
    ]

    assert f"create Secret {namespace}/login" in shown[0].stdout
    assert "-   data.changed: '*** (before)'\n+   data.changed: '*** (after)'" in shown[2].stdout
    assert "data.kept" not in shown[2].stdout
    for text in [*words, first, second, kept]:
        assert not any(text in each.stdout + each.stderr for each in shown)


def test_it_sends_nothing_but_reads(hub):
    with Relay(hub, "http/1.1") as relay:
        result = plan(
            hub, "-n", "elsewhere", "-f", EXAMPLES / "appservice", kubeconfig=relay.kubeconfig
        )

    assert result.returncode == 1, result.stderr
    assert set(re.findall(rb"([A-Z]+) /\S* HTTP/1.1", relay.sent)) == {b"GET"}
    assert b"watch=" not in relay.sent


def test_a_problem_is_shown_beside_the_other_writes(hub):
    good, bad = (new_set("default", name, {"north": 1}) for name in ("good", "bad"))
    bad["spec"]["selector"] = {"matchLabels": {"app": "\x1b[2Jother"}}

    result = plan(hub, "-f-", stdin=yaml.safe_dump_all([good, bad]))

    assert result.returncode == 1
    assert "create Deployment default/good-north-" in result.stdout
    assert "Problems:\n  YurtAppSet default/bad: 'spec.selector' is malformed" in result.stdout
    assert "\x1b" not in result.stdout


def test_an_object_outside_the_scope_gets_a_warning(hub):
    namespace = hub.create_namespace()
    sets = {name: new_set(namespace, name, {"north": 1}) for name in ("labelled", "live", "stray")}
    sets["labelled"]["metadata"]["labels"] = {"shard": "a"}
    live = hub.api.patch(hub.api.create(sets["live"]), {"metadata": {"labels": {"shard": "a"}}})
    others = [kinds.CONFIG_MAP.new(namespace, "plain"), new_set("default", "far", {"north": 1})]
    text = yaml.safe_dump_all([*sets.values(), *others])

    result = plan(hub, "-f-", "--selector=shard=a", f"--namespace={namespace}", stdin=text)
    hub.api.delete(live)

    assert re.findall(r"create Deployment \S+/(\w+)-north", result.stdout) == ["labelled", "live"]
    assert result.stderr.splitlines() == [
        "warning: YurtAppSet 'stray' has labels that --selector leaves out",
        "warning: YurtAppSet 'far' is in namespace 'default', which --namespace leaves out",
    ]


def test_all_namespaces_wins_over_a_namespace_which_stays_the_default(hub):
    text = yaml.safe_dump_all([new_set("", "near", {"a": 1}), new_set("default", "far", {"a": 1})])

    result = plan(hub, "-A", "-n", "kube-public", "-f-", stdin=text)

    assert (result.returncode, result.stderr) == (1, "")
    assert "create Deployment kube-public/near-a-" in result.stdout
    assert "create Deployment default/far-a-" in result.stdout


@pytest.mark.slow
def test_each_copy_of_an_object_is_applied_in_turn(hub):
    """So the second removes a field that the first has, whoever had set it."""
    namespace = hub.create_namespace()
    first, second = (new_set(namespace, "web", {"north": replicas}) for replicas in (1, 2))
    first["metadata"]["labels"] = {"shard": "a"}
    live = hub.api.create(first)
    text = yaml.safe_dump_all([first, second])

    result = plan(hub, "-f-", "--selector=!shard", f"--namespace={namespace}", stdin=text)
    hub.kubectl("apply", "-f-", stdin=text)
    stored = hub.api.refresh(live)
    hub.api.delete(live)

    assert "labels" not in stored["metadata"]
    assert (result.returncode, result.stderr) == (1, "")
    assert "replicas: 2" in result.stdout


@pytest.mark.parametrize("hidden", ["deployments", "nodepools"])
def test_a_kind_that_it_may_not_list_is_an_error(hub, hidden):
    needed = {"yurtappsets", "nodepools", "deployments", "statefulsets", "controllerrevisions"}
    rules = [{"apiGroups": ["*"], "resources": sorted(needed - {hidden}), "verbs": ["list"]}]
    kubeconfig = hub.write_kubeconfig(hub.token_with(rules))

    def attempt():
        result = plan(hub, "--controllers=yurtappset", kubeconfig=kubeconfig)
        assert (result.returncode, result.stdout) == (2, "")
        return f"cannot list {hidden}: " in result.stderr

    eventually(attempt, "the role to take effect")


def test_other_things_that_it_cannot_see_are_errors(hub):
    misspelt = new_set("default", "web", {"north": 1}) | {"apiVersion": "apps.openyurt.com/v1"}
    results = {
        "does not serve that kind": plan(hub, "-f-", stdin=json.dumps(misspelt)),
        "cannot read 'absent.yaml'": plan(hub, "-f", "absent.yaml"),
        "Unauthorized": plan(hub, kubeconfig=hub.write_kubeconfig("wrong")),
    }

    for cause, result in results.items():
        assert (result.returncode, result.stdout) == (2, ""), result.stderr
        assert cause in result.stderr


@pytest.mark.parametrize(("env", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(hub, env, has_colour):
    ours, theirs = pty.openpty()
    flags = [
        f"--kubeconfig={hub.reader}",
        "-n",
        "elsewhere",
        "-f",
        EXAMPLES / "appservice/hello.yaml",
    ]
    with subprocess.Popen([CORACLE, "plan", *flags], stdout=theirs, env=env) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # The end of a terminal's output is an error.
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)

    assert process.returncode == 1
    assert (b"\x1b[32m+   kind: Deployment\x1b[0m" in shown) == has_colour
    assert (b"\x1b" in shown) == has_colour


def test_progress_while_the_cluster_is_slow(hub):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        kubeconfig = hub.write_kubeconfig(server=f"https://127.0.0.1:{silent.getsockname()[1]}")
        argv = [CORACLE, "plan", f"--kubeconfig={kubeconfig}"]
        process = subprocess.Popen(argv, stdout=PIPE, stderr=PIPE, text=True, env={})
        line = process.stderr.readline()
    printed, _ = process.communicate()

    assert line == "Reading the cluster: 0.0 MiB\n"
    assert (process.returncode, printed) == (2, "")
