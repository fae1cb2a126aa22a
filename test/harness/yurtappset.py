"""Building YurtAppSets, and reading back what Coracle made of them."""

from collections.abc import Mapping
from typing import Any

from harness import kinds
from harness.api import Api
from harness.kinds import Kind, Object, condition
from harness.wait import eventually, eventually_passes

POOL_LABEL = "apps.openyurt.io/pool-name"
REVISION_LABEL = "apps.openyurt.io/controller-revision-hash"
SET_LABEL = "apps.openyurt.io/ref-yurtappset"
NODE_LABEL = "apps.openyurt.io/nodepool"

# The status of a set that no controller has written to.
UNOBSERVED = {"observedGeneration": -1}

TEMPLATE_KEYS = {kinds.DEPLOYMENT: "deploymentTemplate", kinds.STATEFUL_SET: "statefulSetTemplate"}


def new_pool(name: str, replicas: int, **fields: Any) -> Object:
    term = {"matchExpressions": [{"key": NODE_LABEL, "operator": "In", "values": [name]}]}
    return {"name": name, "replicas": replicas, "nodeSelectorTerm": term, **fields}


def new_set(
    namespace: str, name: str, pools: Mapping[str, int], kind: Kind = kinds.DEPLOYMENT
) -> Object:
    """A v1alpha1 set with one container, `app`. `pools` maps names to replicas."""
    container = {
        "name": "app",
        "image": "app:1",
        "ports": [{"containerPort": 8080}],
        "resources": {"requests": {"cpu": "0.1", "memory": "64Mi"}},
    }
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}
    template = {"metadata": {"labels": {"app": name}}, "spec": {"template": pod}}
    spec = {
        "selector": {"matchLabels": {"app": name}},
        "workloadTemplate": {TEMPLATE_KEYS[kind]: template},
        "topology": {"pools": [new_pool(pool, replicas) for pool, replicas in pools.items()]},
    }
    return kinds.YURT_APP_SET.new(namespace, name, spec=spec)


def new_node_pool(name: str, version: str = "v1beta2", **labels: str) -> Object:
    metadata = {"name": name, "labels": labels}
    return {"apiVersion": f"apps.openyurt.io/{version}", "kind": "NodePool", "metadata": metadata}


def new_beta_set(namespace: str, name: str, kind: Kind = kinds.DEPLOYMENT, **spec: Any) -> Object:
    """A v1beta1 set with the pods of `new_set`, one in each pool. `spec` chooses the pools."""
    templates = new_set(namespace, name, {}, kind)["spec"]["workloadTemplate"]
    selector = {"matchLabels": {"app": name}}
    templates[TEMPLATE_KEYS[kind]]["spec"] |= {"replicas": 1, "selector": selector}
    spec["workload"] = {"workloadTemplate": templates}
    app_set = kinds.YURT_APP_SET.new(namespace, name, spec=spec)
    return app_set | {"apiVersion": "apps.openyurt.io/v1beta1"}


def _is_beta_converged(app_set: Object, pods_run: bool) -> bool:
    conditions = ["PoolFound", "AppDispatched", "AppUpdated", "AppDeleted"]
    if pods_run:
        conditions.append("AppReady")
    return all(condition(app_set, each).get("status") == "True" for each in conditions)


def is_converged(app_set: Object, pods_run: bool = True) -> bool:
    """Whether status reports the present spec as carried out and, if `pods_run`, as ready."""
    status = app_set.get("status", {})
    if status.get("observedGeneration") != app_set["metadata"]["generation"]:
        return False
    if "workload" in app_set["spec"]:
        return _is_beta_converged(app_set, pods_run)
    return (
        condition(app_set, "PoolProvisioned").get("status") == "True"
        and condition(app_set, "PoolUpdated").get("status") == "True"
        and set(status.get("poolReplicas") or {})
        == {pool["name"] for pool in app_set["spec"].get("topology", {}).get("pools", [])}
        and (not pods_run or status["readyReplicas"] == status["replicas"])
    )


