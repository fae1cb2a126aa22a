"""The cluster `east` of the guides, whose agent a reader installs, changes and removes."""

import json
import secrets
from contextlib import ExitStack
from pathlib import Path

import yaml

from harness import kinds, rbac
from harness.agent import Agent
from harness.cluster import Cluster
from harness.fleet import AGENT_USER
from harness.hybrid import MANIFEST_WORK
from harness.join import start_as_pod
from harness.wait import eventually

# A mask for `Reader`. `join` warns of a hub on loopback, which is where the tests have theirs.
LOOPBACK_WARNING = {r"warning: the hub's address is .*\n": ""}


def start_installed_agent(cleanup: ExitStack, east: Cluster, folder: Path) -> Agent:
    """Does for the agent's Deployment what a kubelet would, but with a process."""
    wanted = ("deployments,secrets,clusterroles,roles", "--all-namespaces", "--output=json")
    found = east.kubectl("get", *wanted, "--selector=app.kubernetes.io/instance=coracle-agent")
    objects = json.loads(found)["items"]
    rbac.wait_for_effect(east, AGENT_USER, objects)
    log_path = folder / f"agent-{secrets.token_hex(3)}.log"
    agent = start_as_pod(east, yaml.safe_dump_all(objects), "east", log_path)
    cleanup.enter_context(agent)
    return agent


def assert_delivers(hub: Cluster, east: Cluster, namespace: str) -> None:
    """A new work arrives in that namespace of the cluster, and goes again."""
    name = f"probe-{secrets.token_hex(3)}"
    payload = kinds.CONFIG_MAP.new(namespace, name)
    work = hub.api.create(MANIFEST_WORK.new_wrapper("east", name, payload))
    eventually(lambda: east.api.find(kinds.CONFIG_MAP, namespace, name), "the work to arrive")
    hub.api.delete(work)
    eventually(lambda: not hub.api.find(kinds.MANIFEST_WORK, "east", name), "the work to go")


def pods_in(cluster: Cluster, namespace: str) -> set[str]:
    """The UIDs of the pods that are not being deleted."""
    pods = cluster.api.list(kinds.POD, namespace)
    return {each["metadata"]["uid"] for each in pods if "deletionTimestamp" not in each["metadata"]}
