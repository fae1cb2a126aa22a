"""A real control plane on loopback: etcd, kube-apiserver and kube-controller-manager."""

import base64
import http.client
import json
import os
import secrets
import shutil
import signal
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from harness import audit, kinds
from harness.api import Api, ApiError
from harness.kinds import Object
from harness.kubectl import Kubectl
from harness.kubelet import Kubelet
from harness.paths import CRDS, ETCD, KINE, asset
from harness.pki import Authority
from harness.process import Process, free_port
from harness.wait import eventually

ADMIN_USER = "admin"
MANAGER_USER = "controller-manager"

SERVICE_RANGE = "10.96.0.0/16"

# What kine opens its database with when it is given no path, as in k3s.
KINE_OPTIONS = (
    "_journal_mode=WAL&_busy_timeout=30000&_synchronous=NORMAL&_txlock=immediate"
    "&_stmt_cache_size=20&cache=shared"
)

START_TIMEOUT_S = 180
ETCD_ROOM_BYTES = 1 << 30


def _state_folder() -> Path:
    """A private folder, in memory if there is room: etcd waits for the disk at every write."""
    memory = Path("/dev/shm")
    roomy = os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > ETCD_ROOM_BYTES
    return Path(tempfile.mkdtemp(prefix="coracle-", dir=memory if roomy else None))


