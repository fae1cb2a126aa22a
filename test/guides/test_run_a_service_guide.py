"""docs/guides/run-a-service.md"""

from harness import kinds
from harness.appservice import LiveService
from harness.guide import Reader
from harness.wait import eventually_equal

PAGE = "docs/guides/run-a-service.md"


def test_the_guide(installed, tmp_path):
    api, masks = installed.api, {r"pod 'web-\w+-\w+'": "POD"}

    with Reader(PAGE, tmp_path, {"home": installed}, masks) as reader:
        reader.read(until="Run a whole app in a restricted namespace")
        web = LiveService.all_in(api, "default")["web"]
        eventually_equal(web.children, {"Service/web", "Ingress/web.public"})
        web.edit(state="Running")
        assert web.converge().status()["readyReplicas"] == 3

        reader.read()

    for kind in (kinds.DEPLOYMENT, kinds.STATEFUL_SET, kinds.INGRESS, kinds.CLAIM):
        eventually_equal(lambda kind=kind: api.list(kind), [])
