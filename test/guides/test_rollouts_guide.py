"""docs/guides/rollouts.md"""

import yaml

from harness import kinds
from harness.guide import Reader, first_block
from harness.hybrid import MANIFEST_WORK, Agents, install_dialect, payload_of
from harness.paths import EXAMPLES
from harness.rollout import wait_for_phase
from harness.wait import eventually_equal
from harness.yurtappset import image_of

PAGE = "docs/guides/rollouts.md"


def test_the_policy_is_that_of_the_example():
    shown = first_block(PAGE, "yaml")

    assert yaml.safe_load(shown) == yaml.safe_load((EXAMPLES / "rollout/policy.yaml").read_text())


def test_the_guide(installed, tmp_path):
    api = installed.api
    install_dialect(installed, MANIFEST_WORK)
    kiosk = kinds.HYBRID_DEPLOYABLE.new("default", "kiosk-deployment")
    image = "/spec/hybridtemplates/0/template/spec/template/spec/containers/0/image"

    def images():
        works = api.list(kinds.MANIFEST_WORK)
        payloads = [(each["metadata"]["namespace"], payload_of(each)) for each in works]
        return {name: image_of(each) for name, each in payloads if each["kind"] == "Deployment"}

    with Reader(PAGE, tmp_path, {"hub": installed}) as reader, Agents(api, MANIFEST_WORK):
        reader.read(until="Over clusters")
        for name in ("clusters.yaml", "kiosk.yaml"):
            installed.kubectl("apply", "-f", EXAMPLES / "hybrid" / name)
        eventually_equal(images, {"east": "httpd:2.4", "west": "httpd:2.4"})

        reader.read(until="Try a policy first")
        api.patch(kiosk, [{"op": "replace", "path": image, "value": "httpd:2.5"}])
        wait_for_phase(api, kiosk, "AwaitingApproval")
        assert images() == {"east": "httpd:2.4", "west": "httpd:2.5"}
        reader.run("coracle rollout approve deployable/kiosk-deployment")
        eventually_equal(images, {"east": "httpd:2.5", "west": "httpd:2.5"})

        reader.read()
