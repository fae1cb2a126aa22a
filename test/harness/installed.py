"""Any operator, installed from what its `manifests` command prints."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from harness import kinds, rbac
from harness.cluster import Cluster
from harness.daemon import Daemon, output_of
from harness.kinds import Object
from harness.monitor import MONITOR_FLAGS


@dataclass
class Installed:
    binary: Path
    deployment: Object
    user: str
    kubeconfig: Path  # with the token of the Deployment's ServiceAccount

    def start(self, log_path: Path) -> Daemon:
        """Runs it here with the Deployment's arguments, but with its ports on loopback."""
        (container,) = self.deployment["spec"]["template"]["spec"]["containers"]
        command, *flags = container["args"]
        assert command == Daemon.COMMAND
        return Daemon(self.kubeconfig, log_path, *flags, *MONITOR_FLAGS, binary=self.binary)


@contextmanager
def installed(cluster: Cluster, binary: Path, *flags: str | Path) -> Iterator[Installed]:
    """Applies the output in one go. Afterwards it removes all but the CRDs and the Namespace."""
    text = output_of("manifests", "--image=example.com/operator:1", *flags, binary=binary)
    applied = cluster.kubectl.run("apply", "--warnings-as-errors", "-f-", stdin=text)
    assert applied.returncode == 0, applied.stderr

    objects = list(yaml.safe_load_all(text))
    deployment = objects[-1]
    namespace = deployment["metadata"]["namespace"]
    name = deployment["spec"]["template"]["spec"]["serviceAccountName"]
    user = f"system:serviceaccount:{namespace}:{name}"
    rbac.wait_for_effect(cluster, user, objects)
    token = cluster.api.create_token(namespace, name)
    try:
        yield Installed(binary, deployment, user, cluster.write_kubeconfig(token))
    finally:
        for each in objects:
            if each["kind"] not in (kinds.CRD.name, kinds.NAMESPACE.name):
                cluster.api.delete(each)
