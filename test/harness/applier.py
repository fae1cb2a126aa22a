"""How the stand-in work agent writes to its cluster.

As under OCM, each work has an AppliedManifestWork there. That record owns the objects that are to
go with the work, and lists those that the work has named.
"""

import copy
from typing import Any

from harness import kinds, works
from harness.api import Api, ApiError
from harness.kinds import Kind, Object

FIELD_MANAGER = "work-agent"
APPLY_PATCH = "application/apply-patch+yaml"


class Applier:
    def __init__(self, api: Api, cluster_name: str) -> None:
        self._api = api
        self._cluster_name = cluster_name
        self._resources: dict[tuple[str, str], Object] = {}

    def apply(self, work: Object) -> tuple[list[tuple[Object, str]], bool]:
        """Returns each manifest's name and error, and whether to try again.

        A conflict between field managers is not tried again until the work changes.
        """
        record = self._record_of(work) or self._api.create(
            kinds.APPLIED_WORK.new("", self._record_name(work), spec={"resources": []})
        )
        manifests = work["spec"]["workload"]["manifests"]
        metas = [self._meta(at, each) for at, each in enumerate(manifests)]
        errors, again = [""] * len(metas), False
        first = ("Namespace", "CustomResourceDefinition")
        for meta in sorted(metas, key=lambda each: each["kind"] not in first):
            at = meta["ordinal"]
            if not meta["resource"]:
                errors[at], again = f"the cluster does not serve {meta['kind']}", True
                continue
            try:
                self._apply_one(work, meta, copy.deepcopy(manifests[at]), record)
            except ApiError as error:
                errors[at] = error.server_message
                again |= "FieldManagerConflict" not in str(error)
        again |= not self._prune(record, [each for each in metas if each["resource"]])
        return list(zip(metas, errors, strict=True)), again

    def remove(self, work: Object) -> bool:
        """Deletes what the work owns, whatever its spec says by now. True once all is gone."""
        record = self._record_of(work)
        if record and not self._prune(record, []):
            return False
        if record:
            self._api.delete(record)
        return True

    def find(self, meta: Object) -> Object | None:
        if not meta["resource"]:
            return None
        return self._api.find(_kind_of(meta), meta["namespace"], meta["name"])

    def _record_name(self, work: Object) -> str:
        return f"{self._cluster_name}-{work['metadata']['name']}"

    def _record_of(self, work: Object) -> Object | None:
        return self._api.find(kinds.APPLIED_WORK, "", self._record_name(work))

    def _meta(self, ordinal: int, manifest: Object) -> Object:
        version = manifest["apiVersion"]
        if (version, manifest["kind"]) not in self._resources:
            self._discover(version)
        resource = self._resources.get((version, manifest["kind"]), {})
        meta = works.resource_meta(ordinal, manifest, resource.get("name", ""))
        return meta if resource.get("namespaced", True) else meta | {"namespace": ""}

    def _discover(self, version: str) -> None:
        try:
            served = self._api.request("GET", Kind(version, "", "").path().rstrip("/"))
        except ApiError as error:
            if error.code != 404:
                raise
            return
        for each in served["resources"]:
            if "/" not in each["name"]:
                self._resources[version, each["kind"]] = each

    def _write(self, method: str, meta: Object, body: Object, *type_: str, query: str = "") -> Any:
        path = _kind_of(meta).path(meta["namespace"], "" if method == "POST" else meta["name"])
        return self._api.request(method, f"{path}?{query or _as(FIELD_MANAGER)}", body, *type_)

    def _apply_one(self, work: Object, meta: Object, manifest: Object, record: Object) -> None:
        strategy = works.strategy_of(work, meta)
        if strategy["type"] == "ReadOnly":
            return
        manifest["metadata"].pop("uid", None)
        if strategy["type"] == "ServerSideApply":
            options = strategy.get("serverSideApply", {})
            if "ignoreFields" in options:
                raise NotImplementedError("ignoreFields")
            query = _as(options.get("fieldManager", FIELD_MANAGER))
            query += "&force=true" if options.get("force") else ""
            live = self._write("PATCH", meta, manifest, APPLY_PATCH, query=query)
        elif not (live := self.find(meta)):
            live = self._write("POST", meta, manifest)
        elif strategy["type"] == "Update":
            live = self._write("PUT", meta, _replacement(live, manifest))
        self._set_owner(meta, live, record, owns=not works.is_orphaned(work, meta))

    def _set_owner(self, meta: Object, live: Object, record: Object, owns: bool) -> None:
        uid = record["metadata"]["uid"]
        if owns == (uid in _owning_records(live)):
            return
        owners = [each for each in _owners(live) if each["uid"] != uid]
        if owns:
            reference = {key: record[key] for key in ("apiVersion", "kind")}
            owners.append(reference | {"name": record["metadata"]["name"], "uid": uid})
        patch = {"uid": live["metadata"]["uid"], "ownerReferences": owners}
        self._write("PATCH", meta, {"metadata": patch}, "application/merge-patch+json")

    def _prune(self, record: Object, wanted: list[Object]) -> bool:
        """Gives up the objects that the record lists and `wanted` does not. True once done."""
        kept = set(map(works.identifier, wanted))
        dropped = [
            each for each in record["spec"]["resources"] if works.identifier(each) not in kept
        ]
        going = [each for each in dropped if not self._release(each, record)]
        if wanted + going != record["spec"]["resources"]:
            self._api.patch(record, {"spec": {"resources": wanted + going}})
        return not going

    def _release(self, meta: Object, record: Object) -> bool:
        live = self.find(meta)
        if not live or record["metadata"]["uid"] not in _owning_records(live):
            return True
        if len(_owning_records(live)) > 1:
            self._set_owner(meta, live, record, owns=False)
            return True
        if "deletionTimestamp" not in live["metadata"]:
            options = {
                "propagationPolicy": "Background",
                "preconditions": {"uid": live["metadata"]["uid"]},
            }
            path = _kind_of(meta).path(meta["namespace"], meta["name"])
            self._api.request("DELETE", path, options)
        return False


def _as(field_manager: str) -> str:
    return f"fieldManager={field_manager}"


def _kind_of(meta: Object) -> Kind:
    return Kind(f"{meta['group']}/{meta['version']}".lstrip("/"), meta["kind"], meta["resource"])


def _owners(obj: Object) -> list[Object]:
    return list(obj["metadata"].get("ownerReferences", []))


def _owning_records(obj: Object) -> list[str]:
    return [each["uid"] for each in _owners(obj) if each["kind"] == kinds.APPLIED_WORK.name]


def _replacement(live: Object, manifest: Object) -> Object:
    """The bare manifest, which the server refuses for a bound claim or a Job.

    Only the metadata is merged, so a label or annotation is never removed.
    """
    old, new = live["metadata"], manifest["metadata"]
    merged = {key: old.get(key, {}) | new.get(key, {}) for key in ("labels", "annotations")}
    kept = {key: old.get(key) for key in ("resourceVersion", "ownerReferences", "finalizers")}
    return manifest | {"metadata": new | merged | kept}
