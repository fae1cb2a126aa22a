"""Here `cluster` has a real node, on which Coracle runs as manifests/install ships it.

hack/node runs these tests. docs/development/node-tests.md describes them.
"""

import os
import signal
import sys
from pathlib import Path

import pytest

from e2e.conftest import api, kubectl, namespace  # noqa: F401 (fixtures)
from harness.hybrid import MANIFEST_WORK, install_dialect
from harness.node import NodeCluster
from harness.paths import CRDS, INSTALL


def pytest_configure():
    # A cancelled CI job or a closed terminal cleans up as Ctrl-C does.
    for each in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.default_int_handler)


def install_coracle(cluster):
    install_dialect(cluster, MANIFEST_WORK)
    cluster.install_crds(CRDS / "optional")
    cluster.install_crds(INSTALL)
    cluster.start_node(Path(os.environ["CORACLE_GUEST"]), Path(os.environ["CORACLE_IMAGE"]))
    cluster.wait_for_coracle()


@pytest.fixture(scope="session")
def cluster():
    with NodeCluster() as real:
        try:
            install_coracle(real)
        except Exception:
            # The cluster will be gone by the time that the report is made.
            for title, text in real.diagnostics().items():
                print(f"==> {title}\n{text}", file=sys.stderr)
            raise
        yield real


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    """Shows the guest's console and Coracle's log with a failure."""
    report = (yield).get_result()
    if report.failed and report.when != "teardown" and "cluster" in item.funcargs:
        report.sections.extend(item.funcargs["cluster"].diagnostics().items())
