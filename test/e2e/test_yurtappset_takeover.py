"""Taking over what OpenYurt's controllers left running."""

from harness import kinds
from harness.openyurt import Left
from harness.wait import eventually
from harness.yurtappset import (
    POOL_LABEL,
    TEMPLATE_KEYS,
    is_rolled_out,
    new_beta_set,
    new_node_pool,
    new_set,
)

STAMPS = {"coracle.dev/template-hash", "coracle.dev/spec-hash"}


def specs(sets):
    return {
        each["metadata"]["uid"]: each["spec"] for left in sets for each in left.workloads().values()
    }


def rollouts(api, namespace):
    """Kubernetes records each pod template that it rolls out: the pools, by the record's name."""
    records = api.list(kinds.REPLICA_SET, namespace) + api.list(
        kinds.CONTROLLER_REVISION, namespace
    )
    return {
        each["metadata"]["name"]: each["metadata"]["labels"][POOL_LABEL]
        for each in records
        if each["metadata"]["ownerReferences"][0]["kind"] != "YurtAppSet"
    }


def test_takeover_restarts_nothing(api, audit, namespace, start_daemon):
    pools = [f"{namespace}-{side}" for side in ("north", "south")]
    for pool in pools:
        api.create(new_node_pool(pool))
    sets = [
        Left(api, manifest, kind, pools)
        for kind in TEMPLATE_KEYS
        for manifest in (
            new_set(namespace, f"alpha-{kind.plural}", dict.fromkeys(pools, 1), kind),
            new_beta_set(namespace, f"beta-{kind.plural}", kind, pools=pools),
        )
    ]
    eventually(lambda: all(is_rolled_out(w) for left in sets for w in left.workloads().values()))
    specs_before, rollouts_before = specs(sets), rollouts(api, namespace)
    assert len(specs_before) == len(rollouts_before) == 8

    def converge():
        for left in sets:
            left.live.converge()

    daemon = start_daemon()
    converge()

    assert (specs(sets), rollouts(api, namespace)) == (specs_before, rollouts_before)
    mark = audit.mark_when_quiet(namespace)
    writes = [each for each in audit.writes(namespace) if each.resource != "yurtappsets/status"]
    accepted = [each.body for each in writes if each.code < 300]
    assert [(set(body), set(body["metadata"]["annotations"])) for body in accepted] == [
        ({"metadata"}, STAMPS)
    ] * 8

    daemon.stop()
    start_daemon().wait_until_started("yurtappset")
    audit.mark_when_quiet(namespace)
    assert audit.writes(namespace, since=mark) == []

    for left in sets:
        left.change_first_pool(replicas=2)
    converge()
    assert sorted(spec["replicas"] for spec in specs(sets).values()) == [1] * 4 + [2] * 4
    assert rollouts(api, namespace) == rollouts_before

    for left in sets:
        left.change_first_pool(replicas=2, image="app:2")
    converge()
    rolled = [
        pool for name, pool in rollouts(api, namespace).items() if name not in rollouts_before
    ]
    assert rolled == pools[:1] * 4
