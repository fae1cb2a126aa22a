"""Where the repository's files and the programs under test are."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
AGENT_CHART = ROOT / "manifests/agent-chart"
CHART = ROOT / "manifests/chart"
CRDS = ROOT / "manifests/crds"
EXAMPLES = ROOT / "manifests/examples"
INSTALL = ROOT / "manifests/install"
VOLUME_USAGE = ROOT / "manifests/volume-usage"
WEBHOOK = ROOT / "manifests/webhook"

# Other projects' CRDs and samples. Tests that need them skip when the folder is absent.
UPSTREAM = ROOT.parent / "shared/upstream"

CORACLE = Path(os.environ.get("CORACLE", ROOT / "out/sanitize/coracle")).absolute()
CORACLE_RELEASE = Path(os.environ.get("CORACLE_RELEASE", ROOT / "out/release/coracle")).absolute()
_EXAMPLES = Path(os.environ.get("CORACLE_EXAMPLES", ROOT / "out/sanitize/test/tools")).absolute()
ACCOUNTS = _EXAMPLES / "accounts"
LAMPS = _EXAMPLES / "lamps"
REPLICATOR = _EXAMPLES / "replicator"
ROLE_KEEPER = _EXAMPLES / "role_keeper"
STATIC = Path(os.environ.get("CORACLE_STATIC", ROOT / "out/static-amd64")).absolute()
PACKAGES = Path(os.environ.get("CORACLE_PACKAGES", ROOT / "out/packages")).absolute()

# The archive from hack/image, or "" where the tests make do with a stand-in.
IMAGE = os.environ.get("CORACLE_IMAGE", "")

# Another store for the API server than the etcd beside it, or "".
ETCD = os.environ.get("CORACLE_ETCD", "")
KINE = os.environ.get("CORACLE_KINE", "")

# The program that cmd/work of open-cluster-management-io/ocm builds, or "".
OCM_WORK_AGENT = os.environ.get("OCM_WORK_AGENT", "")


def ocm_crd(plural: str) -> Path:
    """The file of one of OCM's CRDs, in the checkout that $OCM_SOURCE names."""
    source = os.environ.get("OCM_SOURCE")
    found = sorted(Path(source, "manifests").rglob(f"*_{plural}.crd.yaml")) if source else []
    if not found:
        raise FileNotFoundError(f"$OCM_SOURCE names no checkout of OCM with the CRD of {plural}")
    return found[0]


def asset(name: str) -> str:
    """The path of a control plane program: from $KUBEBUILDER_ASSETS, else from $PATH."""
    assets = os.environ.get("KUBEBUILDER_ASSETS")
    found = (assets and shutil.which(name, path=assets)) or shutil.which(name)
    if not found:
        raise FileNotFoundError(
            f"{name} is in neither $KUBEBUILDER_ASSETS nor $PATH; hack/test installs it"
        )
    return found
