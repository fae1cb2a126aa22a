"""Strategic and JSON patches give what `kubectl patch` gives, and are refused where it refuses."""

import json
import random
import re
from dataclasses import dataclass

import pytest

from harness.filters import Panicked, Refused, coracle_patch, kubectl_patch

BATCHES = 5
CASES_PER_BATCH = 100

# Below, a dict is a mapping, a tuple holds the values to choose from, and a list holds the shape
# of the elements of a list that patches replace.
WORD = ("a", "b", "c", "d", "e")
NUMBER = (53, 80, 443, 8080)


@dataclass
class Keyed:
    """A list that merges by `key`."""

    key: str
    element: dict


@dataclass
class Set:
    """A list of scalars that merges."""


def named(**fields):
    return Keyed("name", {"name": WORD, **fields})


LABELS = {"app": WORD, "tier": WORD, "example.com/zone": WORD}
SELECTOR = tuple({"matchLabels": {key: "a"}} for key in WORD)
METADATA = {
    "labels": LABELS,
    "finalizers": Set(),
    "ownerReferences": Keyed("uid", {"uid": WORD, "name": WORD}),
}
STATUS = {"conditions": Keyed("type", {"type": WORD, "reason": WORD})}
CONTAINERS = named(
    image=WORD,
    args=[WORD],
    env=named(value=WORD),
    envFrom=[{"prefix": WORD}],
    ports=Keyed("containerPort", {"containerPort": NUMBER, "protocol": ("TCP", "UDP")}),
    resources={"limits": {"cpu": NUMBER, "memory": NUMBER}, "claims": [{"name": WORD}]},
    volumeDevices=Keyed("devicePath", {"devicePath": WORD, "name": WORD}),
    volumeMounts=Keyed("mountPath", {"mountPath": WORD, "name": WORD}),
)
POD = {
    "metadata": METADATA,
    "spec": {
        "containers": CONTAINERS,
        "initContainers": CONTAINERS,
        "ephemeralContainers": CONTAINERS,
        "hostAliases": Keyed("ip", {"ip": WORD, "hostnames": [WORD]}),
        "imagePullSecrets": named(),
        "nodeSelector": LABELS,
        "resourceClaims": named(resourceClaimName=WORD),
        "schedulingGates": named(),
        "tolerations": [{"key": WORD, "value": WORD}],
        "topologySpreadConstraints": Keyed("topologyKey", {"topologyKey": WORD, "maxSkew": NUMBER}),
        "volumes": named(
            emptyDir={"medium": WORD},
            hostPath={"path": WORD},
            ephemeral={"volumeClaimTemplate": {"metadata": METADATA}},
        ),
    },
}
POD_STATUS = STATUS | {
    "hostIPs": Keyed("ip", {"ip": WORD}),
    "podIPs": Keyed("ip", {"ip": WORD}),
    "resourceClaimStatuses": named(resourceClaimName=WORD),
}


def workload(**spec):
    return {"spec": {"template": POD, **spec}, "status": STATUS}


KINDS = [
    ("apps/v1", "Deployment", workload(replicas=NUMBER, strategy={"type": WORD})),
    ("apps/v1", "StatefulSet", workload(volumeClaimTemplates=[{"metadata": {"name": WORD}}])),
] * 4 + [
    ("apps/v1", "DaemonSet", workload()),
    ("apps/v1", "ReplicaSet", workload()),
    ("batch/v1", "Job", workload()),
    ("batch/v1", "CronJob", {"spec": {"jobTemplate": {"spec": {"template": POD}}}}),
    ("policy/v1", "PodDisruptionBudget", {"spec": {"selector": SELECTOR}}),
    ("v1", "ConfigMap", {"data": LABELS}),
    ("v1", "Node", {"spec": {"podCIDRs": Set()}, "status": STATUS}),
    ("v1", "Pod", POD | {"status": POD_STATUS}),
    ("v1", "PodTemplate", {"template": POD}),
    ("v1", "ReplicationController", workload()),
    ("v1", "Service", {"spec": {"ports": Keyed("port", {"port": NUMBER, "name": WORD})}}),
    ("v1", "ServiceAccount", {"secrets": named(), "imagePullSecrets": [{"name": WORD}]}),
]


