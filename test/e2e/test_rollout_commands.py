"""`coracle rollout`, and what the other commands show of a rollout."""

import json
import os
import pty
import re
import select
import socket
import subprocess
from contextlib import contextmanager

import pytest
import yaml

from harness import kinds
from harness.daemon import coracle, environment
from harness.hybrid import DEPLOYABLE, MANIFEST_WORK, Agents, install_dialect, new_deployable
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import CORACLE, CRDS
from harness.relay import Relay
from harness.wait import TIMEOUT_S, eventually
from harness.yurtappset import LiveSet, image_of, new_pool, new_set

POLICY = "coracle.dev/rollout-policy"
PAUSED = "coracle.dev/rollout-paused"
RETRY = "coracle.dev/rollout-retry"
APPROVED = "coracle.dev/rollout-approved"
CAUSE = "kubernetes.io/change-cause"


def new_policy(namespace, canary, **rest):
    stages = [{"name": "canary", "names": [canary]}, {"name": "rest", **rest}]
    return kinds.ROLLOUT_POLICY.new(namespace, "careful", spec={"stages": stages})


def staged(manifest):
    manifest["metadata"]["annotations"] = {POLICY: "careful"}
    return manifest


def with_image(manifest, image):
    return json.loads(json.dumps(manifest).replace("app:1", image))


def rows(table):
    return [re.split(r" {3,}", line.strip()) for line in table.splitlines()]


class Rollout:
    """The command, about one object."""

    def __init__(self, cluster, obj, kubeconfig=None):
        self.api, self.obj = cluster.api, obj
        kind = "yas" if obj["kind"] == "YurtAppSet" else "hdpl"
        self.words = [
            f"{kind}/{obj['metadata']['name']}",
            f"--namespace={obj['metadata']['namespace']}",
            f"--kubeconfig={kubeconfig or cluster.kubeconfig}",
        ]

    def run(self, verb, *flags):
        return coracle("rollout", verb, *self.words, *flags)

    def __call__(self, verb, *flags):
        result = self.run(verb, *flags)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def fails(self, verb, *flags):
        result = self.run(verb, *flags)
        assert result.returncode == 1, result.stdout + result.stderr
        return result.stderr

    def history(self):
        """The number, status and images of each revision."""
        return [row[:3] for row in rows(self("history"))[1:]]

    def annotate(self, key, value):
        self.api.patch(self.obj, {"metadata": {"annotations": {key: value}}})

    def annotation(self, key):
        return self.api.refresh(self.obj)["metadata"].get("annotations", {}).get(key)

    def wait_for(self, phase):
        def has_phase():
            stored = self.api.refresh(self.obj)
            is_observed = stored["status"]["observedGeneration"] == stored["metadata"]["generation"]
            return is_observed and kinds.condition(stored, "RolledOut")["reason"].endswith(phase)

        eventually(has_phase, phase)

    @contextmanager
    def following(self, stdout=subprocess.PIPE):
        argv = [CORACLE, "rollout", "status", *self.words, f"--timeout={TIMEOUT_S}s"]
        with subprocess.Popen(argv, stdout=stdout, text=True, env=environment()) as process:
            try:
                yield process
            finally:
                process.kill()


def images(app_set):
    return {pool: image_of(each) for pool, each in app_set.workloads().items()}


