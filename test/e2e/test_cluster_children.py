"""Cluster-scoped children of a namespaced object, which test/tools/role_keeper.c keeps."""

import re

from harness import kinds
from harness.installed import installed
from harness.paths import ROLE_KEEPER
from harness.wait import eventually, eventually_equal, settled


def test_they_are_kept_pruned_and_collected_under_the_printed_roles(cluster, api, tmp_path):
    home = cluster.create_namespace("home")
    one, two = f"{home}.one", f"{home}.two"
    owner = kinds.CONFIG_MAP.new(home, "roles", data={one: "a", two: "b"})
    owner["metadata"]["labels"] = {"test.io/roles": "yes"}
    owner = api.create(owner)
    log = tmp_path / "log"

    def values() -> list[str | None]:
        roles = [api.find(kinds.CLUSTER_ROLE, "", name) for name in (one, two)]
        return [role["metadata"]["labels"]["value"] if role else None for role in roles]

    def dropped() -> set[str]:
        warnings = str([each["message"] for each in api.events(owner, "FieldsDropped")])
        return set(re.findall(r"does not know rulez of (\w+)", warnings))

    flags = (f"--namespace={home}", f"--serviceaccount={home}:keeper")
    with installed(cluster, ROLE_KEEPER, *flags) as operator:
        with operator.start(log):
            eventually_equal(values, ["a", "b"])
            role = api.refresh(kinds.CLUSTER_ROLE.new("", one))
            assert "ownerReferences" not in role["metadata"]
            api.patch(role, {"metadata": {"labels": {"value": "forged"}}})
            eventually_equal(values, ["a", "b"])
            api.patch(owner, {"data": {two: None}})
            eventually_equal(values, ["a", None])

            api.patch(owner, {"data": {one: "misspelt"}})
            eventually_equal(dropped, {"ClusterRole", "ServiceAccount"})
            eventually(
                lambda: "coracle.dev/admitted" in str(api.find(kinds.SERVICE_ACCOUNT, home, one))
            )
            assert settled(lambda: api.events(owner, "WriteAltered"), 0.3) == []

        api.delete(owner)
        with operator.start(log):
            eventually_equal(values, [None, None])

    writes = cluster.audit.writes(user=operator.user)
    assert [each for each in writes if each.code == 403] == []
    assert "forbidden" not in log.read_text()
