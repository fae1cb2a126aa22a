"""Measures the webhook's latency and the peak memory, with 5,000 claims and 10,000 pods."""

import copy
import json
import random
import signal
import statistics
import sys
import time
from contextlib import closing
from itertools import cycle, islice
from typing import NamedTuple

from footprint import Figure
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.kinds import Object
from harness.paths import CORACLE_RELEASE
from harness.wait import eventually, settled
from harness.webhook import WEBHOOK_FLAGS, Webhook, certificate_flags, new_review, post
from tenancy import CLAIMS, TIMEOUT_S, Tenancy, mounting, populate

REVIEWS = 10000
P99_MS = 2
PEAK_MIB = 48


class Case(NamedTuple):
    body: bytes
    is_allowed: bool
    reason: str


def edited(obj: Object, **metadata: object) -> Object:
    twin = copy.deepcopy(obj)
    twin["metadata"] |= metadata
    return twin


def scaling(deployment: Object) -> Object:
    def scale(replicas: int) -> Object:
        metadata = {key: deployment["metadata"][key] for key in ("name", "namespace", "uid")}
        fields = {"metadata": metadata, "spec": {"replicas": replicas}}
        return {"apiVersion": "autoscaling/v1", "kind": "Scale", **fields}

    replicas = deployment["spec"]["replicas"]
    review = new_review(deployment, deployment)
    review["request"] |= {
        "kind": {"group": "autoscaling", "version": "v1", "kind": "Scale"},
        "subResource": "scale",
        "object": scale(replicas + 1),
        "oldObject": scale(replicas),
    }
    return review


def cases_of(tenancy: Tenancy) -> list[Case]:
    """Four reviews of objects as the server stored them, each of which ends in a finding."""
    intruder = edited(tenancy.deployment, name="intruder")
    intruder["spec"]["template"]["spec"]["volumes"] = mounting(tenancy.member_claim)
    upgraded = edited(tenancy.deployment)
    upgraded["spec"]["template"]["spec"]["containers"][0]["image"] = "example.com/app:2"
    visitor = edited(tenancy.pod, name="visitor", ownerReferences=[], labels={})
    visitor["spec"]["nodeName"] = "another-node"
    expected = [
        (new_review(intruder), False, "ClaimTaken"),
        (new_review(upgraded, tenancy.deployment), True, "MayNotShareNode"),
        (new_review(visitor), True, "SharedWithOther"),
        (scaling(tenancy.deployment), True, "MayNotShareNode"),
    ]
    return [Case(json.dumps(review).encode(), allowed, why) for review, allowed, why in expected]


def time_reviews(webhook: Webhook, cases: list[Case], count: int) -> list[float]:
    """In ms, as a client on one connection sees them."""
    times: list[float] = []
    with closing(webhook.connect()) as connection:
        connection.connect()
        for case in islice(cycle(cases), count):
            started = time.perf_counter()
            reply = post(connection, case.body)
            times.append((time.perf_counter() - started) * 1000)
            assert json.loads(reply.text)["response"]["allowed"] == case.is_allowed, reply
            assert case.reason in reply.text, reply
    return times


def latency(when: str, times: list[float], limit: float | None) -> list[Figure]:
    return [
        Figure(f"Review {when}, median", statistics.median(times), "ms"),
        Figure(f"Review {when}, p99", statistics.quantiles(times, n=100)[-1], "ms", limit),
    ]


def start(cluster: Cluster, controllers: str) -> Webhook:
    pair = cluster.authority.issue("/CN=webhook", "IP:127.0.0.1")
    flags = [f"--controllers={controllers}", "--leader-elect", *certificate_flags(pair)]
    log = pair.certificate.with_suffix(".log")
    daemon = Daemon(cluster.daemon_kubeconfig, log, *flags, *WEBHOOK_FLAGS, binary=CORACLE_RELEASE)
    return Webhook(daemon, cluster.authority.certificate)


def peak(name: str, daemon: Daemon) -> Figure:
    return Figure(f"Peak RSS, {name}", settled(lambda: daemon.memory_mib("VmHWM")), "MiB", PEAK_MIB)


def measure(cluster: Cluster, cases: list[Case]) -> list[Figure]:
    def created() -> int:
        writes = cluster.audit.writes()
        return sum(each.resource == "persistentvolumeclaimruntimes" for each in writes)

    alone = start(cluster, "volumes")
    alone.daemon.wait_until_started("volumes")
    busy = time_reviews(alone, cases, REVIEWS // 5)
    assert created() < CLAIMS, "the reconciler ended before the reviews did"
    eventually(lambda: created() >= CLAIMS, "a runtime object for each claim", TIMEOUT_S)

    figures = latency("while reconciling", busy, None)
    figures += latency("at rest", time_reviews(alone, cases, REVIEWS), P99_MS)
    figures.append(peak("volumes alone", alone.daemon))

    # Memory is at its highest in a standby that takes over: it lists all again, beside its caches.
    successor = start(cluster, "*").wait_until_judging("default")
    alone.daemon.stop(signal.SIGINT)
    successor.daemon.wait_until_started("volumes").wait_until_started("appservice")
    time_reviews(successor, cases, REVIEWS)
    figures.append(peak("all controllers", successor.daemon))
    successor.daemon.stop(signal.SIGINT)
    return [*figures, Figure("Writes per claim", created() / CLAIMS, "", 1)]


def main() -> int:
    with Cluster() as cluster:
        cluster.install_crds()
        cases = [case for tenancy in populate(cluster) for case in cases_of(tenancy)]
        random.Random(0).shuffle(cases)
        size = Figure("Size of a review, mean", statistics.mean(len(c.body) for c in cases), "B")
        figures = [size, *measure(cluster, cases)]
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
