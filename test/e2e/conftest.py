"""Fixtures for the end-to-end tests. docs/development/writing-tests.md describes them."""

import os
import re
from contextlib import ExitStack

import pytest

from harness import kinds, rbac
from harness.daemon import Daemon
from harness.paths import CRDS
from harness.relay import Relay
from harness.yurtappset import LiveSet, new_beta_set, new_node_pool, new_set

# The control planes take most of the tests' processor time, and collect garbage less often with
# this. Each then needs about 150 MiB more. The benchmarks, whose heaps are large, do without it.
os.environ.setdefault("GOGC", "400")


@pytest.fixture(scope="session")
def cluster():
    """The control plane that tests share: our CRDs are installed and pods become ready."""
    with rbac.confined_cluster() as shared:
        shared.install_crds()
        shared.install_crds(CRDS / "optional")
        shared.start_workload_controllers()
        yield shared


@pytest.fixture
def private_cluster():
    """A bare etcd and API server, for a test that restarts the server or changes CRDs."""
    with rbac.confined_cluster() as private:
        yield private


@pytest.fixture
def api(cluster):
    return cluster.api


@pytest.fixture
def kubectl(cluster):
    return cluster.kubectl


@pytest.fixture
def audit(cluster):
    return cluster.audit


@pytest.fixture
def namespace(cluster, request):
    """The name of a new namespace in the shared cluster."""
    prefix = re.sub(r"[^a-z0-9]+", "-", request.node.name.lower())[:40].strip("-")
    name = cluster.create_namespace(prefix)
    yield name
    cluster.api.delete(kinds.NAMESPACE.new("", name))


@pytest.fixture(params=["h2", pytest.param("http/1.1", marks=pytest.mark.slow)])
def relay(cluster, request):
    """A faulty way to the shared cluster. The slow stage repeats the test over HTTP/1.1."""
    with Relay(cluster, request.param) as running:
        yield running


@pytest.fixture
def start_daemon(request, tmp_path):
    """A function that starts `coracle run`, by default on the shared cluster, and does not wait.

    Each daemon is stopped after the test, which fails if that does not go cleanly, or if the
    daemon lacked a permission: it has only those that `coracle rbac` prints for its flags.
    """
    # Set up first, so torn down last: a daemon stops before its server does.
    for name in {"private_cluster", "namespace", "relay"} & set(request.fixturenames):
        request.getfixturevalue(name)

    started = []
    with ExitStack() as cleanup:

        def start(kubeconfig=None, *flags, **options):
            if not kubeconfig and "env" not in options:
                kubeconfig = request.getfixturevalue("cluster").daemon_kubeconfig
            if kubeconfig:
                rbac.prepare_for(kubeconfig, flags)
            log_path = tmp_path / f"coracle-{len(started)}.log"
            started.append(cleanup.enter_context(Daemon(kubeconfig, log_path, *flags, **options)))
            return started[-1]

        request.node.daemons = started
        yield start

    assert [line for each in started for line in rbac.denials(each.output())] == []


@pytest.fixture
def daemon(cluster, start_daemon):
    """`coracle run` on the shared cluster."""
    return start_daemon(cluster.daemon_kubeconfig)


@pytest.fixture
def web(api, namespace, daemon):
    """A converged YurtAppSet of Deployments: two replicas in pool north, one in pool south."""
    return LiveSet.create(api, new_set(namespace, "web", {"north": 2, "south": 1})).converge()


@pytest.fixture
def sites(api, namespace):
    """The names of two NodePools, which have the label `test=<namespace>`."""
    names = [f"{side}-{namespace[-6:]}" for side in ("north", "south")]
    made = [api.create(new_node_pool(name, test=namespace)) for name in names]
    yield names
    for each in made:
        api.delete(each)


@pytest.fixture
def shop(api, namespace, sites, daemon):
    """A converged YurtAppSet of the v1beta1 shape, with one replica in each of `sites`."""
    selector = {"matchLabels": {"test": namespace}}
    return LiveSet.create(
        api, new_beta_set(namespace, "shop", nodepoolSelector=selector)
    ).converge()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    """Shows the daemons' logs with a failure."""
    report = (yield).get_result()
    if report.failed:
        for daemon in getattr(item, "daemons", []):
            report.sections.append((str(daemon.log_path), daemon.output()[-8000:]))
