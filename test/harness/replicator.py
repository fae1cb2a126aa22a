"""The example in docs/replicator, as its users meet it."""

import base64
import json
from pathlib import Path

from harness import kinds
from harness.api import Api
from harness.cluster import Cluster
from harness.daemon import coracle
from harness.installed import Installed, installed
from harness.kinds import Object
from harness.paths import ROOT
from harness.wait import eventually, eventually_equal

SOURCE = ROOT / "docs/replicator"
COPY_TO = "replicator.example.com/to"

# Longer than a label's value may be.
NAME = "registry-" + "x" * 100

# Every value starts with this, which is 12 bytes long and so has one form in base64.
MARK = "confidential"


def encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def data(word: str) -> dict[str, str]:
    return {"token": encoded(f"{MARK} {word}"), "empty": ""}


def new_source(namespace: str, to: str, word: str) -> Object:
    source = kinds.SECRET.new(namespace, NAME, data=data(word))
    source["metadata"]["annotations"] = {COPY_TO: to}
    return source


def accept(api: Api, namespace: str, sender: str, value: str | None = "true") -> None:
    labels = {f"from.replicator.example.com/{sender}": value}
    api.patch(kinds.NAMESPACE.new("", namespace), {"metadata": {"labels": labels}})


def data_in(api: Api, namespace: str) -> Object | None:
    return (api.find(kinds.SECRET, namespace, NAME) or {}).get("data")


def expect(api: Api, namespace: str, word: str | None) -> None:
    """Waits until the namespace's Secret has the data for that word, or is gone."""
    eventually_equal(lambda: data_in(api, namespace), data(word) if word else None)


def plan(operator: Installed, status: int, *flags: str) -> str:
    result = coracle("plan", f"--kubeconfig={operator.kubeconfig}", *flags, binary=operator.binary)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def operate_replicator(cluster: Cluster, binary: Path, folder: Path) -> None:
    """The life of one Secret, under only the roles that the program prints. Logs go to `folder`."""
    api = cluster.api
    ops, shop, bank, taken = map(cluster.create_namespace, ("ops", "shop", "bank", "taken"))
    accept(api, shop, ops)
    accept(api, taken, ops)
    accept(api, bank, shop)
    stranger = api.create(kinds.SECRET.new(taken, NAME, data=data("theirs")))
    source = api.create(new_source(ops, "!absent", "one"))
    copy = kinds.SECRET.new(shop, NAME)
    log = folder / "replicator.log"

    def annotate(to: str | None) -> None:
        api.patch(source, {"metadata": {"annotations": {COPY_TO: to}}})

    def warnings() -> str:
        return str([each["message"] for each in api.events(source, "NotReplicated")])

    with installed(cluster, binary) as operator:
        plans = [plan(operator, 1), plan(operator, 1, "-ojson")]
        assert "1 to create" in plans[0]
        assert data_in(api, shop) is None

        with operator.start(log):
            expect(api, shop, "one")
            assert "ownerReferences" not in api.refresh(copy)["metadata"]
            eventually(lambda: f"{taken}/{NAME}' exists" in warnings(), "the stranger's Warning")

            api.patch(source, {"data": data("two")})
            expect(api, shop, "two")
            api.patch(copy, {"data": data("forged")})
            expect(api, shop, "two")
            api.delete(copy)
            expect(api, shop, "two")

            blog = cluster.create_namespace("blog")
            accept(api, blog, ops)
            expect(api, blog, "two")
            accept(api, blog, ops, None)
            expect(api, blog, None)

            # A copy is no source, even with the annotation and a namespace that would accept it.
            api.patch(copy, {"metadata": {"annotations": {COPY_TO: "!absent"}}})
            annotate("not a selector")
            eventually(lambda: f"annotation '{COPY_TO}'" in warnings(), "the selector's Warning")
            assert data_in(api, shop) == data("two")
            annotate(None)
            expect(api, shop, None)
            annotate(f"kubernetes.io/metadata.name in ({shop}, {bank})")
            expect(api, shop, "two")
            assert "Nothing to write" in plan(operator, 0)

        api.patch(source, {"data": data("three")})
        plans += [plan(operator, 1), plan(operator, 1, "-ojson")]
        assert "1 to update" in plans[-2]

        # A Secret's type cannot be changed, so the copy of the earlier source must be replaced.
        api.delete(source)
        source = api.create(new_source(ops, "!absent", "four") | {"type": "example.com/other"})
        with operator.start(log):
            expect(api, shop, "four")
            assert api.refresh(copy)["type"] == "example.com/other"

        api.delete(source)
        plans += [plan(operator, 1), plan(operator, 1, "-ojson")]
        assert "1 to delete" in plans[-2]
        with operator.start(log):
            expect(api, shop, None)

    assert api.refresh(stranger) == stranger
    assert cluster.audit.writes(bank, user=operator.user) == []
    assert [each for each in cluster.audit.writes(user=operator.user) if each.code == 403] == []
    assert "forbidden" not in log.read_text()
    for text in (*plans, log.read_text(), json.dumps(api.list(kinds.EVENT))):
        assert MARK not in text and encoded(MARK) not in text
