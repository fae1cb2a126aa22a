"""The AppService CRD, and that `coracle render` accepts and refuses what it does."""

import ipaddress
import itertools
import json
import re

import pytest
import yaml

from harness import kinds
from harness.daemon import coracle
from harness.paths import CRDS
from harness.schema import refusal, undescribed
from harness.wait import eventually

THIRD_PARTY = {"type": "ThirdParty", "image": None}
VOLUME = {"name": "data", "mountPath": "/data", "size": "1Gi"}
FILE = {"name": "a.ini", "mountPath": "/a.ini", "content": ""}
KEY = {"name": "a", "key": "b"}
PROBE = {"tcpSocket": {"port": 80}}

POD_FIELDS = {
    "image": "a",
    "command": ["a"],
    "args": [],
    "imagePullSecrets": [{"name": "a"}],
    "serviceAccountName": "a",
    "nodeSelector": {"a": "b"},
    "env": [{"name": "A"}],
    "resources": {},
    "readinessProbe": PROBE,
    "livenessProbe": PROBE,
    "configFiles": [FILE],
    "storage": [VOLUME],
    "dependencies": [{"name": "a"}],
    "extensions": {},
}


def route(**fields):
    return {"routes": [{"name": "a", "host": "a.example", "port": 80} | fields]}


def address(ip):
    return THIRD_PARTY | {"endpoints": [{"ip": ip}]}


def cpu(quantity):
    return {"resources": {"limits": {"cpu": quantity}}}


def volume(**fields):
    return {"type": "StatefulSet", "storage": [VOLUME | fields]}


GOOD = [
    {},
    THIRD_PARTY,
    {"type": "StatefulSet", **POD_FIELDS},
    {"state": None, "nodeSelector": {"a": None}},
    {"replicas": 0, "alias": "A" * 48, "version": "v1.2_3"},
    {"restartedAt": "2026-02-28T03:04:05.5+01:00"},
    {"ports": [{"port": 53}, {"port": 53, "protocol": "UDP"}]},
    {"ports": [{"port": 1 + each} for each in range(32)]},
    {"configFiles": [FILE | {"name": ".a", "content": "é" * 65536}]},
    {"env": [{"name": "a.b c", "valueFrom": {"configMapKeyRef": KEY | {"optional": True}}}]},
    {"extensions": {"shcedulername": "a", "hostnetwork": "False"}},
    route(host="*.example.com"),
    volume(size=1024, storageClassName=""),
    *map(address, ["192.0.2.1", "2001:db8::1", "2001:db8:0:1:1:1:1:1", "::102:304"]),
    *map(address, ["10.0.0.100", "::ffff:1", "1::1:0:0:1:1", "1:0:0:1::1"]),
    *map(cpu, [2, "0.5", ".5", "1.", "+1e3", "500m"]),
]

MISSPELT_ADDRESSES = [
    *("", "192.0.2", "192.0.2.256", "192.0.2.0/24", "1:2", "1::2::3", "12345::", "fe80::1%eth0"),
    *("2001:0db8::1", "::ffff:102:304", "1:0:0:0:0:0:0:1", "1::1:1:1:1:1:1", "1:0:0:1::1:1"),
]

# Each has the path that render must name.
BAD = [
    ("spec.image", {"image": None}),
    ("spec.image", {"image": ""}),
    ("spec.imgae", {"imgae": "a"}),
    ("spec.type", {"type": "ReplicationController"}),
    ("spec.state", {"state": "running"}),
    ("spec.upgradeMethod", {"upgradeMethod": "Recreate"}),
    ("spec.outerServiceType", {"outerServiceType": "ExternalName"}),
    *(("spec.replicas", {"replicas": each}) for each in (-1, 2**31, "1", 1.5)),
    ("spec.alias", {"alias": "a" * 49}),
    ("spec.tenantName", {"tenantName": "a b"}),
    ("spec.version", {"version": ""}),
    *(
        ("spec.restartedAt", {"restartedAt": each})
        for each in ("now", "2026-02-30T00:00:00Z", "2026-01-01t00:00:00z")
    ),
    ("spec.ports", {"ports": [{"port": 1 + each} for each in range(33)]}),
    ("spec.ports[0]", {"ports": [None]}),
    ("spec.ports[0].port", {"ports": [{}]}),
    ("spec.ports[0].port", {"ports": [{"port": 0}]}),
    ("spec.ports[0].name", {"ports": [{"port": 80, "name": "http"}]}),
    ("spec.ports[0].targetPort", {"ports": [{"port": 80, "targetPort": 65536}]}),
    ("spec.ports[1]", {"ports": [{"port": 80}, {"port": 80, "protocol": "TCP"}]}),
    ("spec.routes[0]", route(port=81)),
    ("spec.routes[0]", route() | {"ports": None}),
    ("spec.routes[0]", route() | {"ports": [{"port": 80, "protocol": "UDP"}]}),
    ("spec.routes[0].name", route(name="a.b")),
    ("spec.routes[0].host", route(host="a.*.example")),
    ("spec.routes[0].path", route(path="api")),
    ("spec.routes[0].annotations[a]", route(annotations={"a": True})),
    ("spec.endpoints", {"endpoints": []}),
    *(
        ("spec.endpoints[0].ip", address(each))
        for each in ("a.example", "192.0.2.01", "2001:DB8::1", "::ffff:192.0.2.1", "::1.2.3.4")
    ),
    *(("spec.endpoints[0].ip", address(each)) for each in MISSPELT_ADDRESSES),
    ("spec.ports", THIRD_PARTY | {"ports": []}),
    *((f"spec.{key}", THIRD_PARTY | {key: value}) for key, value in POD_FIELDS.items()),
    ("spec.args[0]", {"args": [1]}),
    ("spec.env[0].name", {"env": [{"name": "A=B"}]}),
    ("spec.env[1]", {"env": [{"name": "A"}, {"name": "A"}]}),
    ("spec.env[0]", {"env": [{"name": "A", "value": "", "valueFrom": {"secretKeyRef": KEY}}]}),
    ("spec.exports[0].valueFrom", {"exports": [{"name": "A", "valueFrom": {}}]}),
    *(("spec.resources.limits.cpu", cpu(each)) for each in (0.5, -1, "-1", "1K", "")),
    ("spec.readinessProbe", {"readinessProbe": {}}),
    ("spec.readinessProbe.httpGet.path", {"readinessProbe": {"httpGet": {"port": 1, "path": ""}}}),
    ("spec.livenessProbe", {"livenessProbe": PROBE | {"exec": {"command": ["a"]}}}),
    ("spec.livenessProbe.periodSeconds", {"livenessProbe": PROBE | {"periodSeconds": 0}}),
    ("spec.configFiles[0].name", {"configFiles": [FILE | {"name": "..a"}]}),
    ("spec.configFiles[0].content", {"configFiles": [FILE | {"content": "a" * 65537}]}),
    ("spec.storage", {"storage": [VOLUME]}),
    ("spec.storage[0].name", volume(name="coracle-files")),
    ("spec.storage[0].size", volume(size=None)),
    ("spec.dependencies[0]", {"dependencies": [{"name": "web"}]}),
    ("spec.dependencies[0].envPrefix", {"dependencies": [{"name": "a", "envPrefix": "1A"}]}),
    ("spec.dependencyMode", {"dependencyMode": "Mesh", "os": "Windows"}),
    ("spec.extensions[colour]", {"extensions": {"colour": "red"}}),
]