class Generator(random.Random):
    """Makes a target and a patch for it. Some patches get one mistake."""

    mistakes_left = 0

    def chance(self, probability):
        return self.random() < probability

    def errs(self):
        errs = self.mistakes_left > 0 and self.chance(0.1)
        self.mistakes_left -= errs
        return errs

    def some(self, values):
        return self.sample(values, self.randint(1, min(4, len(values))))

    def value(self, shape):
        match shape:
            case tuple():
                return self.choice(shape)
            case list():
                return [self.value(shape[0]) for _ in range(self.randint(0, 2))]
            case Set():
                return self.some(WORD)
            case Keyed(key, element):
                names = self.some(element[key])
                names += self.some(names)[:1] * self.chance(0.15)
                return [self.value(element) | {key: name} for name in names]
        return {key: self.value(part) for key, part in shape.items() if self.chance(0.85)}

    def patch(self, shape, have):
        if have is None or self.chance(0.03):
            return self.value(shape)
        match shape:
            case dict():
                return self.mapping_patch(shape, have)
            case Keyed():
                return self.list_patch(shape, have)
        return self.value(shape)

    def mapping_patch(self, shape, have):
        if self.errs():
            return self.choice([{"$patch": "merge"}, {"$retainKeys": "a"}])
        if self.chance(0.04):
            return self.value(shape) | {"$patch": self.choice(["replace", "delete"])}

        patch = {}
        for key, part in shape.items():
            if self.chance(0.04):
                patch[key] = None
            elif self.chance(0.8 if len(shape) < 4 else 0.4):
                patch[key] = self.patch(part, have.get(key))
            if isinstance(part, Keyed | Set) and patch.get(key, []) is not None:
                patch |= self.list_directives(key, part, patch.get(key))
        if self.chance(0.06):
            kept = [key for key in shape if key in patch or self.chance(0.5)]
            patch["$retainKeys"] = kept[self.errs() :]
        return patch

    def list_patch(self, shape, have):
        key, patch = shape.key, []
        if self.chance(0.05):
            return []
        if self.chance(0.06):
            return [*self.value(shape), {"$patch": "replace"}]
        if self.errs():
            return [self.choice([{}, "a", {"$patch": "delete"}, {key: "a", "$patch": "drop"}])]
        for name in self.some(shape.element[key]):
            old = next((item for item in have if item[key] == name), None)
            item = {"$patch": "delete"} if self.chance(0.2) else self.patch(shape.element, old)
            if isinstance(item.get("$retainKeys"), list):
                item["$retainKeys"].append(key)
            patch.append(item | {key: name})
        return patch

    def list_directives(self, key, shape, patch):
        if isinstance(shape, Set) and patch is None and self.chance(0.3):
            return {f"$deleteFromPrimitiveList/{key}": self.some(WORD)}
        if patch == [] or not self.chance(0.25):
            return {}
        if isinstance(shape, Set):
            return {f"$setElementOrder/{key}": self.order(patch or [], WORD)}
        if any(not isinstance(item, dict) or shape.key not in item for item in patch or []):
            return {}
        names = [item[shape.key] for item in patch or [] if "$patch" not in item]
        order = self.order(names, shape.element[shape.key])
        return {f"$setElementOrder/{key}": [{shape.key: name} for name in order]}

    def order(self, names, choices):
        order = list(names)
        for extra in self.some(choices):
            if extra not in order:
                order.insert(self.randint(0, len(order)), extra)
        return order[::-1] if self.errs() else order

    def case(self):
        api_version, kind, shape = self.choice(KINDS)
        shape = shape | {"metadata": METADATA}
        identity = {"apiVersion": api_version, "kind": kind}
        target = self.value(shape) | identity
        self.mistakes_left = self.chance(0.3)
        patch = {key: self.patch(part, target.get(key)) for key, part in shape.items()}
        return {"target": target, "patch": patch}


def cleaned(value):
    """kubectl leaves nulls and directives in what it copies from a patch, and Coracle does not."""
    if isinstance(value, list):
        return [cleaned(item) for item in value if not directive(item)]
    if isinstance(value, dict):
        return {
            key: cleaned(member)
            for key, member in value.items()
            if member is not None and key[0] != "$" and directive(member) != "delete"
        }
    return value


def directive(value):
    return isinstance(value, dict) and value.get("$patch")


def kubectl_result(case):
    try:
        [result] = kubectl_patch(json.dumps(case["target"]).encode(), case["patch"], "strategic")
    except Refused:
        return None
    return cleaned(result)


@pytest.mark.parametrize(
    "batch", [0, *(pytest.param(each, marks=pytest.mark.slow) for each in range(1, BATCHES))]
)
def test_random_patches_agree_with_kubectl(batch):
    seeds = range(batch * CASES_PER_BATCH, (batch + 1) * CASES_PER_BATCH)
    cases = [Generator(seed).case() for seed in seeds]

    outcomes = coracle_patch(cases)

    for seed, case, outcome in zip(seeds, cases, outcomes, strict=True):
        assert outcome.get("result") == kubectl_result(case), (seed, case, outcome.get("error"))
    refusals = sum("error" in outcome for outcome in outcomes)
    assert 0 < refusals < len(cases) / 3


JSON_CASES = 520
ENVELOPE = {"apiVersion": "example.com/v1", "kind": "Cases"}
KEYS = ("a", "b", "", "-", "0", "-1", "a/b", "/", "~", "~0", "~1", "~01", "a.b", "é", '"')
SCALARS = (None, None, True, 0, -7, 1.5, "", "a", "~1")
NO_INDEXES = ("-", "", "a", "1.0", "1e0", " 0", "0 ", "0x0", "--1", "9" * 20)


