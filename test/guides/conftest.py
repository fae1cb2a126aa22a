"""Each test follows one guide of the manual. docs/development/writing-tests.md says how."""

import pytest

from e2e.conftest import private_cluster, pytest_runtest_makereport, start_daemon
from harness.paths import CRDS

__all__ = ["private_cluster", "pytest_runtest_makereport", "start_daemon"]


@pytest.fixture
def installed(private_cluster, start_daemon):
    """As most guides expect it: Coracle runs, the optional CRDs are there, and pods get ready."""
    private_cluster.install_crds()
    private_cluster.install_crds(CRDS / "optional")
    private_cluster.start_workload_controllers()
    start_daemon(private_cluster.daemon_kubeconfig).wait_until_started("yurtappset")
    return private_cluster
