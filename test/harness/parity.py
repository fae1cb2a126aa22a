"""Gives the same works to OCM's agent and to ours, and reads back what each has made of them.

Both share a hub and a site, and each has a namespace of its own on either. A test writes `HERE`
for the namespace at the site. It is replaced wherever it occurs, so it can be part of other names.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from harness import kinds, works
from harness.api import JSON_PATCH, MERGE_PATCH, ApiError
from harness.cluster import Cluster
from harness.kinds import Kind, Object, condition
from harness.wait import eventually, eventually_equal, eventually_passes
from harness.work_agent import WorkAgent

HERE = "the-namespace"

WIDGET = Kind(f"{HERE}.example.com/v1", "Widget", "widgets")

# The conditions of a work or a manifest: status, reason and observedGeneration, by type.
Conditions = dict[str, tuple[str, str, int | None]]


def _replaced(value: Any, old: str, new: str) -> Any:
    return json.loads(json.dumps(value).replace(old, new))


def _conditions_of(status: Object) -> Conditions:
    return {
        each["type"]: (each["status"], each["reason"], each.get("observedGeneration"))
        for each in status.get("conditions", [])
    }


def name_of(obj: Object) -> str:
    return str(obj["metadata"]["name"])


def _typed_value(field_value: Object) -> Any:
    """JsonRaw comes as a tuple of the parsed value, so that it equals no other type."""
    if field_value["type"] == "JsonRaw":
        return (json.loads(field_value["jsonRaw"]),)
    return field_value[field_value["type"].lower()]


def _work_named_by(reference: Object) -> str:
    """An AppliedManifestWork is named by a hash of the hub's address, and by its work."""
    return re.sub("^[0-9a-f]{64}-", "", reference["name"])


def _content_of(obj: Object) -> Object:
    """All but the status, and the metadata that the server assigns."""
    metadata = obj["metadata"]
    kept = {
        key: metadata[key] for key in ("labels", "annotations", "finalizers") if key in metadata
    }
    owners = sorted(map(_work_named_by, metadata.get("ownerReferences", [])))
    content = {key: value for key, value in obj.items() if key not in ("metadata", "status")}
    if obj["kind"] == "Service":
        content["spec"] = obj["spec"] | dict.fromkeys(("clusterIP", "clusterIPs"), "assigned")
    return dict(_replaced(content | kept | {"owners": owners}, metadata["uid"], "its-uid"))


def _kind_of(obj: Object) -> Kind:
    return WIDGET if obj["kind"] == WIDGET.name else kinds.kind_of(obj)


