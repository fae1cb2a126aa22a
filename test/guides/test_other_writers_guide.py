"""docs/guides/other-writers.md"""

from harness import kinds
from harness.guide import Reader
from harness.kinds import path_of
from harness.mutator import Mutator
from harness.wait import eventually

PAGE = "docs/guides/other-writers.md"
MASKS = {r"(?m)^\d+[sm]\w*( \(x\d+ over \w+\))?(?=  )": "LAST-SEEN"}
IMAGE = "/spec/template/spec/containers/0/image"


def send_to_mirror(deployment):
    for container in deployment["spec"]["template"]["spec"]["containers"]:
        container["image"] = "mirror.example/" + container["image"].removeprefix("mirror.example/")


def test_the_guide(installed, tmp_path):
    api = installed.api
    as_updater = path_of(kinds.DEPLOYMENT.new("default", "hello")) + "?fieldManager=image-updater"

    def events(reason):
        return api.list(kinds.EVENT, "default", fieldSelector=f"reason={reason}")

    def webhook_is_gone():
        """The server goes on calling a deleted webhook for a moment."""
        probe = "kubectl create deployment probe --image=probe --dry-run=server || true"
        return "deployment.apps/probe created" in reader.run(probe)

    def revert_until_warned():
        patch = [{"op": "replace", "path": IMAGE, "value": "httpd:2.5"}]
        api.request("PATCH", as_updater, patch, "application/json-patch+json")
        return events("WritesReverted")

    with Reader(PAGE, tmp_path / "reader", {"edge": installed}, MASKS) as reader:
        with Mutator(api, tmp_path, "default", ["deployments"], send_to_mirror):
            reader.read(until="kubectl events")
            eventually(lambda: events("WriteAltered"))
            reader.read(until="Make Coracle try again")
            installed.audit.mark_when_quiet("default")
            reader.run("coracle plan")
        eventually(webhook_is_gone)

        reader.read(until="End a fight with another controller")
        eventually(revert_until_warned)
        reader.read()
