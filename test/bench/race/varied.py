"""Pods that differ as those of many teams do, written out as the pages of a list.

Each service draws its own size, owner, labels, containers and resources, and each pod its own node,
times and state. The pods lack only managedFields and settings, which no cache of ours keeps.
"""

import gzip
import json
import random
import re
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from harness.kinds import Object

PAGE_SIZE = 500
FIRST_VERSION = 100_000_000
NODES = 20_000
YEAR_START, YEAR_S = 1_767_225_600, 365 * 86_400

# Each table gives the choices and their weights.
SERVICES_PER_NAMESPACE = {1: 3, 5: 3, 20: 3, 200: 1}
PODS_PER_SERVICE = {1: 30, 2: 20, 3: 20, 5: 12, 10: 10, 30: 6, 100: 2}
CONTAINERS = {1: 5, 2: 3, 3: 1, 5: 1}
INIT_CONTAINERS = {0: 7, 1: 2, 2: 1}
CONFIG_MAPS = {0: 6, 1: 3, 3: 1}
POD_DELAYS_S = {300: 4, 30 * 86_400: 1}  # the most after its service's last rollout
OWNERS = {"ReplicaSet": 14, "StatefulSet": 3, "DaemonSet": 1, "Job": 2}
STATES = {"ready": 85, "restarted": 5, "crashing": 3, "unschedulable": 3, "done": 3, "evicted": 1}

PHASES = {"unschedulable": "Pending", "done": "Succeeded", "evicted": "Failed"}
LABELS = (
    *(f"app.kubernetes.io/{key}" for key in ("name", "instance", "component", "part-of")),
    *("helm.sh/chart", "team", "tier", "environment", "cost-center", "release"),
)
TENANT_GAUGES = {
    ("requests", "cpu"): ("coracle_tenant_cpu_request_cores", 1000),
    ("limits", "cpu"): ("coracle_tenant_cpu_limit_cores", 1000),
    ("requests", "memory"): ("coracle_tenant_memory_request_bytes", 2**-20),
    ("limits", "memory"): ("coracle_tenant_memory_limit_bytes", 2**-20),
}

Series = tuple[str, str, str]  # the metric, the namespace, and the id of a service or tenant