# The command line.


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("", "missing verb, such as 'status'"),
        ("stauts yas/web", "unknown verb 'stauts'; did you mean 'status'?"),
        ("status", "expected one object, such as 'yurtappset/web'"),
        ("status yas", "expected one object"),
        ("status yas/web other", "expected one object"),
        ("status yurtapset web", "unknown kind 'yurtapset'; did you mean 'yurtappset'?"),
        ("status pvc/data", "unknown kind 'pvc'; choose from yurtappset, deployable"),
        ("status yas/", "'' is not a valid name"),
        ("status yas/../x", "'../x' is not a valid name"),
        ("status yas/web -n A/b", "'A/b' is not a valid name for a namespace"),
        ("status yas/web --timeout soon", "--timeout: 'soon' is not a duration"),
        ("pause yas/web --dry-run", "--dry-run is for 'rollout undo'"),
        ("undo yas/web --revision 2", "--revision is for 'rollout history'"),
        ("undo yas/web --to-revision -1", "--to-revision: '-1' is not the number of a revision"),
    ],
)
def test_a_mistake_is_a_usage_error(words, complaint):
    result = coracle("rollout", *words.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_verbs_and_kinds_are_completed():
    assert coracle("__complete", "rollout", "re").stdout == "resume\n"
    assert coracle("__complete", "rollout", "undo", "y").stdout == "yurtappset\n"


# Without a cluster.


def fleet_of(kind):
    """What a staged object needs to run in the places a, b and c; and then the object."""
    app_set = new_set("default", "web", dict.fromkeys("abc", 1))
    if kind == "set":
        return [staged(app_set)]

    spec = app_set["spec"]["workloadTemplate"]["deploymentTemplate"]["spec"]
    template = kinds.DEPLOYMENT.new("default", "web", spec=spec)
    placement = {"placementRef": {"name": "sites"}}
    dialect = MANIFEST_WORK if kind == "manifestwork" else DEPLOYABLE
    return [
        *(dialect.new_cluster(name) for name in "abc"),
        dialect.new_rule("default", "sites", list("abc")),
        dialect.new_wrapper("a", "other", kinds.CONFIG_MAP.new("default", "other")),
        staged(new_deployable("default", "web", template, placement=placement)),
    ]


@pytest.fixture(params=["set", "manifestwork", "older wrapper"])
def trial(request, tmp_path):
    """Renders an edit from app:1 to app:2. The canary soaks for 10 minutes."""
    policy = new_policy("default", "a", maxConcurrent=1)
    policy["spec"]["stages"][0]["soak"] = "10m"
    fleet = fleet_of(request.param)
    edit = tmp_path / "v2.json"
    edit.write_text(json.dumps(with_image(fleet[-1], "app:2")))
    first = json.dumps({"apiVersion": "v1", "kind": "List", "items": [policy, *fleet]})
    return lambda *flags: coracle("render", "-f-", "--then", edit, *flags, stdin=first)


def timeline(result):
    """The time, place and outcome of each workload that gets app:2."""
    pattern = r"T(\S+)Z  \w+ (?:default/web-)?(\w)\b\S*  (\w+): app:2$"
    return [" ".join(each) for each in re.findall(pattern, result.stderr, re.MULTILINE)]


def test_render_takes_a_good_version_through_its_stages(trial):
    result = trial("--assume-healthy", "--advance=30m")
    assert timeline(result) == ["00:00:00 a Healthy", "00:10:01 b Healthy", "00:10:01 c Healthy"]
    assert re.search(r"T00:10:01Z .* RolloutComplete: ", result.stderr)
    assert result.returncode == 0


def test_render_fails_at_a_halt(trial):
    result = trial("--fail-image=app:2", "--advance=30m")
    assert timeline(result) == ["00:00:00 a Failed"]
    assert re.search(r"\nerror: .* halted because of a \(image \"app:2\"", result.stderr)
    assert result.returncode == 1


@pytest.mark.parametrize("trial", ["manifestwork"], indirect=True)
def test_an_unfinished_rollout_shows_in_a_dump(trial):
    result = trial("--assume-healthy", "--advance=10m", "--all")
    assert "warning: Deployable 'default/web' is not rolled out: stage 'canary'" in result.stderr
    assert result.returncode == 0

    listed = dict(
        zip(*rows(coracle("get", "hdpl", "-f-", stdin=result.stdout).stdout), strict=True)
    )
    assert listed["ROLLOUT"] == "Soaking(canary)"
    described = coracle("describe", "hdpl", "web", "-f-", stdin=result.stdout).stdout
    assert ["rest", "Pending", "0/2", "0", "2", "0", "0"] in rows(described)
    assert ["b/b", "Healthy", "AwaitingRollout", "it has an earlier version"] in rows(described)


def test_a_later_file_removes_what_it_leaves_out(tmp_path):
    paused = new_set("default", "web", {"a": 1})
    paused["metadata"]["annotations"] = {PAUSED: "true"}
    edit = tmp_path / "v2.json"
    edit.write_text(json.dumps(with_image(new_set("default", "web", {"a": 1}), "app:2")))

    result = coracle("render", "-f-", "--then", edit, "-ojson", stdin=json.dumps(paused))

    made = json.loads(result.stdout)["items"]
    assert [image_of(each) for each in made if each["kind"] == "Deployment"] == ["app:2"]
    assert "YurtAppSet" not in {each["kind"] for each in made}


# Sets.


@pytest.fixture
def careful(api, namespace, daemon):
    """A healthy staged set, whose pool south waits for approval."""
    api.create(new_policy(namespace, "north", approval="Manual"))
    return LiveSet.create(api, staged(new_set(namespace, "web", {"north": 1, "south": 1})))


def test_a_staged_set_from_approval_to_halt_and_back(cluster, careful):
    rollout = Rollout(cluster, careful.stored)
    assert rollout("status").endswith('yurtappset "web" successfully rolled out\n')
    assert "waits for approval: the rollout is complete" in rollout.fails("approve")
    assert "no earlier revision" in rollout.fails("undo")

    rollout.annotate(CAUSE, "second\x1b[2J")
    careful.set_image("app:2")
    rollout.wait_for("AwaitingApproval")
    assert "stage 'rest': waiting for the approval 'rest@" in rollout("status", "--watch=false")
    assert "did not roll out in time: stage 'rest'" in rollout.fails("status", "--timeout=1ms")
    assert rows(rollout("history")) == [
        ["REVISION", "STATUS", "IMAGES", "CHANGE-CAUSE"],
        ["1", "last-good", "app:1", "-"],
        ["2", "current", "app:2", "second\\x1b[2J"],
    ]

    described = coracle("describe", *rollout.words).stdout
    assert re.search(r"\n  Phase: +AwaitingApproval\n", described)
    assert rows(described.split("Stages:\n")[1])[:3] == [
        ["STAGE", "STATUS", "DONE", "CHANGING", "WAITING", "FAILED", "UNREACHABLE"],
        ["canary", "Passed", "1/1", "0", "0", "0", "0"],
        ["rest", "Current", "0/1", "0", "1", "0", "0"],
    ]
    listed = dict(zip(*rows(coracle("get", *rollout.words).stdout), strict=True))
    assert listed["ROLLOUT"] == "AwaitingApproval(rest)"

    rollout.annotate(APPROVED, "rest@stale")
    assert rollout("approve").startswith("yurtappset/web approved for stage 'rest' (rest@")
    assert "stale" not in rollout.annotation(APPROVED)
    rollout("status")
    assert images(careful) == {"north": "app:2", "south": "app:2"}

    careful.set_image("missing:3")
    assert 'halted because of north (cannot pull image "missing:3")' in rollout.fails("status")

    # The previous revision is a bad one too.
    careful.set_image("missing:4")
    rollout.wait_for("Halted")
    spec = careful.get()["spec"]
    assert re.search(r"\+ .*image: app:2\n.*\(dry run\)\n$", rollout("undo", "--dry-run"), re.S)
    assert careful.get()["spec"] == spec
    assert rollout("undo") == "yurtappset/web rolled back to revision 2, the last good version\n"
    rollout("status")
    assert images(careful) == {"north": "app:2", "south": "app:2"}


def test_status_does_not_believe_a_halt_that_has_been_lifted(cluster, careful, daemon):
    rollout = Rollout(cluster, careful.stored)
    rollout("status")
    careful.set_image("missing:2")
    rollout.wait_for("Halted")
    daemon.stop()

    assert rollout("pause") == "yurtappset/web paused\n"
    assert rollout("pause") == "yurtappset/web is already paused\n"
    assert "starts again from the first stage" in rollout("resume")
    assert rollout.annotation(RETRY) and rollout.annotation(PAUSED) is None
    assert rollout("resume") == "yurtappset/web is neither paused nor halted\n"
    assert "yet to see the latest change" in rollout("status", "--watch=false")


@pytest.mark.slow
def test_a_plan_names_the_stages_and_repeats_no_template(cluster, careful, tmp_path):
    Rollout(cluster, careful.stored)("status")
    edit = tmp_path / "edit.json"

    def plan(manifest):
        edit.write_text(json.dumps(staged(manifest)))
        flags = ("--controllers=yurtappset", f"--kubeconfig={cluster.kubeconfig}")
        return coracle("plan", *flags, "-n", careful.namespace, "-f", edit).stdout

    grown = plan(new_set(careful.namespace, "web", {"north": 1, "south": 1, "west": 1}))
    assert "spec: (not shown)" in grown and "workloadTemplate" not in grown

    shown = plan(with_image(new_set(careful.namespace, "web", {"north": 1, "south": 1}), "app:2"))
    assert "- canary (0 of 1 done, 1 changing)\n" in shown
    assert "stage 'rest': pool south waits for stage 'canary' to be healthy, and then" in shown
    assert re.search(r"would restart its pods:\n  Deployment \S+/web-north-\S+\n$", shown)


@pytest.mark.slow
def test_undo_does_not_overwrite_an_edit_that_it_has_not_seen(cluster, web):
    web.set_image("app:2")
    web.converge(pods_run=False)
    with Relay(cluster, "http/1.1") as relay:

        def edit_first(request):
            if b'"op":"test"' in request:
                web.set_image("app:3")
            return False

        relay.dooms = edit_first
        kubeconfig = cluster.write_kubeconfig(
            cluster.tokens["admin"], f"https://127.0.0.1:{relay.port}"
        )
        assert "just edited it" in Rollout(cluster, web.stored, kubeconfig).fails("undo")
    assert "app:3" in json.dumps(web.get()["spec"])


@pytest.mark.slow
def test_undo_restores_the_pools_of_an_unfinished_rollout(cluster, careful):
    rollout = Rollout(cluster, careful.stored)
    rollout("status")
    patch = {"spec": {"template": {"spec": {"containers": [{"name": "app", "image": "app:2"}]}}}}
    tolerations = [{"operator": "Exists"}]
    north, south = new_pool("north", 2, patch=patch), new_pool("south", 1, tolerations=tolerations)
    careful.edit("topology/pools", [north, south, new_pool("west", 1, tolerations=tolerations)])
    rollout.wait_for("AwaitingApproval")

    assert "the last good version" in rollout("undo")
    assert careful.get()["spec"]["topology"]["pools"] == [
        new_pool("north", 2),
        new_pool("south", 1),
        new_pool("west", 1, tolerations=tolerations),
    ]
    rollout("status")
    assert set(images(careful).values()) == {"app:1"}


@pytest.mark.slow
def test_a_hold_and_a_refused_spec_end_the_wait(cluster, api, careful):
    rollout = Rollout(cluster, careful.stored)
    rollout("status")
    rollout.annotate(POLICY, "absent")
    careful.set_image("app:2")
    assert "held, because there is no RolloutPolicy 'absent'" in rollout.fails("status")

    rollout.annotate(POLICY, "careful")
    rollout.wait_for("AwaitingApproval")
    careful.edit("selector/matchLabels", {"app": "other"})
    assert "selector" in rollout.fails("status")


def test_a_set_without_a_policy(cluster, shop):
    rollout = Rollout(cluster, shop.stored)
    first = shop.get()["spec"]
    shop.set_image("missing:2")
    assert 'cannot pull image "missing:2"' in rollout.fails("status")
    assert rollout.history() == [["1", "-", "app:1"], ["2", "current", "missing:2"]]
    assert "it names no RolloutPolicy" in rollout.fails("approve")
    assert "no revision 7; the history has 1, 2" in rollout.fails("undo", "--to-revision=7")
    assert "skipped rollback" in rollout("undo", "--to-revision=2")
    shown = rollout("history", "--revision=1")
    assert yaml.safe_load(shown.split("spec:", 1)[1]) == {"workload": first["workload"]}

    assert rollout("undo") == "yurtappset/shop rolled back to revision 1\n"
    assert shop.get()["spec"] == first
    rollout("status")
    assert set(images(shop).values()) == {"app:1"}


@pytest.mark.slow
def test_status_outlives_a_broken_link_and_a_failure_on_the_old_version(cluster, api, careful):
    direct = Rollout(cluster, careful.stored)
    direct("status")
    careful.set_image("app:2")
    direct.wait_for("AwaitingApproval")
    failing = {
        "spec": {"template": {"spec": {"containers": [{"name": "app", "image": "missing"}]}}}
    }
    south = careful.workloads()["south"]["metadata"]
    cluster.kubectl(
        "patch", "deployment", south["name"], "-n", south["namespace"], "-p", json.dumps(failing)
    )
    careful.wait_for("Stalled")

    with Relay(cluster) as relay:
        kubeconfig = cluster.write_kubeconfig(
            cluster.tokens["admin"], f"https://127.0.0.1:{relay.port}"
        )
        with Rollout(cluster, careful.stored, kubeconfig).following() as status:
            assert "waiting for the approval" in status.stdout.readline()
            relay.is_down = True
            # A watch that is still connecting escapes one cut.
            eventually(lambda: relay.cut() or select.select([status.stdout], [], [], 0.1)[0])
            assert "has broken off" in status.stdout.readline()
            direct("approve")
            direct.wait_for("Complete")
            relay.heal()
            assert status.stdout.read().endswith("successfully rolled out\n")
            assert status.wait() == 0


@pytest.mark.slow
def test_a_terminal_shows_the_stages_in_place(cluster, careful):
    rollout = Rollout(cluster, careful.stored)
    rollout("status")
    careful.set_image("app:2")
    rollout.wait_for("AwaitingApproval")

    ours, theirs = pty.openpty()
    with os.fdopen(ours) as screen, rollout.following(theirs) as status:
        os.close(theirs)
        first = [screen.readline() for _ in range(4)]
        assert rows(first[3]) == [["rest", "Current", "0/1", "0", "1", "0", "0"]]
        rollout("approve")
        assert screen.readline().startswith("\x1b[4A\x1b[J")
        assert status.wait() == 0


@pytest.mark.slow
def test_status_ends_when_the_object_goes(cluster, api, namespace):
    made = api.create(new_set(namespace, "web", {"north": 1}))
    rollout = Rollout(cluster, made)
    with rollout.following() as status:
        assert "yet to see the latest change" in status.stdout.readline()
        api.delete(made)
        assert status.wait() == 1
    assert f"yurtappset 'web' not found in namespace '{namespace}'" in rollout.fails("history")


@pytest.fixture
def dead_url():
    """Its port is ours, and refuses connections."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"https://127.0.0.1:{unheard.getsockname()[1]}/"


@pytest.mark.slow
def test_only_the_stored_version_is_used(private_cluster, start_daemon, dead_url):
    """Under OpenYurt's CRD, any other needs a conversion webhook, which may be gone."""
    api, stored = private_cluster.api, "v1alpha1"
    crd = yaml.safe_load((CRDS / "yurtappsets.yaml").read_text())
    for version in crd["spec"]["versions"]:
        version["storage"] = version["name"] == stored
    dead = {"clientConfig": {"url": dead_url}, "conversionReviewVersions": ["v1"]}
    crd["spec"]["conversion"] = {"strategy": "Webhook", "webhook": dead}
    api.create(crd)
    path = f"/apis/apps.openyurt.io/{stored}/namespaces/default/yurtappsets"
    eventually(lambda: private_cluster.kubectl("get", "--raw", path))

    manifest = new_set("default", "web", {"north": 1}) | {
        "apiVersion": f"apps.openyurt.io/{stored}"
    }
    rollout = Rollout(private_cluster, api.request("POST", path, manifest))
    start_daemon(private_cluster.daemon_kubeconfig, "--controllers=yurtappset")
    eventually(lambda: api.list(kinds.DEPLOYMENT, "default"))
    LiveSet(api, rollout.obj).edit_template("spec/minReadySeconds", 1)
    eventually(lambda: len(rollout.history()) == 2)
    rollout("pause")
    rollout("undo")
    undone = api.request("GET", f"{path}/web")
    assert undone["metadata"]["annotations"] == {PAUSED: "true"}
    assert "minReadySeconds" not in json.dumps(undone["spec"])


# Deployables.

PASSWORDS = ["Zmlyc3Q=", "c2Vjb25k"]


@pytest.mark.slow
def test_a_deployable_that_holds_a_secret(private_cluster, start_daemon, tmp_path):
    hub, api = private_cluster, private_cluster.api
    hub.install_crds()
    install_dialect(hub, MANIFEST_WORK)
    for name in ("east", "west"):
        api.create(kinds.NAMESPACE.new("", name))
        managed = api.create(MANIFEST_WORK.new_cluster(name))
        available = {"type": "ManagedClusterConditionAvailable", "status": "True", "reason": "Up"}
        available |= {"message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}
        api.patch(managed, {"status": {"conditions": [available]}}, "status")
    api.create(MANIFEST_WORK.new_rule("default", "sites", ["east", "west"]))
    api.create(new_policy("default", "east", approval="Manual"))

    def version(password):
        secret = kinds.SECRET.new("default", "login", data={"password": password})
        placement = {"placementRef": {"name": "sites"}}
        return staged(new_deployable("default", "login", secret, placement=placement))

    rollout = Rollout(hub, api.create(version(PASSWORDS[0])))
    api.create(staged(new_set("default", "login", {})))
    daemon = start_daemon(
        hub.daemon_kubeconfig, "--controllers=deployable,yurtappset", *MONITOR_FLAGS
    )
    with Agents(api, MANIFEST_WORK):
        assert rollout("status").endswith('deployable "login" successfully rolled out\n')

        edit = tmp_path / "edit.json"
        edit.write_text(json.dumps(version(PASSWORDS[1])))
        plan = ["plan", "--controllers=deployable", f"--kubeconfig={hub.kubeconfig}", "-f", edit]
        diff, records = coracle(*plan).stdout, coracle(*plan, "-ojson").stdout
        assert "status.history" in diff and "hybridtemplates" not in diff
        assert "hybridtemplates" in records

        api.patch(rollout.obj, {"spec": version(PASSWORDS[1])["spec"]})
        rollout.wait_for("AwaitingApproval")
        assert rollout.history() == [["1", "last-good", "-"], ["2", "current", "-"]]
        shown = [
            diff,
            records,
            rollout("history", "--revision=1"),
            rollout("history", "-ojson"),
            rollout("undo", "--dry-run"),
        ]
        assert all("***" in each for each in shown)
        shown.append(coracle("describe", *rollout.words, "-oyaml").stdout)
        (approval,) = re.findall(r"approval: (rest@r2-\w{6})\n", shown[-1])
        assert not any(password in each for each in shown for password in PASSWORDS)

        monitor = Monitor(daemon)
        assert monitor.values("coracle_rollout_phase", kind="YurtAppSet", phase="Complete") == [1]
        assert monitor.values("coracle_rollout_phase", phase="AwaitingApproval") == [1]
        assert monitor.values("coracle_rollout_targets", stage="rest", state="waiting") == [1]
        assert monitor.scrape().count("# TYPE coracle_rollout_phase ") == 1

        assert rollout("approve") == f"deployable/login approved for stage 'rest' ({approval})\n"
        rollout("status")
        assert rollout("undo") == "deployable/login rolled back to revision 1\n"
        assert api.refresh(rollout.obj)["spec"] == version(PASSWORDS[0])["spec"]
