"""Taking over what OpenYurt's controllers left running. Its objects are built here, by hand."""

from copy import deepcopy

from harness import kinds
from harness.wait import eventually
from harness.yurtappset import (
    NODE_LABEL,
    POOL_LABEL,
    REVISION_LABEL,
    SET_LABEL,
    TEMPLATE_KEYS,
    LiveSet,
    is_rolled_out,
    new_beta_set,
    new_node_pool,
    new_set,
)

STAMPS = {"coracle.dev/template-hash", "coracle.dev/spec-hash"}


def as_go_writes(template, kind):
    """The template after a trip through Go's types."""
    template = deepcopy(template)
    pod = template["spec"]["template"]
    template["metadata"]["creationTimestamp"] = pod["metadata"]["creationTimestamp"] = None
    template["spec"] |= (
        {"strategy": {}} if kind == kinds.DEPLOYMENT else {"updateStrategy": {}, "serviceName": ""}
    )
    pod["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "100m"
    return template


class Left:
    """A set with the revision, workloads and status that OpenYurt's controller gives it."""

    def __init__(self, api, manifest, kind, pools):
        self.api, self.kind, self.pools = api, kind, pools
        self.live = LiveSet.create(api, manifest)
        self.name = manifest["metadata"]["name"]
        self.revision = f"{self.name}-5d8c7b"
        self.is_beta = "workload" in manifest["spec"]

        spec = manifest["spec"].get("workload", manifest["spec"])
        template = as_go_writes(spec["workloadTemplate"][TEMPLATE_KEYS[kind]], kind)
        if not self.is_beta:
            template["spec"]["selector"] = spec["selector"]
            template["spec"]["template"]["spec"]["containers"][0]["imagePullPolicy"] = "Always"
        self.add_revision({TEMPLATE_KEYS[kind]: template})
        for pool in pools:
            self.add_workload(deepcopy(template["spec"]), pool)
        status = {"observedGeneration": 1, "currentRevision": self.revision}
        api.patch(self.live.stored, {"status": status}, "status")

    def add_child(self, kind, metadata, **fields):
        stored = self.live.stored
        owner = {key: stored[key] for key in ("apiVersion", "kind")}
        owner |= {"name": self.name, "uid": stored["metadata"]["uid"], "controller": True}
        child = kind.new(self.live.namespace, "", **fields)
        child["metadata"] |= metadata | {"ownerReferences": [owner]}
        self.api.create(child)

    def add_revision(self, templates):
        if self.is_beta:
            labels = {SET_LABEL: self.name}
            spec = {"workload": {"$patch": "replace", "workloadTemplate": templates}}
        else:
            labels = {"app": self.name}
            spec = {"workloadTemplate": {"$patch": "replace", **templates}}
        metadata = {"name": self.revision, "labels": labels}
        self.add_child(kinds.CONTROLLER_REVISION, metadata, revision=1, data={"spec": spec})

    def add_workload(self, spec, pool):
        labels = {"app": self.name, POOL_LABEL: pool, REVISION_LABEL: self.revision}
        spec["selector"]["matchLabels"][POOL_LABEL] = pool
        spec["template"]["metadata"]["labels"] = dict(labels)
        pod = spec["template"]["spec"]
        if self.is_beta:
            labels[SET_LABEL] = self.name
            annotations = {"apps.openyurt.io/ref-nodepool": pool}
            pod["nodeSelector"] = {NODE_LABEL: pool}
        else:
            annotations = {"apps.openyurt.io/patch": ""}
            term = {"matchExpressions": [{"key": NODE_LABEL, "operator": "In", "values": [pool]}]}
            required = "requiredDuringSchedulingIgnoredDuringExecution"
            pod["affinity"] = {"nodeAffinity": {required: {"nodeSelectorTerms": [term]}}}
            spec |= {"replicas": 1, "revisionHistoryLimit": 10}
        metadata = {"generateName": f"{self.name}-", "labels": labels, "annotations": annotations}
        self.add_child(self.kind, metadata, spec=spec)

    def workloads(self):
        return self.live.workloads(self.kind)

    def change_first_pool(self, replicas, image=None):
        if self.is_beta:
            images = [{"name": "app", "targetImage": image}] if image else []
            tweaks = {"replicas": replicas, "containerImages": images}
            self.live.edit("workload/workloadTweaks", [{"pools": self.pools[:1], "tweaks": tweaks}])
        elif image:
            pod = {"spec": {"containers": [{"name": "app", "image": image}]}}
            self.live.edit("topology/pools/0/patch", {"spec": {"template": pod}})
        else:
            self.live.edit("topology/pools/0/replicas", replicas)


def specs(sets):
    return {
        each["metadata"]["uid"]: each["spec"] for left in sets for each in left.workloads().values()
    }


def rollouts(api, namespace):
    """Kubernetes records each pod template that it rolls out: the pools, by the record's name."""
    records = api.list(kinds.REPLICA_SET, namespace) + api.list(
        kinds.CONTROLLER_REVISION, namespace
    )
    return {
        each["metadata"]["name"]: each["metadata"]["labels"][POOL_LABEL]
        for each in records
        if each["metadata"]["ownerReferences"][0]["kind"] != "YurtAppSet"
    }


def test_takeover_restarts_nothing(api, audit, namespace, start_daemon):
    pools = [f"{namespace}-{side}" for side in ("north", "south")]
    for pool in pools:
        api.create(new_node_pool(pool))
    sets = [
        Left(api, manifest, kind, pools)
        for kind in TEMPLATE_KEYS
        for manifest in (
            new_set(namespace, f"alpha-{kind.plural}", dict.fromkeys(pools, 1), kind),
            new_beta_set(namespace, f"beta-{kind.plural}", kind, pools=pools),
        )
    ]
    eventually(lambda: all(is_rolled_out(w) for left in sets for w in left.workloads().values()))
    specs_before, rollouts_before = specs(sets), rollouts(api, namespace)
    assert len(specs_before) == len(rollouts_before) == 8

    def converge():
        for left in sets:
            left.live.converge()

    daemon = start_daemon()
    converge()

    assert (specs(sets), rollouts(api, namespace)) == (specs_before, rollouts_before)
    mark = audit.mark_when_quiet(namespace)
    writes = [each for each in audit.writes(namespace) if each.resource != "yurtappsets/status"]
    accepted = [each.body for each in writes if each.code < 300]
    assert [(set(body), set(body["metadata"]["annotations"])) for body in accepted] == [
        ({"metadata"}, STAMPS)
    ] * 8

    daemon.stop()
    start_daemon().wait_until_started("yurtappset")
    audit.mark_when_quiet(namespace)
    assert audit.writes(namespace, since=mark) == []

    for left in sets:
        left.change_first_pool(replicas=2)
    converge()
    assert sorted(spec["replicas"] for spec in specs(sets).values()) == [1] * 4 + [2] * 4
    assert rollouts(api, namespace) == rollouts_before

    for left in sets:
        left.change_first_pool(replicas=2, image="app:2")
    converge()
    rolled = [
        pool for name, pool in rollouts(api, namespace).items() if name not in rollouts_before
    ]
    assert rolled == pools[:1] * 4
