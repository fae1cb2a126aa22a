"""A good version over 60 pools, as the server's audit log and a watch of the workloads show it."""

import signal
import time

import pytest

from harness import kinds
from harness.cluster import ADMIN_USER
from harness.paths import CRDS
from harness.rollout import SHAPES, Recording, new_policy, new_set_of_shape, staged, wait_for_phase
from harness.wait import eventually_equal
from harness.yurtappset import POOL_LABEL, LiveSet, image_of, is_rolled_out, names_of, new_node_pool

pytestmark = pytest.mark.slow

# By name the canaries would come last, so only the policy can put them first.
POOLS = [f"shop-{number:02}" for number in range(1, 61)]
RINGS = {"canary": POOLS[58:], "early": POOLS[48:58], "rest": POOLS[:48]}
OFFLINE = RINGS["early"][0]

SOAK_S = {"canary": 8, "early": 2}
AT_ONCE = {"canary": 1, "early": 3, "rest": 12}
STAGES = [
    {"name": "canary", "names": RINGS["canary"], "soak": "8s", "maxConcurrent": 1},
    {
        "name": "early",
        "selector": {"matchLabels": {"ring": "early"}},
        "soak": "2s",
        "maxConcurrent": 3,
    },
    {"name": "rest", "maxConcurrent": "25%"},
]
RING_OF = {pool: ring for ring, pools in RINGS.items() for pool in pools}

LONG_S = 300


def set_ready_nodes(api, pool, ready):
    api.patch(new_node_pool(pool), {"status": {"readyNodeNum": ready, "unreadyNodeNum": 2 - ready}})


def deploy(cluster, shape):
    api = cluster.api
    for pool in POOLS:
        api.create(new_node_pool(pool, ring=RING_OF[pool]))
    api.create(new_policy("default", *STAGES))
    shop = LiveSet.create(api, staged(new_set_of_shape(shape, "default", "pos", POOLS)))
    eventually_equal(lambda: shop.condition("Ready")["status"], "True", LONG_S)
    return shop


def most_changing(workloads):
    """By ring, the most pools that had the new image, and were not yet healthy, at any one time."""
    changing, most = set(), dict.fromkeys(RINGS, 0)
    for workload in workloads.versions():
        pool = workload["metadata"]["labels"][POOL_LABEL]
        changing.discard(pool)
        if image_of(workload) == "app:2" and not is_rolled_out(workload):
            changing.add(pool)
            most[RING_OF[pool]] = max(most[RING_OF[pool]], len(changing))
    return most


def soak_ends(sets, stage):
    """Each time that the status has given for the end of that stage's soak."""
    messages = {kinds.condition(each, "RolledOut")["message"] for each in sets.versions()}
    return {each for each in messages if each.startswith(f"stage '{stage}': soaking until")}


class Timeline:
    """When each pool's workload was written, and when its new pod got ready."""

    def __init__(self, audit, shop, mark):
        pool_of = {name: pool for pool, name in names_of(shop.workloads()).items()}
        updates = audit.writes("default", "deployments", mark)
        self.updates = [(pool_of[each.name], each.received) for each in updates if each.code < 300]
        reports = audit.writes("default", "pods/status", mark, ADMIN_USER)
        self.readied = [(pool_of[each.name.rsplit("-", 2)[0]], each.received) for each in reports]

    def pools(self):
        return [pool for pool, _ in self.updates]

    def seconds_between(self, earlier, later):
        healthy = max(at for pool, at in self.readied if RING_OF[pool] == earlier)
        return min(at for pool, at in self.updates if RING_OF[pool] == later) - healthy


@pytest.mark.parametrize("shape", SHAPES)
def test_in_order_past_an_offline_pool_and_a_crash(private_cluster, start_daemon, shape):
    cluster, api = private_cluster, private_cluster.api
    cluster.install_crds()
    cluster.install_crds(CRDS / "optional")
    cluster.start_workload_controllers()
    daemon = start_daemon(cluster.daemon_kubeconfig)
    shop = deploy(cluster, shape)
    set_ready_nodes(api, OFFLINE, 0)
    shop.wait_for("Ready", "Unknown")
    sets, workloads = Recording(api, kinds.kind_of(shop.stored)), Recording(api, kinds.DEPLOYMENT)
    mark = cluster.audit.mark()

    shop.set_image("app:2")
    wait_for_phase(api, shop.stored, "Soaking", "stage 'canary'")
    daemon.stop(signal.SIGKILL)
    time.sleep(2)  # If the soak began again, it would end in another second.
    start_daemon(cluster.daemon_kubeconfig)
    wait_for_phase(api, shop.stored, "Complete", "1 pool will catch up", LONG_S)

    timeline = Timeline(cluster.audit, shop, mark)
    assert sorted(timeline.pools()) == [pool for pool in POOLS if pool != OFFLINE]
    assert [RING_OF[pool] for pool in timeline.pools()] == (
        ["canary"] * 2 + ["early"] * 9 + ["rest"] * 48
    )
    assert timeline.seconds_between("canary", "early") >= SOAK_S["canary"]
    assert timeline.seconds_between("early", "rest") >= SOAK_S["early"]
    assert len(soak_ends(sets, "canary")) == 1
    most = most_changing(workloads)
    assert all(0 < most[ring] <= AT_ONCE[ring] for ring in RINGS), most
    assert shop.condition("Ready")["status"] == "Unknown"

    set_ready_nodes(api, OFFLINE, 2)

    shop.wait_for("Ready")
    assert Timeline(cluster.audit, shop, mark).pools() == [*timeline.pools(), OFFLINE]
    assert {image_of(each) for each in shop.workloads().values()} == {"app:2"}
    assert shop.condition("RolledOut")["message"] == "the rollout is complete"
