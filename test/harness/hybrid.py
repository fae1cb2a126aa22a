"""A hub for hybrid applications, in either dialect."""

from dataclasses import dataclass
from pathlib import Path

from harness import kinds
from harness.cluster import Cluster
from harness.kinds import Kind, Object
from harness.paths import CRDS, ROOT

HYBRID_CRDS = CRDS / "hybrid"


@dataclass(frozen=True)
class Dialect:
    """The kinds by which a hub knows its clusters and sends objects to them."""

    name: str
    cluster: Kind
    wrapper: Kind

    @property
    def stand_ins(self) -> Path:
        return ROOT / "manifests/stand-ins" / self.name

    def new_cluster(self, name: str) -> Object:
        return self.cluster.new(name if self.cluster == kinds.REGISTRY_CLUSTER else "", name)


MANIFEST_WORK = Dialect("manifestwork", kinds.MANAGED_CLUSTER, kinds.MANIFEST_WORK)
DEPLOYABLE = Dialect("deployable", kinds.REGISTRY_CLUSTER, kinds.OCM_DEPLOYABLE)


def install_dialect(cluster: Cluster, dialect: Dialect) -> None:
    """Installs our hybrid CRDs, and stand-ins for the kinds of other projects."""
    cluster.install_crds(HYBRID_CRDS)
    cluster.install_crds(dialect.stand_ins)
