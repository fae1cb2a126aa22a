"""The network between the control plane and a real node. Nothing in it leads anywhere else."""

import ipaddress
import subprocess

from harness.cluster import SERVICE_RANGE

TAP = "node0"
HOST_ADDRESS = "10.99.0.1"
NODE_ADDRESS = "10.99.0.2"
POD_RANGE = "10.244.0.0/24"

# That of the Service `kubernetes`, through which pods call the API server.
API_SERVICE_ADDRESS = str(ipaddress.ip_network(SERVICE_RANGE)[1])


def _ip(*args: str) -> str:
    return subprocess.run(["ip", *args], check=True, stdout=subprocess.PIPE, text=True).stdout


def set_up_network() -> None:
    """Fills this process's network namespace, which must be new. All of it goes with that."""
    if _ip("route", "show", "table", "all"):
        raise RuntimeError("a real node needs a new network namespace: run `hack/test node`")
    _ip("link", "set", "lo", "up")
    _ip("tuntap", "add", TAP, "mode", "tap")
    _ip("address", "add", f"{HOST_ADDRESS}/24", "dev", TAP)
    _ip("link", "set", TAP, "up")
    _ip("route", "add", POD_RANGE, "via", NODE_ADDRESS)
    # The API server calls a webhook at its cluster IP, which kube-proxy turns into a pod's.
    _ip("route", "add", SERVICE_RANGE, "via", NODE_ADDRESS)