class Cluster:
    """Runs etcd and kube-apiserver for the length of a `with` block, and leaves nothing behind.

    `api`, `kubectl` and `kubeconfig` act as an administrator. `daemon_kubeconfig` has a user of
    its own, so that `audit` can tell Coracle's writes from all others. `flags` are the server's.
    """

    # No container runs here, so nothing calls the server through its Service or needs a token.
    _pod_flags: tuple[str, ...] = (
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--disable-admission-plugins=ServiceAccount",
    )

    def __init__(self, *flags: str) -> None:
        self._flags = flags
        self._cleanup = ExitStack()
        self.folder = _state_folder()
        self._cleanup.callback(shutil.rmtree, self.folder)

        self.port = free_port()
        self.server = f"https://127.0.0.1:{self.port}"
        self.authority = Authority(self.folder)
        self.serving = self.authority.issue("/CN=kube-apiserver", "IP:127.0.0.1,DNS:localhost")
        users = (ADMIN_USER, MANAGER_USER, audit.DAEMON_USER)
        self.tokens = {user: secrets.token_hex(16) for user in users}

        self.kubeconfig = self.write_kubeconfig(self.tokens[ADMIN_USER])
        self.daemon_kubeconfig = self.write_kubeconfig()
        self.api = Api(self.port, self.authority.certificate, self.tokens[ADMIN_USER])
        self.kubectl = Kubectl(self.kubeconfig)
        self.audit = audit.AuditLog(self.folder / "audit.log")

    def __enter__(self) -> "Cluster":
        try:
            self._start_etcd()
            self._write_apiserver_files()
            self.start_apiserver()
            self._bind("cluster-admin", audit.DAEMON_USER)
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def write_kubeconfig(self, token: str = "", server: str = "") -> Path:
        """A new kubeconfig file; by default, of the daemon's user and this API server."""
        ca_data = base64.b64encode(self.authority.certificate.read_bytes()).decode()
        cluster = {"server": server or self.server, "certificate-authority-data": ca_data}
        user = {"token": token or self.tokens[audit.DAEMON_USER]}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": "local", "user": user}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
            "current-context": "local",
        }
        path = self.folder / f"kubeconfig-{secrets.token_hex(3)}"
        path.write_text(json.dumps(config))
        return path

    def token_with(self, rules: list[Object], name: str = "") -> str:
        """The token of a new service account that has these RBAC rules in all namespaces."""
        name = name or f"limited-{secrets.token_hex(3)}"
        self.api.create(kinds.SERVICE_ACCOUNT.new("kube-system", name))
        self.api.create(kinds.CLUSTER_ROLE.new("", name, rules=rules))
        self._bind(name, f"system:serviceaccount:kube-system:{name}")
        return self.api.create_token("kube-system", name)

    def create_namespace(self, prefix: str = "test") -> str:
        name = f"{prefix}-{secrets.token_hex(3)}"
        self.api.create(kinds.NAMESPACE.new("", name))
        return name

    def install_crds(self, source: Path = CRDS) -> None:
        """Applies a kustomization, folder or file, and waits until every CRD is served."""
        self.kubectl("apply", "-k" if (source / "kustomization.yaml").exists() else "-f", source)
        eventually(
            lambda: all(
                kinds.condition(crd, "Established").get("status") == "True"
                for crd in self.api.list(kinds.CRD)
            ),
            "the CRDs to be established",
        )

    def start_workload_controllers(self, *flags: str) -> None:
        """Adds kube-controller-manager and a stand-in kubelet, so that workloads become ready.

        Install CRDs first: the garbage collector takes up to 30 s to notice a later one.
        """
        self.start_controller_manager(*flags)
        self.kubelet = self._cleanup.enter_context(Kubelet(self.api))

    def start_controller_manager(self, *flags: str) -> None:
        manager = self._start(
            asset("kube-controller-manager"),
            f"--kubeconfig={self.write_kubeconfig(self.tokens[MANAGER_USER])}",
            f"--flex-volume-plugin-dir={self.folder / 'flex'}",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=1000",
            "--kube-api-burst=2000",
            *flags,
        )

        def working() -> Object | None:
            manager.require_running()
            return self.api.find(kinds.SERVICE_ACCOUNT, "default", "default")

        eventually(working, "kube-controller-manager", START_TIMEOUT_S)

    def stop_apiserver(self) -> None:
        """Kills the API server. What etcd holds stays."""
        self.apiserver.end()

    def start_apiserver(self) -> None:
        self.apiserver: Process = self._start(
            asset("kube-apiserver"),
            f"--etcd-servers={self._etcd_url}",
            f"--secure-port={self.port}",
            f"--service-cluster-ip-range={SERVICE_RANGE}",
            f"--tls-cert-file={self.serving.certificate}",
            f"--tls-private-key-file={self.serving.key}",
            f"--client-ca-file={self.authority.certificate}",
            f"--token-auth-file={self.folder / 'tokens.csv'}",
            "--authorization-mode=RBAC",
            f"--service-account-key-file={self.serving.certificate}",
            f"--service-account-signing-key-file={self.serving.key}",
            f"--service-account-issuer={self.server}",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            f"--audit-policy-file={self.folder / 'audit-policy.json'}",
            f"--audit-log-path={self.audit.path}",
            "--audit-log-maxsize=10000",
            *self._pod_flags,
            *self._flags,
        )
        eventually(self._is_ready, "kube-apiserver", START_TIMEOUT_S)

    def compact_etcd(self) -> None:
        """Discards all history."""
        now = self.api.request("GET", kinds.NAMESPACE.path())["metadata"]["resourceVersion"]
        with closing(http.client.HTTPConnection("127.0.0.1", self._etcd_port)) as etcd:
            etcd.request("POST", "/v3/kv/compaction", json.dumps({"revision": now}))
            reply = etcd.getresponse()
            assert reply.status == 200, reply.read()

    def back_up_etcd(self) -> None:
        """Copies its files, as a snapshot of the disk would."""
        os.kill(self._etcd.pid, signal.SIGSTOP)
        try:
            shutil.copytree(self.folder / "etcd", self.folder / "backup")
        finally:
            os.kill(self._etcd.pid, signal.SIGCONT)

    def restore_etcd(self) -> None:
        """Starts the control plane anew from the backup, whose resource versions it repeats."""
        self.stop_apiserver()
        self._etcd.end()
        shutil.rmtree(self.folder / "etcd")
        (self.folder / "backup").rename(self.folder / "etcd")
        self._start_etcd()
        self.start_apiserver()

    def _is_ready(self) -> bool:
        self._etcd.require_running()
        self.apiserver.require_running()
        try:
            self.api.request("GET", "/readyz")
        except (OSError, ApiError):
            return False
        return self.api.find(kinds.NAMESPACE, "", "default") is not None

    def _start_etcd(self) -> None:
        self._etcd_port = free_port()
        self._etcd_url = f"http://127.0.0.1:{self._etcd_port}"
        self._etcd = self._start(*(self._kine_command() if KINE else self._etcd_command()))

    def _kine_command(self) -> tuple[str, ...]:
        """kine stands in for etcd, and keeps the data in SQLite, as it does in k3s."""
        folder = self.folder / "etcd"
        folder.mkdir(exist_ok=True)
        return (
            KINE,
            f"--endpoint=sqlite://{folder / 'state.db'}?{KINE_OPTIONS}",
            f"--listen-address={self._etcd_url}",
            "--metrics-bind-address=0",
        )

    def _etcd_command(self) -> tuple[str, ...]:
        peer_url = f"http://127.0.0.1:{free_port()}"
        return (
            ETCD or asset("etcd"),
            f"--data-dir={self.folder / 'etcd'}",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls={peer_url}",
            f"--initial-advertise-peer-urls={peer_url}",
            f"--initial-cluster=default={peer_url}",
        )

    def _write_apiserver_files(self) -> None:
        (self.folder / "audit-policy.json").write_text(json.dumps(audit.POLICY))
        with (self.folder / "tokens.csv").open("w") as table:
            for user, token in self.tokens.items():
                # system:masters bypasses RBAC and flow control; the daemon must face both.
                is_master = user in (ADMIN_USER, MANAGER_USER)
                group = "system:masters" if is_master else audit.DAEMON_GROUP
                print(token, user, user, group, sep=",", file=table)

    def _start(self, program: str, *flags: str) -> Process:
        # etcd before 3.5 refuses to run on Arm unless asked to.
        env = {"ETCD_UNSUPPORTED_ARCH": "arm64"} if os.uname().machine == "aarch64" else {}
        env["GOGC"] = os.environ.get("GOGC", "")
        log_path = self.folder / f"{Path(program).name}.log"
        process = Process([program, *flags], log_path, {"PATH": os.defpath, **env})
        self._cleanup.callback(process.end)
        return process

    def _bind(self, role: str, user: str) -> None:
        group = "rbac.authorization.k8s.io"
        binding = kinds.CLUSTER_ROLE_BINDING.new(
            "",
            user,
            roleRef={"apiGroup": group, "kind": "ClusterRole", "name": role},
            subjects=[{"apiGroup": group, "kind": "User", "name": user}],
        )
        self.api.create(binding)
