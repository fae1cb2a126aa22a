"""Here `cluster` is one in which Coracle is installed and running; no test starts a daemon.

By default it is a local control plane, whose pods of Coracle run under bubblewrap. With
--existing-cluster it is the user's, and only the tests marked `existing_cluster` run.
"""

from contextlib import ExitStack
from pathlib import Path

import pytest

from harness import kinds
from harness.cluster import Cluster
from harness.existing import ExistingCluster
from harness.hybrid import MANIFEST_WORK, install_dialect
from harness.image import Image, StandInImage, sandbox_refusal
from harness.paths import CORACLE_RELEASE, IMAGE, INSTALL
from harness.pod import SandboxedPod
from harness.wait import eventually, eventually_equal


def pytest_addoption(parser):
    parser.addoption(
        "--existing-cluster",
        metavar="KUBECONFIG",
        type=Path,
        help="test the Coracle that is installed in this kubeconfig's current cluster",
    )


def chosen_kubeconfig(config):
    # pytest knows the option only if its command line names this folder.
    return config.getoption("existing_cluster", default=None)


def pytest_configure(config):
    config.addinivalue_line("markers", "existing_cluster: needs only `api`, `kubectl`, `namespace`")


def pytest_collection_modifyitems(config, items):
    if chosen_kubeconfig(config):
        left_out = [item for item in items if not item.get_closest_marker("existing_cluster")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="package")
def image():
    if refusal := sandbox_refusal():
        pytest.skip(f"the pods are NOT checked: {refusal}")
    with Image(Path(IMAGE)) if IMAGE else StandInImage(CORACLE_RELEASE) as unpacked:
        yield unpacked


@pytest.fixture(scope="package")
def local_cluster():
    """A hub with the shipped manifests applied, and nothing else that grants Coracle a right."""
    with Cluster() as local:
        install_dialect(local, MANIFEST_WORK)
        local.install_crds(INSTALL)
        local.start_workload_controllers()
        yield local


@pytest.fixture(scope="package")
def pods(local_cluster, image, tmp_path_factory):
    """Each pod of the shipped Deployment, running and ready."""
    api, logs = local_cluster.api, tmp_path_factory.mktemp("pods")
    (deployment,) = api.list(kinds.DEPLOYMENT, "coracle-system")
    replicas = deployment["spec"]["replicas"]
    eventually_equal(lambda: len(api.list(kinds.POD, "coracle-system")), replicas)

    with ExitStack() as cleanup:
        running = [
            cleanup.enter_context(SandboxedPod(local_cluster, image, pod, logs))
            for pod in api.list(kinds.POD, "coracle-system")
        ]
        eventually(lambda: all(pod.passes("readinessProbe") for pod in running), "ready pods")
        yield running


@pytest.fixture(scope="package")
def cluster(request):
    kubeconfig = chosen_kubeconfig(request.config)
    if kubeconfig:
        with ExistingCluster(kubeconfig.absolute()) as existing:
            yield existing
    else:
        request.getfixturevalue("pods")
        yield request.getfixturevalue("local_cluster")


@pytest.fixture(autouse=True)
def _show_logs_on_failure(request):
    if "cluster" in request.fixturenames and not chosen_kubeconfig(request.config):
        request.node.daemons = request.getfixturevalue("pods")
