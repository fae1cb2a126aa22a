"""Where the repository's files and the programs under test are."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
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
PACKAGES = Path(os.environ.get("CORACLE_PACKAGES", ROOT / "out/packages")).absolute()


def asset(name: str) -> str:
    """The path of a control plane program: from $KUBEBUILDER_ASSETS, else from $PATH."""
    assets = os.environ.get("KUBEBUILDER_ASSETS")
    found = (assets and shutil.which(name, path=assets)) or shutil.which(name)
    if not found:
        raise FileNotFoundError(
            f"{name} is in neither $KUBEBUILDER_ASSETS nor $PATH; hack/test installs it"
        )
    return found
