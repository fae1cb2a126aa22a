"""`coracle join` and `unjoin` against a real hub, and the credentials that they deal in."""

import base64
import secrets
import subprocess
from pathlib import Path

import yaml

from harness import kinds
from harness.agent import Agent
from harness.api import MERGE_PATCH, Api
from harness.cluster import Cluster
from harness.daemon import coracle, process_args
from harness.kinds import Object

AGENT_NAMESPACE = "coracle-agent"
AGENT_LEASE = "managed-cluster-lease"


def start_hub_controllers(hub: Cluster) -> None:
    """As `start_workload_controllers`, and with the controller that issues tokens."""
    hub.start_workload_controllers(
        f"--root-ca-file={hub.authority.certificate}",
        f"--service-account-private-key-file={hub.serving.key}",
    )


def as_admin(hub: Cluster, *args: str) -> subprocess.CompletedProcess[str]:
    return coracle(*args, f"--kubeconfig={hub.kubeconfig}")


def join(hub: Cluster, name: str, *flags: str) -> str:
    """What it prints. It must succeed."""
    result = as_admin(hub, "join", name, *flags)
    assert result.returncode == 0, result.stderr
    return result.stdout


def unjoin(hub: Cluster, name: str) -> str:
    """What it prints. It must succeed."""
    result = as_admin(hub, "unjoin", name)
    assert result.returncode == 0, result.stderr
    return result.stdout


def documents(text: str) -> list[Object]:
    return [each for each in yaml.safe_load_all(text) if each]


def only(objects: list[Object], kind: str) -> Object:
    (found,) = (each for each in objects if each["kind"] == kind)
    return found


def kubeconfig_in(manifests: str) -> str:
    return base64.b64decode(only(documents(manifests), "Secret")["data"]["kubeconfig"]).decode()


def token_in(kubeconfig: str) -> str:
    return str(yaml.safe_load(kubeconfig)["users"][0]["user"]["token"])


def api_with(hub: Cluster, kubeconfig: str) -> Api:
    return Api(hub.port, hub.authority.certificate, token_in(kubeconfig))


def renew(api: Api, cluster: str, time: str, manager: str = "coracle-agent") -> None:
    """Renews the cluster's Lease as our agent does. With another `manager`, as OCM's does."""
    holder = {"holderIdentity": manager} if manager == "coracle-agent" else {}
    path = f"{kinds.LEASE.path(cluster, AGENT_LEASE)}?fieldManager={manager}"
    api.request("PATCH", path, {"spec": {"renewTime": time, **holder}}, MERGE_PATCH)


def start_as_pod(site: Cluster, manifests: str, name: str, log_path: Path) -> Agent:
    """The agent of the applied `manifests` as a process, with its pod's flags and rights."""
    token = site.api.create_token(AGENT_NAMESPACE, "coracle-agent")
    hub_kubeconfig = site.folder / f"hub-{secrets.token_hex(3)}"
    hub_kubeconfig.write_text(kubeconfig_in(manifests))

    pod = only(documents(manifests), "Deployment")["spec"]["template"]["spec"]
    replaced = ("--hub-kubeconfig=", "--log-format=")
    flags = [each for each in process_args(pod)[1:] if not each.startswith(replaced)]
    return Agent(name, hub_kubeconfig, site.write_kubeconfig(token), log_path, *flags)
