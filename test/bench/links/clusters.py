"""Control planes full of pods and converged sets. One is filled, and the others copy its etcd."""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from appservices import PODS_PER_SERVICE
from harness import kinds
from harness.audit import DAEMON_GROUP, DAEMON_USER
from harness.cluster import Cluster
from harness.kinds import Object
from harness.paths import CRDS
from harness.rbac import GROUP
from harness.volumes import new_claim, new_workload, pod_spec
from harness.wait import eventually
from harness.workload import install_crds
from harness.yurtappset import is_converged, new_set
from race import contender, pods
from race.converging import NAMESPACE, POOLS, create_all

PODS = 2000
SETS = 100
EDITABLE_SETS = 6


def set_name(number: int) -> str:
    return f"app-{number:02}"


def claim_name(number: int) -> str:
    return f"data-{number}"


def _peer_deployment(number: int) -> Object:
    """What the peer scales when that set is edited, while Coracle scales the set's own."""
    pod = {"containers": [{"name": "app", "image": "app:1"}]}
    return new_workload(kinds.DEPLOYMENT, NAMESPACE, set_name(number), pod)


def _admit_contenders(cluster: Cluster) -> None:
    cluster.api.create(
        kinds.CLUSTER_ROLE_BINDING.new(
            "",
            "contenders",
            roleRef={"apiGroup": GROUP, "kind": "ClusterRole", "name": "cluster-admin"},
            subjects=[
                {"apiGroup": GROUP, "kind": "Group", "name": name}
                for name in (DAEMON_GROUP, f"system:serviceaccounts:{NAMESPACE}")
            ],
        )
    )
    # Each copy makes this binding when it starts.
    cluster.api.delete(kinds.CLUSTER_ROLE_BINDING.new("", DAEMON_USER))


def _converge(cluster: Cluster) -> None:
    def is_done() -> bool:
        return all(is_converged(each, False) for each in cluster.api.list(kinds.YURT_APP_SET))

    with contender.running(contender.coracle(cluster.daemon_kubeconfig), cluster.folder):
        eventually(is_done, "the sets to converge", contender.TIMEOUT_S)
        cluster.audit.mark_when_quiet(quiet_s=1)


def fill(backup: Path) -> None:
    """Leaves the files of the filled etcd in `backup`."""
    with Cluster() as cluster:
        install_crds(cluster)
        cluster.install_crds(CRDS / "optional")
        _admit_contenders(cluster)
        create_all(cluster, [new_set(NAMESPACE, set_name(n), POOLS) for n in range(SETS)])
        create_all(cluster, [_peer_deployment(n) for n in range(EDITABLE_SETS)])
        _converge(cluster)
        pods.create(cluster.api, PODS)
        cluster.back_up_etcd()
        shutil.move(cluster.folder / "backup", backup)


@contextmanager
def restored(backup: Path, users: Iterable[str], pod_count: int) -> Iterator[Cluster]:
    cluster = Cluster()
    cluster.tokens |= {user: secrets.token_hex(16) for user in users}
    shutil.copytree(backup, cluster.folder / "etcd")
    with cluster:
        pods.create(cluster.api, pod_count, existing=PODS)
        yield cluster


def update_pods(cluster: Cluster, count: int) -> None:
    paths = [kinds.path_of(pods.new_pod(*divmod(n, PODS_PER_SERVICE))) for n in range(count)]
    pods.restart(cluster.api, paths, restarts=1, unready=0)


def edit(cluster: Cluster, number: int) -> None:
    """Scales one pool of that set. Also adds a pod and then its claim, which is never unused."""
    scale = {"op": "replace", "path": "/spec/topology/pools/0/replicas", "value": 2}
    cluster.api.patch(kinds.YURT_APP_SET.new(NAMESPACE, set_name(number)), [scale])
    claim = claim_name(number)
    cluster.api.create(kinds.POD.new(NAMESPACE, f"user-{number}", spec=pod_spec(claim)))
    cluster.api.create(new_claim(NAMESPACE, claim))
