"""A hub for hybrid applications in either dialect, and a stand-in for its clusters' agents."""

import http.client
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import kinds, works
from harness.api import Api, ApiError
from harness.cluster import Cluster
from harness.kinds import Kind, Object
from harness.paths import CRDS, ROOT
from harness.wait import eventually_equal

HUB_CRDS = CRDS / "hub"
HYBRID_CRDS = CRDS / "hybrid"

CREATE_ASSEMBLER = "tools.hybridapp.io/hybrid-discovery-create-assembler"
DISCOVERY = "core.hybridapp.io/hybrid-discovery"
HOSTING = "core.hybridapp.io/hosting-hybriddeployable"

POLL_S = 0.1


@dataclass(frozen=True)
class Dialect:
    """The kinds by which a hub knows its clusters, chooses among them and sends them objects."""

    name: str
    cluster: Kind
    rule: Kind
    wrapper: Kind

    @property
    def stand_ins(self) -> Path:
        """The CRDs of other projects' kinds, by a path that users' scripts may have."""
        return ROOT / "manifests/stand-ins" / self.name

    def new_cluster(self, name: str) -> Object:
        if self.cluster == kinds.REGISTRY_CLUSTER:
            return self.cluster.new(name, name)
        return self.cluster.new("", name, spec={"hubAcceptsClient": True})

    def new_rule(self, namespace: str, name: str, clusters: list[str]) -> Object:
        field = "targets" if self.rule == kinds.HYBRID_RULE else "clusters"
        return self.rule.new(namespace, name, spec={field: [{"name": each} for each in clusters]})

    def new_wrapper(self, cluster: str, name: str, payload: Object) -> Object:
        if self.wrapper == kinds.OCM_DEPLOYABLE:
            return self.wrapper.new(cluster, name, spec={"template": payload})
        return self.wrapper.new(cluster, name, spec={"workload": {"manifests": [payload]}})


MANIFEST_WORK = Dialect(
    "manifestwork", kinds.MANAGED_CLUSTER, kinds.HYBRID_RULE, kinds.MANIFEST_WORK
)
DEPLOYABLE = Dialect("deployable", kinds.REGISTRY_CLUSTER, kinds.OCM_RULE, kinds.OCM_DEPLOYABLE)


def install_dialect(cluster: Cluster, dialect: Dialect) -> None:
    """Installs our hybrid CRDs, and those for the kinds of other projects."""
    cluster.install_crds(HYBRID_CRDS)
    cluster.install_crds(dialect.stand_ins)
    if dialect.rule != kinds.HYBRID_RULE:
        # Coracle would prefer it to the dialect's own.
        cluster.kubectl("delete", "-f", HYBRID_CRDS / "placementrules.yaml")


def annotations_of(obj: Object) -> dict[str, str]:
    return dict(obj["metadata"].get("annotations", {}))


def identity_of(obj: Object) -> tuple[str, str, str]:
    return obj["kind"], obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


def payload_of(wrapper: Object) -> Object:
    spec = wrapper["spec"]
    return dict(spec["template"] if "template" in spec else spec["workload"]["manifests"][0])


def reference_to(obj: Object) -> Object:
    kind, namespace, name = identity_of(obj)
    return {"apiVersion": obj["apiVersion"], "kind": kind, "namespace": namespace, "name": name}


def new_deployable(namespace: str, name: str, template: Object, **spec: Any) -> Object:
    templates = [{"deployerType": "kubernetes", "template": template}]
    return kinds.HYBRID_DEPLOYABLE.new(namespace, name, spec={"hybridtemplates": templates, **spec})


def outcomes_of(deployable: Object) -> dict[str, str]:
    """For each target, the reason if it has failed, else its phase."""
    entries = deployable.get("status", {}).get("perDeployerStatus", {})
    return {
        target: entry["reason" if entry["phase"] == "Failed" else "phase"]
        for target, entry in entries.items()
    }


def wait_until_deployed(api: Api, deployables: list[Object], *targets: str) -> None:
    """Waits until each reports these targets, as NAMESPACE/NAME, and no other."""
    assert deployables
    eventually_equal(
        lambda: [outcomes_of(api.refresh(each)) for each in deployables],
        [dict.fromkeys(targets, "Deployed")] * len(deployables),
    )


