"""test_kind.py hands out the cluster of test/e2e/installed, so it needs those fixtures."""

from e2e.conftest import api
from e2e.installed.conftest import cluster, image, local_cluster, pods

__all__ = ["api", "cluster", "image", "local_cluster", "pods"]
