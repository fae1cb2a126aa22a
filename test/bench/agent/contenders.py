"""An agent with a cluster of its own, and a link of its own to the hub."""

import json
import secrets
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from harness import kinds
from harness.cluster import ADMIN_USER, Cluster
from harness.join import token_in
from harness.paths import CORACLE_RELEASE, ocm_crd
from harness.process import Process
from harness.work_agent import OcmAgent, start_ocm_agent
from links.link import Link
from race.contender import CORACLE, admit

OCM = "OCM"

# Every request that is not the benchmark's or the server's own, whatever its verb and path.
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["ResponseStarted", "ResponseComplete", "Panic"],
    "rules": [{"level": "None", "users": [ADMIN_USER, "system:apiserver"]}, {"level": "Metadata"}],
}


@contextmanager
def running_hub() -> Iterator[Cluster]:
    """It signs tokens with RSA, as most hubs do. The harness's usual key gives shorter ones."""
    with tempfile.NamedTemporaryFile() as key:
        subprocess.run(["openssl", "genrsa", "-out", key.name, "2048"], check=True)
        with Cluster(f"--service-account-key-file={key.name}") as hub:
            OcmAgent.install_hub_crds(hub)
            hub.start_workload_controllers(
                f"--service-account-private-key-file={key.name}",
                f"--root-ca-file={hub.authority.certificate}",
            )
            yield hub


def _join(hub: Cluster, name: str) -> str:
    """Registers the cluster, and returns its token."""
    flags = ["--output=kubeconfig", f"--kubeconfig={hub.kubeconfig}"]
    result = subprocess.run([CORACLE_RELEASE, "join", name, *flags], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return token_in(result.stdout)


class Contender:
    """`program` is CORACLE or OCM. `name` is that of its cluster on the hub."""

    process: Process

    def __init__(self, program: str, hub: Cluster, site: Cluster, link: Link) -> None:
        self.program, self.hub, self.site, self.link = program, hub, site, link
        self.name = program.lower()
        self.token = _join(hub, self.name)
        self._hub_kubeconfig = hub.write_kubeconfig(self.token, f"https://127.0.0.1:{link.port}")
        self._kubeconfig = site.write_kubeconfig(admit(site))

    def start(self) -> None:
        """With the default settings. It does not wait."""
        log_path = self.site.folder / f"agent-{secrets.token_hex(3)}.log"
        if self.program == OCM:
            self.process = start_ocm_agent(
                self.name, self._hub_kubeconfig, self._kubeconfig, log_path
            )
            return
        flags = [
            f"--cluster-name={self.name}",
            f"--hub-kubeconfig={self._hub_kubeconfig}",
            f"--kubeconfig={self._kubeconfig}",
        ]
        self.process = Process([CORACLE_RELEASE, "agent", *flags], log_path, {})

    def requests(self) -> Counter[str]:
        """All that its cluster's server has received so far, by verb and resource or path."""
        whole_lines = self.site.audit.path.read_text().split("\n")[:-1]
        return Counter(
            f"{entry['verb']} {entry.get('objectRef', {}).get('resource', entry['requestURI'])}"
            for entry in map(json.loads, whole_lines)
        )


@contextmanager
def running(program: str, hub: Cluster) -> Iterator[Contender]:
    policy = hub.folder / "site-audit-policy.json"
    policy.write_text(json.dumps(_AUDIT_POLICY))
    with Cluster(f"--audit-policy-file={policy}") as site, Link(hub.port) as link:
        if program != CORACLE:
            site.install_crds(ocm_crd(kinds.APPLIED_WORK.plural))
        contender = Contender(program, hub, site, link)
        contender.start()
        try:
            yield contender
        finally:
            contender.process.end()
