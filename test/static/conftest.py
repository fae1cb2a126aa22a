"""These tests use the image and the cluster of test/e2e/installed."""

from e2e.conftest import api
from e2e.installed.conftest import cluster, image, local_cluster, pods

__all__ = ["api", "cluster", "image", "local_cluster", "pods"]
