"""Objects that keep all six controllers busy, and what the server must hold once they are done.

They come in numbered batches, whose names are never used again. Nothing here asks Coracle what it
would do: the expected children are written down, and read back with the harness's own client.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from harness import kinds
from harness.api import ApiError
from harness.audit import AuditLog, Write
from harness.cluster import Cluster
from harness.hybrid import (
    DISCOVERY,
    HYBRID_CRDS,
    MANIFEST_WORK,
    new_deployable,
    outcomes_of,
    payload_of,
    reference_to,
)
from harness.kinds import Kind, Object
from harness.volumes import new_claim, new_workload, pod_spec
from harness.yurtappset import POOL_LABEL, is_converged, new_pool, new_set

DISCOVERY_TARGET = "tools.hybridapp.io/hybrid-discovery-target"


def install_crds(cluster: Cluster) -> None:
    cluster.install_crds()
    cluster.install_crds(HYBRID_CRDS)
    cluster.install_crds(MANIFEST_WORK.stand_ins)


class Child(NamedTuple):
    role: str  # Unique, and the same whatever name was generated for it.
    value: Any
    stored: Object


def _name(obj: Object) -> str:
    return str(obj["metadata"]["name"])


def _owners(obj: Object) -> list[str]:
    return [each["name"] for each in obj["metadata"].get("ownerReferences", [])]


class Workload:
    """A new namespace, and a new managed cluster, `edge`, with a namespace of its own.

    `values` maps each live batch to the number that its objects carry.
    """

    def __init__(self, cluster: Cluster) -> None:
        self._api = cluster.api
        self._audit = AuditLog(cluster.audit.path)  # Its own, for the sake of threads.
        self.namespace = cluster.create_namespace("tenant")
        self.edge = cluster.create_namespace("edge")
        self._api.create(MANIFEST_WORK.new_cluster(self.edge))
        self.values: dict[int, int] = {}
        self.uids: dict[str, str] = {}  # By role, as first seen.
        self._since = 0  # In the audit log.
        self._edits = 0
        self._batches = 0
        self._seen: set[str] = set()

    def populate(self) -> None:
        self._api.create(MANIFEST_WORK.new_rule(self.namespace, "edge", [self.edge]))
        self._api.create(new_set(self.namespace, f"web{self._batches}", {}))
        self._set = f"web{self._batches}"
        self.values.clear()
        for _ in range(3):
            self._add()
        self.store_pools()

    def edit(self) -> None:
        """Deletes one batch, changes the next and creates a new one. The first stays as it is."""
        _, oldest, kept = self.values
        self._remove(oldest)
        self.change(kept)
        self._add()
        self.store_pools()

    def change(self, batch: int) -> None:
        self._edits += 1
        self.values[batch] = self._edits
        for each in self._objects(batch):
            if each["kind"] in ("AppService", "Deployable", "Application"):
                self._api.patch(each, {"spec": each["spec"]})

    def store_pools(self, *more: str) -> None:
        pools = [new_pool(f"p{batch}", value % 3) for batch, value in self.values.items()]
        pools += [new_pool(name, 0) for name in more]
        app_set = kinds.YURT_APP_SET.new(self.namespace, self._set)
        self._api.patch(app_set, {"spec": {"topology": {"pools": pools}}})

    def delete_leftovers(self) -> None:
        """The Deployable that an assembler has made outlives it, and keeps its ConfigMap."""
        kept = {f"part-{batch}" for batch in self.values}
        for each in self._list(kinds.HYBRID_DEPLOYABLE):
            template = each["spec"]["hybridtemplates"][0]["template"]
            if _name(template).startswith("part-") and _name(template) not in kept:
                with suppress(ApiError):  # It may just have gone.
                    self._api.delete(each)

    def forget_wrappers(self) -> None:
        """Call it when they have all been deleted: their successors are no twins of theirs."""
        self.uids = {role: uid for role, uid in self.uids.items() if "wrapper" not in role}
        self._since = self._audit.mark()

    def _add(self) -> None:
        batch = self._batches
        self._batches += 1
        self.values[batch] = 0
        for each in self._objects(batch):
            self._api.create(each)

    def _remove(self, batch: int) -> None:
        for each in reversed(self._objects(batch)):
            self._api.delete(each)
        del self.values[batch]

    def _objects(self, batch: int) -> list[Object]:
        namespace, value = self.namespace, self.values[batch]
        service = {"image": f"app:{value}", "ports": [{"port": 80}]}
        rates = kinds.CONFIG_MAP.new("", f"rates-{batch}", data={"fare": str(value)})
        part = kinds.CONFIG_MAP.new(namespace, f"part-{batch}", data={"of": str(batch)})
        assembly = {"hubComponents": [reference_to(part)]}
        search = {
            "selector": {"matchLabels": {"release": f"r{value}"}},
            "componentKinds": [{"group": "core", "kind": "ConfigMap"}],
        }
        application = kinds.APPLICATION.new(namespace, f"search-{batch}", spec=search)
        target = json.dumps({"name": self.edge})
        application["metadata"]["annotations"] = {DISCOVERY: "enabled", DISCOVERY_TARGET: target}
        pod = pod_spec(f"data-{batch}")
        placement = {"placementRef": {"name": "edge"}}
        return [
            kinds.APP_SERVICE.new(namespace, f"svc-{batch}", spec=service),
            new_claim(namespace, f"data-{batch}"),
            new_workload(kinds.DEPLOYMENT, namespace, f"user-{batch}", pod, replicas=0),
            new_deployable(namespace, f"rates-{batch}", rates, placement=placement),
            application,
            part,
            kinds.ASSEMBLER.new(namespace, f"whole-{batch}", spec=assembly),
        ]

    def _list(self, kind: Kind) -> list[Object]:
        return self._api.list(kind, self.namespace)

    def _owned(self, kind: Kind, owner: Kind) -> list[Object]:
        """Those whose owner is gone are the garbage collector's, which need not be running."""
        owners = {_name(each) for each in self._list(owner) if not _is_deleted(each)}
        return [each for each in self._list(kind) if owners.intersection(_owners(each))]

    def _expect(self, children: list[Child], want: Callable[[int, int], Object]) -> None:
        wanted = [pair for each in self.values.items() for pair in want(*each).items()]
        have = [(child.role, child.value) for child in children]
        assert sorted(have, key=str) == sorted(wanted, key=str), f"have {have}, want {wanted}"
        for role, _, stored in children:
            uid = stored["metadata"]["uid"]
            assert self.uids.setdefault(role, uid) == uid, f"{role} was deleted and made again"
            self._seen.add(_name(stored))

    def check_sets(self) -> None:
        pools = [
            Child(f"pool {each['metadata']['labels'][POOL_LABEL]}", each["spec"]["replicas"], each)
            for each in self._owned(kinds.DEPLOYMENT, kinds.YURT_APP_SET)
        ]
        self._expect(pools, lambda batch, value: {f"pool p{batch}": value % 3})
        (app_set,) = self._list(kinds.YURT_APP_SET)
        assert is_converged(app_set, pods_run=False), app_set.get("status")
        assert len(self._owned(kinds.CONTROLLER_REVISION, kinds.YURT_APP_SET)) == 1

    def check_services(self) -> None:
        def children() -> Iterator[Child]:
            for each in self._owned(kinds.DEPLOYMENT, kinds.APP_SERVICE):
                image = each["spec"]["template"]["spec"]["containers"][0]["image"]
                yield Child(f"workload {_name(each)}", image, each)
            for each in self._owned(kinds.SERVICE, kinds.APP_SERVICE):
                yield Child(f"service {_name(each)}", each["spec"]["ports"][0]["port"], each)

        self._expect(
            list(children()),
            lambda n, value: {f"workload svc-{n}": f"app:{value}", f"service svc-{n}": 80},
        )
        for each in self._list(kinds.APP_SERVICE):
            observed = kinds.condition(each, "Ready").get("observedGeneration")
            assert observed == each["metadata"]["generation"], each.get("status")

    def check_volumes(self) -> None:
        records = [
            Child(f"record {_name(each)}", [w["name"] for w in each["Spec"]["workloads"]], each)
            for each in self._owned(kinds.CLAIM_RUNTIME, kinds.CLAIM)
        ]
        self._expect(records, lambda batch, _: {f"record data-{batch}": [f"user-{batch}"]})

    def check_wrappers(self) -> None:
        def child(wrapper: Object) -> Child:
            payload = payload_of(wrapper)
            value = payload.get("data") or payload["spec"]["selector"]["matchLabels"]
            return Child(f"wrapper {_name(payload)}", value, wrapper)

        self._expect(
            [child(each) for each in self._api.list(kinds.MANIFEST_WORK, self.edge)],
            lambda batch, value: {
                f"wrapper rates-{batch}": {"fare": str(value)},
                f"wrapper search-{batch}": {"release": f"r{value}"},
            },
        )
        for kind in (kinds.APPLICATION, kinds.HYBRID_DEPLOYABLE, kinds.ASSEMBLER):
            assert not [_name(each) for each in self._list(kind) if _is_deleted(each)]
        for each in self._list(kinds.APPLICATION):
            assert each["status"]["observedGeneration"] == each["metadata"]["generation"], each
        outcomes = {_name(each): outcomes_of(each) for each in self._list(kinds.HYBRID_DEPLOYABLE)}
        for batch in self.values:
            assert list(outcomes[f"rates-{batch}"].values()) == ["Propagated"], outcomes

    def check_assemblies(self) -> None:
        templates = [
            (each["spec"]["hybridtemplates"][0]["template"], each)
            for each in self._list(kinds.HYBRID_DEPLOYABLE)
        ]
        live = {f"part-{batch}" for batch in self.values}
        parts = [
            Child(f"deployable {_name(template)}", template["data"], each)
            for template, each in templates
            if _name(template) in live
        ]
        self._expect(parts, lambda batch, _: {f"deployable part-{batch}": {"of": str(batch)}})
        for part in parts:
            assert list(outcomes_of(part.stored).values()) == ["Deployed"], part.stored
        for each in self._list(kinds.ASSEMBLER):
            assert each["status"]["phase"] == "Completed", each["status"]

    def check(self) -> None:
        """Raises AssertionError or LookupError unless every controller has done all its work."""
        self.check_sets()
        self.check_wrappers()
        self.check_services()
        self.check_volumes()
        self.check_assemblies()

    def writes(self) -> list[Write]:
        """The daemon's attempts in both namespaces."""
        ours = (self.namespace, self.edge)
        return [each for each in self._audit.writes(since=self._since) if each.namespace in ours]

    def check_no_twins(self) -> None:
        """No two objects were ever made from one `generateName`, not even for a moment."""
        writes = self.writes()
        # A create on a connection that was cut can be stored, yet audited as failed.
        existed = self._seen | {each.name for each in writes if each.code < 300}
        names = defaultdict(set)
        for each in writes:
            metadata = (each.body or {}).get("metadata", {})
            if each.verb == "create" and "generateName" in metadata and each.name in existed:
                names[each.resource, metadata["generateName"]].add(each.name)
        assert names, "the audit log has no generated name"
        twins = [sorted(each) for each in names.values() if len(each) > 1]
        assert not twins, f"twins: {twins}"


def _is_deleted(obj: Object) -> bool:
    return "deletionTimestamp" in obj["metadata"]
