"""These tests use the fixtures of the end-to-end tests."""

import pytest

from e2e.conftest import (
    api,
    cluster,
    daemon,
    kubectl,
    namespace,
    pytest_runtest_makereport,
    start_daemon,
)

__all__ = [
    "api",
    "cluster",
    "daemon",
    "kubectl",
    "namespace",
    "pytest_runtest_makereport",
    "start_daemon",
]

pytest.register_assert_rewrite("verdict")
