"""Here `cluster` has a real node, on which Coracle runs as manifests/install ships it.

hack/node runs these tests. docs/development/node-tests.md describes them.
"""

import signal

import pytest

from e2e.conftest import api, kubectl, namespace  # noqa: F401 (fixtures)
from harness.hybrid import MANIFEST_WORK, install_dialect
from harness.network import set_up_network
from harness.node import NodeCluster
from harness.paths import CRDS, INSTALL


def pytest_configure():
    # A cancelled CI job or a closed terminal cleans up as Ctrl-C does.
    for each in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """The upgrade tests boot nodes of their own, so they run before the shared one starts."""
    items.sort(key=lambda item: item.path.name != "test_upgrade.py")


@pytest.fixture(scope="session", autouse=True)
def _network():
    set_up_network()


@pytest.fixture(scope="session")
def cluster():
    with NodeCluster() as real:
        with real.explaining_failure():
            install_dialect(real, MANIFEST_WORK)
            real.install_crds(CRDS / "optional")
            real.install_crds(INSTALL)
            real.start_node()
            real.wait_for_coracle()
        yield real


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    """Shows the guest's console and Coracle's log with a failure."""
    report = (yield).get_result()
    if report.failed and report.when != "teardown" and "cluster" in item.funcargs:
        report.sections.extend(item.funcargs["cluster"].diagnostics().items())