def is_rolled_out(workload: Object) -> bool:
    status = workload["status"]
    counts = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
    return status.get("observedGeneration") == workload["metadata"]["generation"] and all(
        status.get(count, 0) == workload["spec"]["replicas"] for count in counts
    )


def image_of(workload: Object) -> str:
    return str(workload["spec"]["template"]["spec"]["containers"][0]["image"])


def names_of(workloads: Mapping[str, Object]) -> dict[str, str]:
    return {pool: each["metadata"]["name"] for pool, each in workloads.items()}


class LiveSet:
    """A YurtAppSet on a server. Every method reads afresh."""

    def __init__(self, api: Api, stored: Object) -> None:
        self._api = api
        self.stored = stored
        self.namespace = stored["metadata"]["namespace"]

    @classmethod
    def create(cls, api: Api, manifest: Object) -> "LiveSet":
        return cls(api, api.create(manifest))

    def get(self) -> Object:
        return self._api.refresh(self.stored)

    def status(self) -> Object:
        return dict(self.get().get("status", {}))

    def condition(self, type_: str) -> Object:
        return condition(self.get(), type_)

    def events(self, reason: str = "") -> list[Object]:
        return self._api.events(self.stored, reason)

    def edit(self, path: str, value: Any) -> None:
        """Sets the member at `path` under spec ("topology/pools/0/replicas"); None removes it."""
        operation = "remove" if value is None else "add"
        self._api.patch(self.stored, [{"op": operation, "path": f"/spec/{path}", "value": value}])

    def set_image(self, image: str) -> None:
        self.edit_template("spec/template/spec/containers/0/image", image)

    def edit_template(self, path: str, value: Any) -> None:
        """As `edit`, under the Deployment's or StatefulSet's template in a set of either shape."""
        spec = self.get()["spec"]
        (key,) = spec.get("workload", spec)["workloadTemplate"]
        self.edit(f"{'workload/' * ('workload' in spec)}workloadTemplate/{key}/{path}", value)

    def wait_for(self, type_: str, status: str = "True") -> Object:
        """Waits until that condition has `status` for the present spec, and returns it."""

        def found() -> Object | None:
            app_set = self.get()
            observed = app_set.get("status", {}).get("observedGeneration")
            current = observed == app_set["metadata"]["generation"]
            it = condition(app_set, type_)
            return it if current and it.get("status") == status else None

        return eventually(found, f"{type_}={status}")

    def pod_uids(self) -> set[str]:
        name = self.stored["metadata"]["name"]
        pods = self._api.list(kinds.POD, self.namespace, labelSelector=f"app={name}")
        return {each["metadata"]["uid"] for each in pods}

    def owned(self, kind: Kind) -> list[Object]:
        uid = self.stored["metadata"]["uid"]
        return [
            each
            for each in self._api.list(kind, self.namespace)
            if any(owner["uid"] == uid for owner in each["metadata"].get("ownerReferences", []))
        ]

    def workloads(self, kind: Kind = kinds.DEPLOYMENT) -> dict[str, Object]:
        """The owned workloads by pool. Fails if a pool has two."""
        owned = self.owned(kind)
        by_pool = {each["metadata"]["labels"][POOL_LABEL]: each for each in owned}
        assert len(by_pool) == len(owned), [each["metadata"]["name"] for each in owned]
        return by_pool

    def revisions(self) -> dict[str, int]:
        """The numbers of the owned ControllerRevisions, by name."""
        owned = self.owned(kinds.CONTROLLER_REVISION)
        return {each["metadata"]["name"]: each["revision"] for each in owned}

    def converge(self, pods_run: bool = True) -> "LiveSet":
        """Waits until the set has converged and, if `pods_run`, every rollout has finished."""

        def check_status() -> None:
            app_set = self.get()
            assert is_converged(app_set, pods_run), f"not converged: {app_set.get('status')}"

        def rolled_out() -> bool:
            return all(is_rolled_out(each) for kind in TEMPLATE_KEYS for each in self.owned(kind))

        eventually_passes(check_status)
        if pods_run:
            # The old pods count as ready until a rollout starts, and status follows its end.
            eventually(rolled_out, "the rollouts to finish")
            eventually_passes(check_status)
        return self