class Agents:
    """For the length of a `with` block, answers the wrappers of `cluster`, or of every cluster.

    No cluster stands behind it. It reports each version of a wrapper as applied and healthy, and
    answers an Application or a stub from the objects that were given to `plant`.
    """

    def __init__(self, api: Api, dialect: Dialect, cluster: str = "") -> None:
        self._api = api
        self._cluster = cluster
        self._dialect = dialect
        self._planted: list[tuple[str, Object]] = []
        self._answered: dict[str, int] = {}  # The generation, by UID.
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="agents", daemon=True)

    def __enter__(self) -> "Agents":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def plant(self, cluster: str, obj: Object) -> None:
        """Makes `obj` something that was already running in that cluster."""
        self._planted.append((cluster, obj))

    def answer_once(self) -> None:
        """Answers what has changed since the last time. It needs no `with` block."""
        for wrapper in self._api.list(self._dialect.wrapper, self._cluster):
            metadata = wrapper["metadata"]
            if self._answered.get(metadata["uid"]) != metadata["generation"]:
                self._answer(wrapper)

    def _run(self) -> None:
        while not self._stopping.wait(POLL_S):
            # Wrappers change and vanish under us; the next round catches up.
            with suppress(ApiError, OSError, http.client.HTTPException):
                self.answer_once()

    def _answer(self, wrapper: Object) -> None:
        cluster, payload = wrapper["metadata"]["namespace"], payload_of(wrapper)
        is_stub = annotations_of(wrapper).get(DISCOVERY) == "enabled"
        for obj in [obj for home, obj in self._planted if home == cluster]:
            if payload["kind"] == "Application" and self._is_part_of(obj, payload):
                self._report(cluster, obj)
            elif is_stub and identity_of(obj) == identity_of(payload):
                found = self._found(cluster, wrapper["metadata"]["name"], obj)
                found["metadata"]["resourceVersion"] = wrapper["metadata"]["resourceVersion"]
                wrapper = self._api.patch(wrapper, found)
        self._write_status(wrapper)
        self._answered[wrapper["metadata"]["uid"]] = wrapper["metadata"]["generation"]

    @staticmethod
    def _is_part_of(obj: Object, application: Object) -> bool:
        is_wide = annotations_of(application).get(f"{DISCOVERY}-clusterscoped") == "true"
        is_near = obj["metadata"]["namespace"] == application["metadata"]["namespace"]
        wanted = application["spec"]["selector"]["matchLabels"].items()
        labels = obj["metadata"].get("labels", {}).items()
        return bool((is_wide or is_near) and wanted <= labels)

    def _found(self, cluster: str, name: str, obj: Object) -> Object:
        wrapper = self._dialect.new_wrapper(cluster, name, obj)
        wrapper["metadata"]["annotations"] = {DISCOVERY: "completed"}
        return wrapper

    def _report(self, cluster: str, obj: Object) -> None:
        name = "-".join(identity_of(obj)).lower()
        if not self._api.find(self._dialect.wrapper, cluster, name):
            wrapper = self._found(cluster, name, obj)
            wrapper["metadata"]["labels"] = obj["metadata"]["labels"]
            self._api.create(wrapper)

    def _write_status(self, wrapper: Object) -> None:
        if self._dialect.wrapper == kinds.OCM_DEPLOYABLE:
            status = _healthy(payload_of(wrapper))["status"]
            wrapper["status"] = {"phase": "Deployed", "resourceStatus": status}
        else:
            manifests = wrapper["spec"]["workload"]["manifests"]
            metas = [
                works.resource_meta(at, each, _plural(each["kind"]))
                for at, each in enumerate(manifests)
            ]
            works.report_applied(wrapper, [(meta, "") for meta in metas])
            works.report_seen(wrapper, [self._seen(wrapper, meta) for meta in metas])
        self._api.request("PUT", f"{kinds.path_of(wrapper)}/status", wrapper)

    def _seen(self, work: Object, meta: Object) -> Object | None:
        """What the cluster would hold for one manifest."""
        manifest = work["spec"]["workload"]["manifests"][meta["ordinal"]]
        if annotations_of(work).get(DISCOVERY) == "enabled" and meta["kind"] != "Application":
            here = (work["metadata"]["namespace"], identity_of(manifest))
            found = (obj for home, obj in self._planted if (home, identity_of(obj)) == here)
            return next(found, None)
        return _healthy(manifest)


def _plural(kind: str) -> str:
    return kind.lower() + ("es" if kind.endswith("s") else "s")


def report_healthy(api: Api, obj: Object) -> None:
    """Writes the status of a workload that runs well, on a server that has no controllers."""
    stored = api.refresh(obj)
    status = _healthy(stored)["status"] | {"observedGeneration": stored["metadata"]["generation"]}
    api.patch(stored, {"status": status}, "status")


def _healthy(manifest: Object) -> Object:
    """`manifest` as a cluster would hold it once all is well."""
    spec = dict(manifest.get("spec", {}))
    status: Object = {}
    if manifest["kind"] in ("Deployment", "StatefulSet"):
        counts = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
        status = dict.fromkeys(counts, spec.setdefault("replicas", 1)) | {"observedGeneration": 1}
    elif manifest["kind"] == "Job":
        status = {"succeeded": 1, "conditions": [{"type": "Complete", "status": "True"}]}
    elif manifest["kind"] == "PersistentVolumeClaim":
        status = {"phase": "Bound"}
    elif spec.get("type") == "LoadBalancer":
        status = {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}
    metadata = manifest.get("metadata", {}) | {"generation": 1}
    return manifest | {"metadata": metadata, "spec": spec, "status": status}