class JsonGenerator(random.Random):
    """Makes a document under the key `root`, and a JSON patch that stays under it.

    Paths are chosen from the document as it first is, so an operation may also fail, or land
    elsewhere, because of an earlier one. Only kubectl and the library know the outcome.
    """

    def value(self, depth):
        return self.collection(depth) if depth and self.random() < 0.6 else self.choice(SCALARS)

    def collection(self, depth):
        items = [self.value(depth - 1) for _ in range(self.randint(0, 5))]
        return self.choice([items, {self.choice(KEYS): item for item in items}])

    def index(self, items, op):
        places = len(items) + (op == "add")
        if not places or self.random() < 0.06:
            return self.choice([str(places), str(-places - 1), self.choice(NO_INDEXES)])
        index = self.randrange(places)
        odd = self.choice([f"0{index}", f"+{index}"])
        return self.choice([str(index), str(index - places), odd, *["-"] * (op == "add")])

    def key(self, members, op):
        is_new = not members or self.random() < (0.05 if op == "remove" else 0.5)
        key = self.choice(KEYS if is_new else list(members))
        # A tilde that starts no escape stands for itself.
        if key == "~" and self.random() < 0.5:
            return key
        return key.replace("~", "~0").replace("/", "~1")

    def path(self, parent, op):
        is_list = isinstance(parent, list)
        children = dict(enumerate(parent)) if is_list else parent
        inner = [key for key, child in children.items() if isinstance(child, list | dict)]
        if inner and self.random() < 0.75:
            key = self.choice(inner)
            step = self.choice([key, key - len(parent)]) if is_list else self.key([key], "remove")
            return f"/{step}{self.path(parent[key], op)}"
        step = self.index(parent, op) if is_list else self.key(parent, op)
        return f"/{step}" + "/a" * (self.random() < 0.02)

    def operation(self, root, document):
        op = self.choice(["add", "remove", "replace"] if document else ["add"])
        operation = {"op": op, "path": f"/{root}{self.path(document, op)}"}
        if self.random() < 0.9:
            operation["value"] = self.value(2)
        return operation

    def case(self, root):
        document = self.collection(3)
        patch = [self.operation(root, document) for _ in range(self.choice([1, 1, 2, 3, 5]))]
        return {"target": {root: document}, "patch": patch}


def kubectl_json_patched(cases):
    """The cases as one object and one patch, since what a run of kubectl costs is its start."""
    target = {root: document for case in cases for root, document in case["target"].items()}
    patch = [operation for case in cases for operation in case["patch"]]
    [result] = kubectl_patch(json.dumps(ENVELOPE | target).encode(), patch, "json")
    return result


def canonical(value):
    return json.dumps(value, sort_keys=True)


def check_kubectl_refuses(case, error):
    """Returns False if kubectl crashed, as it does on a path through a null that was patched in."""
    with pytest.raises((Refused, Panicked)) as failure:
        pytest.fail(f"kubectl applies {case}, giving {kubectl_json_patched([case])}: {error}")
    if failure.type is Panicked:
        assert "is null" in error, case
        return False
    path = error.split("'")[1]
    assert re.search(re.escape(path) + "[\"']?: ", str(failure.value)), (case, error)
    return True


@pytest.mark.slow
def test_random_json_patches_agree_with_kubectl():
    cases = [JsonGenerator(seed).case(f"seed-{seed}") for seed in range(JSON_CASES)]

    applied, refused = [], []
    for case, outcome in zip(cases, coracle_patch(cases), strict=True):
        if "result" in outcome:
            applied.append((case, outcome["result"]))
        # A refusal ends kubectl's run, so each needs its own.
        elif check_kubectl_refuses(case, outcome["error"]):
            refused.append(case)
    assert len(applied) >= 350 and len(refused) >= 150

    # In batches, as an argument may have 128 KiB.
    for start in range(0, len(applied), CASES_PER_BATCH):
        batch = applied[start : start + CASES_PER_BATCH]
        results = kubectl_json_patched([case for case, _ in batch])
        for case, result in batch:
            [root] = case["target"]
            # As text, because Python takes True for 1.
            assert canonical(result) == canonical({root: results[root]}), case


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        ({"op": "add", "path": "spec/a", "value": 1}, "must start with '/'"),
        ({"op": "move", "from": "/spec", "path": "/a"}, "must be 'add', 'remove' or 'replace'"),
    ],
)
def test_json_patches_that_only_kubectl_takes(operation, message):
    case = {"target": {"spec": {}}, "patch": [operation]}

    assert "a" in kubectl_json_patched([case])
    assert message in coracle_patch([case])[0]["error"]