class Side:
    """One agent: its works on the hub, and their objects at the site."""

    def __init__(self, agent: WorkAgent, hub: Cluster, site: Cluster) -> None:
        self.agent = agent
        self.namespace = site.create_namespace("shop")
        self._hub, self._site = hub.api, site.api

    def _local(self, value: Any) -> Any:
        return _replaced(value, HERE, self.namespace)

    def _general(self, value: Any) -> Any:
        return _replaced(value, self.namespace, HERE)

    # At the site.

    def _path_of(self, obj: Object, name: str) -> str:
        return str(self._local(_kind_of(obj).path(obj["metadata"].get("namespace", ""), name)))

    def create(self, obj: Object) -> None:
        self._site.request("POST", self._path_of(obj, ""), self._local(obj))

    def patch(self, obj: Object, patch: Any) -> None:
        content_type = JSON_PATCH if isinstance(patch, list) else MERGE_PATCH
        self._site.request("PATCH", self._path_of(obj, name_of(obj)), patch, content_type)

    def delete(self, obj: Object) -> None:
        options = {"propagationPolicy": "Background"}
        self._site.request("DELETE", self._path_of(obj, name_of(obj)), options)

    def find(self, obj: Object) -> Object:
        """The object that `obj` names, or {}."""
        try:
            return dict(self._general(self._site.request("GET", self._path_of(obj, name_of(obj)))))
        except ApiError as error:
            if error.code != 404:
                raise
            return {}

    def content(self, obj: Object) -> Object:
        """Likewise, with the names of its works as `owners`, and nothing that is assigned."""
        found = self.find(obj)
        return found and _content_of(found)

    def applied_work(self, name: str) -> Object:
        """The AppliedManifestWork of a work, or {}."""
        for each in self._site.list(kinds.APPLIED_WORK):
            spec = each["spec"]
            if spec["agentID"].endswith(self.agent.name) and spec["manifestWorkName"] == name:
                return each
        return {}

    # On the hub.

    def work(self, name: str) -> Object:
        return self._hub.find(kinds.MANIFEST_WORK, self.agent.name, name) or {}

    def put(self, name: str, *manifests: Object, **spec: Any) -> None:
        """Creates a work, or replaces its spec."""
        spec = self._local({"workload": {"manifests": manifests}, **spec})
        if work := self.work(name):
            self._hub.patch(work, [{"op": "replace", "path": "/spec", "value": spec}])
        else:
            work = kinds.MANIFEST_WORK.new(self.agent.name, name, spec=spec)
            work["metadata"]["labels"] = {"team": "shop"}
            self._hub.create(work)

    def wait_until_reported(self, name: str) -> None:
        def is_reported() -> bool:
            work = self.work(name)
            seen = {condition(work, t).get("observedGeneration") for t in ("Applied", "Available")}
            return seen == {work["metadata"]["generation"]}

        eventually(is_reported, f"{type(self.agent).__name__} to report on {name}")

    def withdraw(self, name: str) -> None:
        """Does not wait."""
        self._hub.delete(self.work(name))

    def conditions(self, name: str) -> Conditions:
        return _conditions_of(self.work(name).get("status", {}))

    def entries(self, name: str) -> list[Object]:
        """For each manifest, its `meta`, `conditions` and `feedback`."""
        return [
            {
                "meta": entry["resourceMeta"],
                "conditions": _conditions_of(entry),
                "feedback": {
                    each["name"]: _typed_value(each["fieldValue"])
                    for each in entry.get("statusFeedback", {}).get("values", [])
                },
            }
            for entry in self._general(works.entries_of(self.work(name)))
        ]

    def statuses(self, name: str, type_: str = "Applied") -> list[str]:
        """That of the condition for each manifest, or "" where it is missing."""
        return [each["conditions"].get(type_, [""])[0] for each in self.entries(name)]

    def feedback(self, name: str) -> list[Object]:
        return [each["feedback"] for each in self.entries(name)]


class Both:
    """Does the same on both sides, and compares the results."""

    def __init__(self, ocm: Side, ours: Side) -> None:
        self.ocm, self.ours = ocm, ours
        self._works: set[str] = set()
        self._manifests: list[Object] = []

    def __iter__(self) -> Iterator[Side]:
        return iter((self.ocm, self.ours))

    def put(self, name: str, *manifests: Object, **spec: Any) -> None:
        self._works.add(name)
        for manifest in manifests:
            with suppress(KeyError):  # A kind that no server has.
                _kind_of(manifest)
                self._manifests.append(manifest)
        for side in self:
            side.put(name, *manifests, **spec)

    def send(self, name: str, *manifests: Object, **spec: Any) -> None:
        """As `put`, and waits until both agents have reported on this version."""
        self.put(name, *manifests, **spec)
        for side in self:
            side.wait_until_reported(name)

    def withdraw(self, name: str) -> None:
        """Deletes a work, and waits until it and its AppliedManifestWork have gone."""
        for side in self:
            side.withdraw(name)
        self.expect(lambda side: side.work(name) | side.applied_work(name), {})

    def expect(self, probe: Callable[[Side], Any], want: Any) -> None:
        self.expect_apart(probe, ocm=want, ours=want)

    def expect_apart(self, probe: Callable[[Side], Any], ocm: Any, ours: Any) -> None:
        eventually_equal(
            lambda: {"ocm": probe(self.ocm), "ours": probe(self.ours)}, {"ocm": ocm, "ours": ours}
        )

    def assert_alike(self) -> None:
        """Waits until every work so far has one status, and every object one content."""
        for name in self._works:
            self._compare(partial(Side.conditions, name=name))
            self._compare(partial(Side.entries, name=name))
        for manifest in self._manifests:
            self._compare(partial(Side.content, obj=manifest))

    def _compare(self, probe: Callable[[Side], Any]) -> None:
        def check() -> None:
            ocm, ours = map(probe, self)
            assert ocm == ours, f"they differ\n OCM's: {ocm!r}\n ours:  {ours!r}"

        eventually_passes(check)
