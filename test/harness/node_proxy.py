"""Kubelets' statistics, from a relay: the API server's own node proxy refuses to dial loopback."""

import json
import re
import ssl

from harness.cluster import Cluster
from harness.kinds import Object
from harness.wire import Wire

_REQUEST = re.compile(rb"GET /api/v1/nodes/([^/ ]+)/proxy/stats/summary HTTP/1.1\r\n")


def summary(namespace: str, *pods: dict[str, int]) -> Object:
    """A kubelet's summary. Each pod is the bytes used of each of its claims."""
    sizes: Object = {
        "time": "2025-01-02T03:04:05Z",
        "capacityBytes": 1 << 40,
        "inodes": (1 << 64) - 1,
    }

    def pod(number: int, used: dict[str, int]) -> Object:
        claims = [
            {**sizes, "usedBytes": size, "pvcRef": {"name": name, "namespace": namespace}}
            for name, size in used.items()
        ]
        return {
            "podRef": {"name": f"pod-{number}", "namespace": namespace},
            "containers": [{"name": "main", "rootfs": {**sizes, "usedBytes": 4096}}],
            "volume": [{**sizes, "usedBytes": 12288, "name": "token"}, *claims],
        }

    node = {"systemContainers": [{"name": "kubelet"}], "fs": {**sizes, "usedBytes": 1 << 39}}
    return {"node": node, "pods": [pod(*each) for each in enumerate(pods)]}


class NodeProxy(Wire):
    """Answers for the nodes in `summaries`, or stays silent for None, and relays all else.

    It speaks HTTP/1.1, and notes in `asked` the node of every request for a summary.
    """

    def __init__(self, cluster: Cluster) -> None:
        super().__init__(cluster.port, tls=cluster.serving)
        self.summaries: dict[str, Object | None] = {}
        self.asked: list[str] = []
        self._target_tls = ssl.create_default_context(cafile=cluster.authority.certificate)

    def _answer(self, data: bytes) -> bytes | None:
        request = _REQUEST.match(data)
        if not request:
            return None
        node = request[1].decode()
        self.asked.append(node)
        if node not in self.summaries:
            return None
        if self.summaries[node] is None:
            return b""
        body = json.dumps(self.summaries[node], indent=1).encode()
        return b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