class Dice(random.Random):
    def weighted(self, table: dict[int, int]) -> int:
        return self.choices(list(table), list(table.values()))[0]

    def named(self, table: dict[str, int]) -> str:
        return self.choices(list(table), list(table.values()))[0]

    def word(self, least: int = 4, most: int = 12) -> str:
        return "".join(self.choices("abcdefghijklmnopqrstuvwxyz", k=self.randint(least, most)))

    def hex(self, digits: int) -> str:
        return self.randbytes(digits // 2).hex()

    def uid(self) -> str:
        return str(uuid.UUID(bytes=self.randbytes(16)))

    def after(self, moment: int, most_s: int) -> int:
        return moment + self.randrange(most_s)


@lru_cache
def timestamp(moment: int, layout: str = "%Y-%m-%dT%H:%M:%SZ") -> str:
    return time.strftime(layout, time.gmtime(moment))


def new_container(dice: Dice) -> Object:
    millicores, mib = dice.randint(1, 400) * 5, dice.randint(1, 256) * 16
    resources = {
        bound: {"cpu": f"{millicores * factor}m", "memory": f"{mib * factor}Mi"}
        for bound, factor in (("limits", dice.randint(1, 4)), ("requests", 1))
        if dice.random() < 0.85
    }
    image = f"example.com/{dice.word()}:{dice.hex(8)}"
    return {"name": dice.word(), "image": image, "resources": resources}


def held(spec: Object, bound: str, resource: str) -> int:
    """In millicores or MiB. Init containers run one at a time, before the others."""

    def amounts(containers: list[Object]) -> list[int]:
        texts = [each["resources"].get(bound, {}).get(resource, "0") for each in containers]
        return [int(text.rstrip("mMi")) for text in texts]

    return max([sum(amounts(spec["containers"])), *amounts(spec.get("initContainers", []))])


def condition(type_: str, since: int) -> Object:
    return {"type": type_, "status": "True", "lastTransitionTime": timestamp(since)}


class Service:
    def __init__(self, dice: Dice, namespace: str, tenant: Object, name: str) -> None:
        self._dice = dice
        self._namespace = namespace
        self._kind = dice.named(OWNERS)
        self._rolled_out = dice.after(YEAR_START, YEAR_S)
        self.id = dice.hex(32)
        self._labels = tenant | {
            "creator": "Rainbond",
            "service_id": self.id,
            "service_alias": f"gr{self.id[-6:]}",
            "version": timestamp(self._rolled_out, "%Y%m%d%H%M%S"),
        }
        self._labels |= {key: dice.word() for key in dice.sample(LABELS, dice.randint(0, 6))}
        if self._kind == "ReplicaSet":
            self._labels["pod-template-hash"] = dice.hex(10)
            name += f"-{self._labels['pod-template-hash']}"
        self._owner = {
            "apiVersion": "batch/v1" if self._kind == "Job" else "apps/v1",
            "kind": self._kind,
            "name": name,
            "uid": dice.uid(),
            "controller": True,
            "blockOwnerDeletion": True,
        }
        counts = {"initContainers": INIT_CONTAINERS, "containers": CONTAINERS}
        self.spec: Object = {
            key: [new_container(dice) for _ in range(count)]
            for key, table in counts.items()
            if (count := dice.weighted(table))
        }
        if maps := [dice.word() for _ in range(dice.weighted(CONFIG_MAPS))]:
            self.spec["volumes"] = [{"name": each, "configMap": {"name": each}} for each in maps]

    def pod_names(self, count: int) -> list[str]:
        numbers = range(count)
        if self._kind != "StatefulSet":
            return sorted(f"{self._owner['name']}-{self._dice.word(3, 3)}{n:02}" for n in numbers)
        return sorted(f"{self._owner['name']}-{n}" for n in numbers)

    def new_pod(self, name: str, state: str, version: int) -> Object:
        own = {"statefulset.kubernetes.io/pod-name": name} if self._kind == "StatefulSet" else {}
        created = self._dice.after(self._rolled_out, self._dice.weighted(POD_DELAYS_S))
        metadata = {
            "name": name,
            "namespace": self._namespace,
            "uid": self._dice.uid(),
            "resourceVersion": str(version),
            "creationTimestamp": timestamp(created),
            "labels": dict(sorted((self._labels | own).items())),
            "ownerReferences": [self._owner],
        }
        number = self._dice.randrange(NODES)
        node = {"nodeName": f"ip-10-{number % 7}-{number // 250}-{number % 250}.compute.internal"}
        spec = self.spec if state == "unschedulable" else self.spec | node
        return {"metadata": metadata, "spec": spec, "status": self._status(state, created)}

    def _status(self, state: str, created: int) -> Object:
        status: Object = {"phase": PHASES.get(state, "Running")}
        if state == "evicted":
            return status | {"reason": "Evicted"}
        if state == "unschedulable":
            message = f"0/{NODES} nodes are available: {NODES} Insufficient cpu."
            refusal = {"status": "False", "reason": "Unschedulable", "message": message}
            return status | {"conditions": [condition("PodScheduled", created) | refusal]}

        started = self._dice.after(created, 20)
        ready = self._dice.after(started, 60 if state == "ready" else 86_400)
        reason = {"crashing": "ContainersNotReady", "done": "PodCompleted"}.get(state)
        unready = {"status": "False", "reason": reason} if reason else {}
        status["conditions"] = [
            condition("PodReadyToStartContainers", started),
            condition("Initialized", started if "initContainers" in self.spec else created),
            condition("Ready", ready) | unready,
            condition("ContainersReady", ready) | unready,
            condition("PodScheduled", created),
        ]
        if inits := self.spec.get("initContainers"):
            status["initContainerStatuses"] = [self._run(c, "done", created) for c in inits]
        status["containerStatuses"] = [self._run(c, state, ready) for c in self.spec["containers"]]
        return status

    def _run(self, container: Object, state: str, moment: int) -> Object:
        def ended(code: int, reason: str) -> Object:
            end = self._dice.after(moment, 20)
            times = {"startedAt": timestamp(moment), "finishedAt": timestamp(end)}
            return {"terminated": {"exitCode": code, "reason": reason} | times}

        now: Object = {"running": {"startedAt": timestamp(moment)}}
        if state == "crashing":
            message = f"back-off 5m0s restarting failed container={container['name']}"
            now = {"waiting": {"reason": "CrashLoopBackOff", "message": message}}
        elif state == "done":
            now = ended(0, "Completed")
        has_crashed = state in ("restarted", "crashing")
        return {
            "name": container["name"],
            "state": now,
            "lastState": ended(self._dice.randint(1, 255), "Error") if has_crashed else {},
            "ready": "running" in now,
            "restartCount": self._dice.randint(1, 500) if has_crashed else 0,
            "image": container["image"],
        }


class Population:
    """The same `count` pods each time. Once they are written, it knows their totals."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._dice = Dice(1)
        self._made = 0
        self._totals: Counter[Series] = Counter()

    def write_pages(self, folder: Path) -> None:
        """As peers/go/replay/pages.go serves them."""

        def write(name: str, items: list[Object], token: str = "") -> None:
            metadata = {"resourceVersion": str(FIRST_VERSION + self._count), "continue": token}
            page = {"kind": "PodList", "metadata": metadata, "items": items}
            text = json.dumps(page, separators=(",", ":"))
            (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode(), 1))

        pods = self._pods()
        for first in range(0, self._count, PAGE_SIZE):
            end = min(first + PAGE_SIZE, self._count)
            items = list(islice(pods, end - first))
            assert len(items) == end - first, "there are too few namespaces"
            write(str(first), items, str(end) if end < self._count else "")
        write("newest", items[-1:])

    def check_totals(self, page: str) -> None:
        """`page` is Coracle's metrics."""
        units = dict(TENANT_GAUGES.values())
        want = {key: total / units.get(key[0], 1) for key, total in self._totals.items()}
        metrics = "|".join({metric for metric, _, _ in want})
        line = rf'^({metrics}){{namespace="(.*)",\w+="(.*)"}} (\S+)$'
        have = {each.groups()[:3]: float(each[4]) for each in re.finditer(line, page, re.MULTILINE)}
        wrong = have.items() ^ want.items()
        assert not wrong, f"{len(wrong)} series differ, such as {sorted(wrong)[:4]}"

    def _pods(self) -> Iterator[Object]:
        """By namespace and name, as the API server lists them."""
        dice = self._dice
        more_than_enough = range(self._count // 100 + 50)
        for namespace in sorted({dice.word(8, 24) for _ in more_than_enough}):
            tenant = {"tenant_id": dice.hex(32), "tenant_name": dice.word()}
            count = dice.weighted(SERVICES_PER_NAMESPACE)
            for name in sorted({dice.word(8, 24) for _ in range(count)}):
                service = Service(dice, namespace, tenant, name)
                yield from self._pods_of(service, namespace, tenant["tenant_id"])

    def _pods_of(self, service: Service, namespace: str, tenant_id: str) -> Iterator[Object]:
        amounts = {name: held(service.spec, *what) for what, (name, _) in TENANT_GAUGES.items()}
        for name in service.pod_names(self._dice.weighted(PODS_PER_SERVICE)):
            state = self._dice.named(STATES)
            is_live, is_ready = state not in ("done", "evicted"), state in ("ready", "restarted")
            self._totals["coracle_appservice_replicas", namespace, service.id] += is_live
            self._totals["coracle_appservice_ready_replicas", namespace, service.id] += is_ready
            for metric, amount in amounts.items():
                self._totals[metric, namespace, tenant_id] += amount * (state not in PHASES)
            self._made += 1
            yield service.new_pod(name, state, FIRST_VERSION + self._made)
