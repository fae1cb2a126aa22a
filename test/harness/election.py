"""Copies of Coracle that contend for one Lease, each as a user of its own."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from harness.api import Api
from harness.kinds import Kind, Object
from harness.process import Process

LEASE = Kind("coordination.k8s.io/v1", "Lease", "leases")
LEASE_NAME = "contested"


def election_flags(namespace: str) -> list[str]:
    """For a candidate that looks after `namespace`, where its Lease is too."""
    return [
        "--leader-elect",
        f"--leader-election-namespace={namespace}",
        f"--leader-election-id={LEASE_NAME}",
        f"--namespace={namespace}",
        "--controllers=yurtappset",
    ]


def lease_spec(api: Api, namespace: str) -> Object:
    return dict((api.find(LEASE, namespace, LEASE_NAME) or {}).get("spec", {}))


@contextmanager
def frozen(process: Process) -> Iterator[None]:
    os.kill(process.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process.pid, signal.SIGCONT)
