"""The example in docs/replicator, and with it children that are owned by label."""

import yaml

from harness import kinds, rbac
from harness.daemon import coracle, output_of
from harness.installed import installed
from harness.paths import REPLICATOR
from harness.replicator import (
    SOURCE,
    accept,
    data,
    data_in,
    expect,
    new_source,
    operate_replicator,
)


def test_the_example_renders_one_copy():
    text = output_of("render", "-f", SOURCE / "example.yaml", binary=REPLICATOR)

    (copy,) = yaml.safe_load_all(text)
    assert (copy["metadata"]["namespace"], copy["data"]) == ("shop", {"token": "ZXhhbXBsZQ=="})


def test_string_data_in_a_file_is_read_as_the_server_would_store_it():
    text = (SOURCE / "example.yaml").read_text()
    plain = text.replace("data:\n  token: ZXhhbXBsZQ==", "stringData:\n  token: example")
    assert plain != text

    result = coracle("render", "-f-", stdin=plain, binary=REPLICATOR)

    (copy,) = yaml.safe_load_all(result.stdout)
    assert copy["data"] == {"token": "ZXhhbXBsZQ=="}


def test_the_life_of_a_secret(cluster, tmp_path):
    operate_replicator(cluster, REPLICATOR, tmp_path)


def test_it_keeps_to_the_namespaces_that_it_is_given(cluster, api, tmp_path):
    home, ops, shop, far = map(cluster.create_namespace, ("home", "ops", "shop", "far"))
    accept(api, shop, ops)
    accept(api, far, ops)
    source = api.create(new_source(ops, "!absent", "one"))

    # A copy whose source is out of sight: that proves nothing, whether it exists or not.
    unproven = kinds.SECRET.new(shop, "old", data=data("old"))
    unproven["metadata"]["labels"] = {"coracle.dev/owner-uid": "u-1"}
    unproven["metadata"]["annotations"] = {
        "coracle.dev/owner": f"replicator/secret/{far}/old",
        "coracle.dev/owned-as": f"{shop}/old",
    }
    unproven = api.create(unproven)

    flags = (f"--namespace={ops},{shop}", f"--serviceaccount={home}:copier")
    with installed(cluster, REPLICATOR, *flags) as operator:
        elsewhere = rbac.Permission(far, "", "secrets", "", "get")
        assert rbac.refused(cluster, operator.user, [elsewhere])
        with operator.start(tmp_path / "log") as daemon:
            expect(api, shop, "one")
            assert f"'{far}', which is not watched" in daemon.wait_for_log("invalid")["error"]
            api.delete(source)
            expect(api, shop, None)

    assert data_in(api, far) is None
    assert api.refresh(unproven) == unproven
    assert "forbidden" not in daemon.output()
