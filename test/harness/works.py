"""What a ManifestWork asks of an agent, and the status in which the agent answers."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timezone
from fnmatch import fnmatchcase
from typing import Any

from harness.kinds import Object

_STEP = re.compile(
    r"""\.(?P<key>(?:\\.|[^.\[\\])+)
      | \[(?P<index>\d+|\*)\]
      | \[\?\(@(?P<field>[^=]+?)\s*==\s*(?P<quote>["'])(?P<text>.*?)(?P=quote)\)\]""",
    re.VERBOSE,
)
_VALUE_TYPES = {bool: "Boolean", int: "Integer", str: "String"}


def select(value: Any, path: str) -> Iterator[Any]:
    """What a JSONPath finds. It knows keys, indexes, `[*]` and filters that compare a string."""
    if not path:
        yield value
        return
    step = _STEP.match(path)
    if not step:
        raise ValueError(f"cannot parse the JSONPath at {path!r}")
    items = value if isinstance(value, list) else []
    if step["key"]:
        key = step["key"].replace("\\", "")
        found = [value[key]] if isinstance(value, dict) and key in value else []
    elif step["field"]:
        found = [each for each in items if step["text"] in select(each, step["field"])]
    else:
        found = [each for at, each in enumerate(items) if step["index"] in ("*", str(at))]
    for each in found:
        yield from select(each, path[step.end() :])


def resource_meta(ordinal: int, manifest: Object, resource: str) -> Object:
    """How the status names a manifest. `resource` is its plural."""
    group, _, version = manifest["apiVersion"].rpartition("/")
    return {
        "ordinal": ordinal,
        "group": group,
        "version": version,
        "kind": manifest["kind"],
        "resource": resource,
        "namespace": manifest["metadata"].get("namespace", ""),
        "name": manifest["metadata"].get("name", ""),
    }


def identifier(meta: Object) -> tuple[str, str, str, str]:
    return meta.get("group", ""), meta["resource"], meta.get("namespace", ""), meta["name"]


def option(work: Object, meta: Object, name: str) -> Any:
    """That field of the first entry of `manifestConfigs` that has it and names the manifest."""
    have = identifier(meta)
    for config in work["spec"].get("manifestConfigs", []):
        want = identifier(config["resourceIdentifier"])
        if have[:2] == want[:2] and all(map(fnmatchcase, have[2:], want[2:])) and config.get(name):
            return config[name]
    return None


def strategy_of(work: Object, meta: Object) -> Object:
    return option(work, meta, "updateStrategy") or {"type": "Update"}


def is_orphaned(work: Object, meta: Object) -> bool:
    """Whether the object is to outlive the work."""
    delete = work["spec"].get("deleteOption", {})
    policy = delete.get("propagationPolicy", "Foreground")
    if policy == "SelectivelyOrphan":
        rules = delete.get("selectivelyOrphans", {}).get("orphaningRules", [])
        return identifier(meta) in map(identifier, rules)
    return bool(policy == "Orphan")


def set_condition(
    holder: Object, type_: str, holds: bool | None, reason: str, message: str = "", **more: Any
) -> None:
    """Sets one of `holder["conditions"]`. None stands for Unknown."""
    conditions = holder.setdefault("conditions", [])
    status = "Unknown" if holds is None else str(holds)
    old = next((each for each in conditions if each["type"] == type_), None)
    if old is None:
        conditions.append(old := {})
    if old.get("status") != status:
        old["lastTransitionTime"] = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    old.update(type=type_, status=status, reason=reason, message=message, **more)


def report_applied(work: Object, results: list[tuple[Object, str]]) -> None:
    """Records each manifest's `resource_meta`, and its error or "".

    What `report_seen` wrote stays, so for a while the new generation goes with old feedback.
    """
    status = work.setdefault("status", {})
    seen = {"observedGeneration": work["metadata"]["generation"]}
    before = {identifier(each["resourceMeta"]): each for each in entries_of(work)}
    entries = []
    for meta, error in results:
        entry: Object = before.get(identifier(meta), {"statusFeedback": {}})
        entry["resourceMeta"] = meta
        # Unlike the work's own, this condition gets a new time with each generation.
        entry["conditions"] = [
            each
            for each in entry.get("conditions", [])
            if each["type"] != "Applied" or seen.items() <= each.items()
        ]
        reason = "AppliedManifestFailed" if error else "AppliedManifestComplete"
        set_condition(entry, "Applied", not error, reason, error, **seen)
        entries.append(entry)
    status["resourceStatus"] = {"manifests": entries}
    # The work's own condition never gives the cause.
    if any(error for _, error in results):
        set_condition(status, "Applied", False, "AppliedManifestWorkFailed", "Not applied", **seen)
    else:
        set_condition(status, "Applied", True, "AppliedManifestWorkComplete", **seen)


def entries_of(work: Object) -> list[Object]:
    return list(work.get("status", {}).get("resourceStatus", {}).get("manifests", []))


def report_seen(work: Object, objects: list[Object | None]) -> None:
    """Records what the cluster holds for each entry. An object that is gone keeps its feedback."""
    states: list[bool | None] = []
    for entry, obj in zip(entries_of(work), objects, strict=True):
        if not entry["resourceMeta"]["resource"]:
            states.append(None)
            set_condition(entry, "Available", None, "IncompleteResourceMeta")
        elif obj is None:
            states.append(False)
            set_condition(entry, "Available", False, "ResourceNotAvailable")
        else:
            states.append(True)
            set_condition(entry, "Available", True, "ResourceAvailable")
            _report_feedback(entry, obj, option(work, entry["resourceMeta"], "feedbackRules") or [])
    holds = False if False in states else None if None in states else True
    reasons = {True: "ResourcesAvailable", False: "ResourcesNotAvailable"}
    reason = "ResourcesStatusUnknown" if holds is None else reasons[holds]
    generation = work["metadata"]["generation"]
    set_condition(work["status"], "Available", holds, reason, observedGeneration=generation)


def _report_feedback(entry: Object, obj: Object, rules: list[Object]) -> None:
    values, errors = [], []
    for rule in rules:
        if rule["type"] != "JSONPaths":
            raise NotImplementedError(f"feedback of the type {rule['type']}")
        for path in rule["jsonPaths"]:
            value = next(select(obj, path["path"]), None)
            if type_ := _VALUE_TYPES.get(type(value)):
                values.append(
                    {"name": path["name"], "fieldValue": {"type": type_, type_.lower(): value}}
                )
            elif value is not None:
                errors.append(f"{path['name']} is no scalar: {json.dumps(value)}")
    entry["statusFeedback"] = {"values": values} if values else {}
    reason = "StatusFeedbackSynced" if rules else "NoStatusFeedbackSynced"
    reason = "StatusFeedbackSyncFailed" if errors else reason
    set_condition(entry, "StatusFeedbackSynced", not errors, reason, ", ".join(errors))
