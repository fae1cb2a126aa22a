"""What Coracle knows of the built-in kinds without asking is what Kubernetes says of them.

The tables may be ahead of the server. To compare them with a release that no server here runs, set
KUBERNETES_SOURCE to its source tree.
"""

import os
import re
from pathlib import Path

import pytest

from harness import kinds
from harness.api_description import ApiDescription, type_of
from harness.cluster import Cluster
from harness.filters import coracle_builtin
from harness.paths import ROOT
from harness.workload_schema import ROOTS, TABLE, table_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("builtin-tables")]

EVERY_API = ("--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true")

# Release 0.1 replaces this list. To merge it would change a patched template, and restart its pods.
NEVER_MERGED = "evictionResponders"


@pytest.fixture(scope="module")
def complete_api():
    with Cluster(*EVERY_API) as cluster:
        yield cluster.api


@pytest.fixture(scope="module")
def description(request):
    if source := os.environ.get("KUBERNETES_SOURCE"):
        return ApiDescription.of_source(Path(source))
    return ApiDescription.of_server(request.getfixturevalue("complete_api"))


def served_kinds(description):
    """The plural, the scope and whether it has a status, by group and kind."""
    served = {}
    for each in description.resource_lists:
        names = {resource["name"] for resource in each["resources"]}
        for resource in each["resources"]:
            if "/" not in resource["name"]:
                key = each["groupVersion"].rpartition("/")[0], resource["kind"]
                has_status = f"{resource['name']}/status" in names
                served[key] = resource["name"], not resource["namespaced"], has_status
    return served


def test_each_kind_has_its_plural_and_its_scope(description):
    served = served_kinds(description)
    known = coracle_builtin([{"apiVersion": f"{group}/v1", "kind": kind} for group, kind in served])

    assert {
        key: (ours["plural"], ours["isClusterScoped"])
        for key, ours in zip(served, known, strict=True)
    } == {key: theirs[:2] for key, theirs in served.items()}


@pytest.mark.parametrize("file", ["api/builtin/kinds.c", "lib/object/kinds.c"])
def test_the_declared_kinds_are_served_as_declared(description, file):
    served = served_kinds(description)
    pattern = r'\.group = "(.*)",\s+\.name = "(.*)",\s+\.plural = "(.*)",([^}]*)'
    declared = re.findall(pattern, (ROOT / file).read_text())

    assert declared
    for group, kind, plural, rest in declared:
        assert served[group, kind] == (plural, "is_cluster_scoped" in rest, "has_status" in rest)


def patch_rules(schemas, type_, prefix="", outer=()):
    """For each field that a patch can reach: its merge key, "$replace", or None for no rule."""
    for name, field in schemas.get(type_, {}).get("properties", {}).items():
        strategy = field.get("x-kubernetes-patch-strategy", "")
        merges = "merge" in strategy and "items" in field and name != NEVER_MERGED
        if merges:
            yield prefix + name, field.get("x-kubernetes-patch-merge-key", "")
        else:
            yield prefix + name, "$replace" if strategy == "replace" else None
        if (merges or "items" not in field) and type_of(field) not in outer:
            yield from patch_rules(schemas, type_of(field), f"{prefix}{name}.", (*outer, type_))


def test_each_list_merges_by_its_key(description):
    served = served_kinds(description)
    types = [
        (type_, each["kind"])
        for type_, schema in description.schemas.items()
        for each in schema.get("x-kubernetes-group-version-kind", [])
        if (each["group"], each["kind"]) in served
    ]
    known = coracle_builtin([{"kind": kind} for _, kind in types])

    assert types
    assert [
        f"{type_}: {path} has the rule {rule!r}"
        for (type_, _), ours in zip(types, known, strict=True)
        for path, rule in patch_rules(description.schemas, type_)
        if ours["patchRules"].get(path) != rule
    ] == []


def with_every_field(schemas, type_):
    properties = schemas.get(type_, {}).get("properties", {})
    return {name: with_every_field(schemas, type_of(field)) for name, field in properties.items()}


@pytest.mark.parametrize("type_", ROOTS)
def test_no_field_of_a_workload_is_unknown(description, type_):
    workload = with_every_field(description.schemas, type_)
    workload |= {"apiVersion": "apps/v1", "kind": type_.rpartition(".")[2], "misspelt": 1}

    (ours,) = coracle_builtin([workload])

    assert ours["unknownFields"] == ["misspelt"], "run hack/generate-schema"
    if description.release in TABLE.read_text().splitlines()[0]:
        assert TABLE.read_text() == table_of(description), "run hack/generate-schema"


FIELD = {"fieldRef": {"fieldPath": "metadata.name"}}
FILES = {"items": [{"path": "name", **FIELD}]}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
CONTAINER = {
    "image": "web",
    "ports": [{"containerPort": 80}],
    "env": [
        {"name": "A", "valueFrom": FIELD},
        {"name": "B", "valueFrom": {"fileKeyRef": {"volumeName": "v0", "path": "p", "key": "K"}}},
    ],
}
HOOKS = {
    "livenessProbe": {"httpGet": {"port": 80}},
    "readinessProbe": {"grpc": {"port": 80}},
    "lifecycle": {"preStop": {"httpGet": {"port": 80}}},
}
SOURCES = [
    {},
    {"azureDisk": {"diskName": "d", "diskURI": "https://blobs.example/d.vhd"}},
    {"configMap": {"name": "c"}},
    {"downwardAPI": FILES},
    {"ephemeral": {"volumeClaimTemplate": {"metadata": {"labels": {"a": "b"}}, "spec": CLAIM}}},
    {"hostPath": {"path": "/data"}},
    {"image": {"reference": "data"}},
    {"image": {"reference": "data:1"}},
    {"iscsi": {"targetPortal": "disks.example", "iqn": "iqn.2020-01.example.disks:d", "lun": 0}},
    {"projected": {"sources": [{"downwardAPI": FILES}, {"serviceAccountToken": {"path": "t"}}]}},
    {"rbd": {"monitors": ["disks.example"], "image": "d"}},
    {"scaleIO": {"gateway": "g", "system": "s", "volumeName": "d", "secretRef": {"name": "s"}}},
    {"secret": {"secretName": "s"}},
]
SPEC = {
    "selector": {"matchLabels": {"app": "web"}},
    "template": {
        "metadata": {"labels": {"app": "web"}},
        "spec": {
            "initContainers": [{"name": "first", **CONTAINER}],
            "containers": [{"name": "web", **CONTAINER, **HOOKS}],
            "volumes": [{"name": f"v{index}", **each} for index, each in enumerate(SOURCES)],
        },
    },
}


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
def test_a_workload_gets_the_servers_defaults(complete_api, kind):
    if int(complete_api.request("GET", "/version")["minor"]) < 34:
        pytest.skip("the sample has fields that this server drops")
    served = kinds.Kind("apps/v1", kind, f"{kind.lower()}s")
    workload = served.new("default", "web", spec=SPEC)
    theirs = complete_api.request("POST", served.path("default"), workload)["spec"]
    if kind == "StatefulSet":
        # Only some of the supported servers fill this in, so we cannot.
        del theirs["updateStrategy"]["rollingUpdate"]["maxUnavailable"]

    (ours,) = coracle_builtin([workload])

    assert ours["defaulted"]["spec"] == theirs