CASES = [
    *(("", "web", spec) for spec in GOOD),
    *((path, "web", spec) for path, spec in BAD),
    ("", "a" * 52, {}),
    *(("metadata.name", name, {}) for name in ("a" * 53, "1a", "a.b")),
]


def new_service(namespace, name, spec):
    usual = {"image": "web:1", "ports": [{"port": 80}]}
    return kinds.APP_SERVICE.new(namespace, name, spec=usual | spec)


@pytest.mark.parametrize(("path", "name", "spec"), CASES, ids=[each[0] or "good" for each in CASES])
def test_the_server_and_render_agree(api, path, name, spec):
    service = new_service("default", name, spec)
    dry_run = kinds.APP_SERVICE.path("default") + "?dryRun=All&fieldValidation=Strict"

    refused = refusal(api.request, "POST", dry_run, service)
    rendered = coracle("render", "-f", "-", stdin=json.dumps(service))

    if path:
        assert refused
        assert rendered.returncode == 1
        assert f"'{path}'" in rendered.stderr
    else:
        assert (refused, rendered.returncode, rendered.stderr) == ("", 0, "")


def ipv6_spellings():
    """Every arrangement of zero groups, in full and with "::" in each place where it can stand."""
    for groups in itertools.product(["0", "a0"], repeat=8):
        yield ":".join(groups)
        for start, end in itertools.combinations(range(9), 2):
            if set(groups[start:end]) == {"0"}:
                yield f"{':'.join(groups[:start])}::{':'.join(groups[end:])}"


def test_the_server_takes_only_the_canonical_spelling_of_an_ipv6_address(api):
    spellings, refused = list(ipv6_spellings()), set()
    dry_run = kinds.APP_SERVICE.path("default") + "?dryRun=All"

    for start in range(0, len(spellings), 100):
        batch = spellings[start : start + 100]
        spec = THIRD_PARTY | {"endpoints": [{"ip": each} for each in batch]}
        why = refusal(api.request, "POST", dry_run, new_service("default", "web", spec))
        refused |= {batch[int(index)] for index in re.findall(r"endpoints\[(\d+)\]", why)}

    assert set(spellings) - refused == {str(ipaddress.IPv6Address(each)) for each in spellings}


def test_type_and_storage_cannot_change_but_for_a_larger_size(api, namespace):
    two = [VOLUME, VOLUME | {"name": "logs"}]
    bare = api.create(new_service(namespace, "bare", {"type": "StatefulSet"}))
    full = api.create(new_service(namespace, "full", {"type": "StatefulSet", "storage": two}))

    assert "spec.type" in refusal(api.patch, bare, {"spec": {"type": "Deployment"}})
    assert "spec.storage" in refusal(api.patch, bare, {"spec": {"storage": two}})
    changes = ({"size": "1G"}, {"size": 1}, {"mountPath": "/b"}, {"storageClassName": ""})
    for storage in (None, two[:1], two[::-1], *([VOLUME | each, two[1]] for each in changes)):
        assert "spec.storage" in refusal(api.patch, full, {"spec": {"storage": storage}})
    assert refusal(api.patch, full, {"spec": {"replicas": 2}}) == ""
    for size in ("1024Mi", 2**31, "3G"):
        assert (
            refusal(api.patch, full, {"spec": {"storage": [two[0], two[1] | {"size": size}]}}) == ""
        )


def test_kubectl_explains_every_field(kubectl):
    (version,) = yaml.safe_load((CRDS / "appservices.yaml").read_text())["spec"]["versions"]

    assert list(undescribed(version["schema"]["openAPIV3Schema"], "")) == []
    explain = ("explain", "asvc.spec.ports.targetPort")
    assert "The default is port" in eventually(lambda: kubectl.run(*explain).stdout)
