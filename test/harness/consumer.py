"""What someone does with a release, outside the checkout: build on it, and run it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.kinds import Kind, Object
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import CRDS, ROOT
from harness.volumes import summary_of
from harness.wait import eventually, eventually_equal

SAMPLE = ROOT / "docs/sample-controller"
# Each example's folder, and the most lines of C that its program may have.
EXAMPLES = {
    SAMPLE: 60,
    ROOT / "docs/replicator": 70,
    ROOT / "docs/device-operator": 100,
    ROOT / "docs/account-operator": 160,
}
SITE = Kind("example.com/v1", "Site", "sites")
LEASE = Kind("coordination.k8s.io/v1", "Lease", "leases")
BUILD_TIMEOUT_S = 900


def run(*argv: str | Path, cwd: Path | None = None, **env: str) -> str:
    """What a program prints. It must succeed."""
    result = subprocess.run(
        argv, cwd=cwd, env=os.environ | env, capture_output=True, text=True, timeout=BUILD_TIMEOUT_S
    )
    assert result.returncode == 0, f"{argv}:\n{result.stdout[-4000:]}{result.stderr[-4000:]}"
    return result.stdout


def program_sources(example: Path) -> list[Path]:
    """The .c and .h files of an example, without its tests."""
    return sorted(each for each in example.glob("*.[ch]") if not each.stem.endswith("_test"))


def build_example(example: Path, folder: Path, *options: str) -> Path:
    """Builds a copy of an example and runs its unit tests. Returns the program, which has the
    name of its CMake project."""
    source = folder / example.name
    shutil.copytree(example, source, ignore=shutil.ignore_patterns("build"))
    run("cmake", "-S", ".", "-B", "build", "-GNinja", *options, cwd=source)
    run("cmake", "--build", "build", cwd=source)
    run("ctest", "--test-dir", "build", "--no-tests=error", "--output-on-failure", cwd=source)
    (project,) = re.findall(r"^project\(([\w-]+)", (source / "CMakeLists.txt").read_text(), re.M)
    return source / "build" / str(project)


def reconcile_examples(binary: Path, folder: Path) -> None:
    """Runs the demo, and then the examples that it leaves out, on control planes of their own."""
    env = {"CORACLE_RELEASE": str(binary), "PYTHONPATH": str(ROOT / "test")}
    story = run(sys.executable, ROOT / "hack/demo.py", cwd=folder, **env)
    assert "Coracle did this" in story

    with Cluster() as cluster:
        cluster.install_crds()
        cluster.install_crds(CRDS / "optional")
        cluster.start_workload_controllers()
        with Daemon(cluster.daemon_kubeconfig, folder / "coracle.log", binary=binary):
            for name in ("yurtappset", "appservice", "volumes"):
                cluster.kubectl("apply", "-f", ROOT / "manifests/examples" / name)
            for kind in ("yurtappsets", "appservices"):
                cluster.kubectl("wait", "--for=condition=Ready", kind, "--all", "--timeout=60s")
            eventually(lambda: "InUse" in summary_of(cluster.api, "default", "orders")["status"])


def _account_kubeconfig(cluster: Cluster, sites: Path) -> Path:
    """Of a service account that has only what `sites rbac` prints."""
    cluster.api.create(kinds.NAMESPACE.new("", "sites-system"))
    cluster.api.create(kinds.SERVICE_ACCOUNT.new("sites-system", "sites"))
    roles = cluster.folder / "roles.yaml"
    roles.write_text(run(sites, "rbac", "--leader-elect"))
    cluster.kubectl("apply", "-f", roles)
    return cluster.write_kubeconfig(cluster.api.create_token("sites-system", "sites"))


def operate_sample(sites: Path) -> None:
    """Uses all that the sample controller gets from the library, on a real control plane."""
    rendered = run(sites, "render", "-f", SAMPLE / "home.yaml")
    assert "kind: Deployment" in rendered and "<h1>Hello</h1>" in rendered

    with Cluster() as cluster:
        api = cluster.api
        cluster.install_crds(SAMPLE / "crd.yaml")
        kubeconfig = _account_kubeconfig(cluster, sites)
        cluster.kubectl("apply", "-f", SAMPLE / "home.yaml")
        plan = [str(sites), "plan", f"--kubeconfig={kubeconfig}"]
        before = subprocess.run(plan, capture_output=True, text=True)
        assert before.returncode == 1 and "2 to create" in before.stdout, before
        assert "restart" not in before.stdout

        def stored(kind: Kind) -> Object:
            return eventually(lambda: api.find(kind, "default", "home"), f"the {kind.name}")

        def reason() -> str:
            return str(kinds.condition(stored(SITE), "Ready").get("reason"))

        flags = ("--leader-elect", "--leader-election-namespace=sites-system", *MONITOR_FLAGS)
        with Daemon(kubeconfig, cluster.folder / "sites.log", *flags, binary=sites) as daemon:
            eventually_equal(reason, "NoPods")
            server = stored(kinds.DEPLOYMENT)
            assert server["spec"]["replicas"] == 2
            assert [each["manager"] for each in server["metadata"]["managedFields"]] == ["sites"]
            api.patch(server, {"status": {"replicas": 2, "readyReplicas": 2}}, "status")
            eventually_equal(reason, "Serving")
            status = stored(SITE)["status"]
            assert (status["readyReplicas"], status["observedGeneration"]) == (2, 1)
            assert [each["type"] for each in status["conditions"]] == ["Ready"]

            api.patch(stored(kinds.CONFIG_MAP), {"data": {"index.html": "defaced"}})
            page = {"index.html": "<h1>Hello</h1>"}
            eventually_equal(lambda: dict(stored(kinds.CONFIG_MAP)["data"]), page)

            assert api.find(LEASE, "sites-system", "sites")
            monitor = Monitor(daemon)
            assert monitor.values("leader_election_master_status", name="sites") == [1]
            assert sum(monitor.values("controller_runtime_reconcile_total", controller="site")) > 1
            assert "Nothing to write" in run(*plan)
