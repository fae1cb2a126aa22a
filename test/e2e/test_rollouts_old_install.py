"""Without the RolloutPolicy CRD, or under the roles of release 0.1, which cannot list it."""

import pytest

from harness import kinds, rbac
from harness.hybrid import MANIFEST_WORK, install_dialect, new_deployable
from harness.paths import CRDS
from harness.rollout import approve, new_policy, staged, wait_for_phase
from harness.wait import eventually_equal
from harness.yurtappset import LiveSet, image_of, new_set

pytestmark = pytest.mark.slow

ON_HUB = {"deployers": [{"name": "kubernetes"}]}
CONTROLLERS = "--controllers=yurtappset,deployable"


class Pair:
    """A set and a Deployable, whose templates change together."""

    def __init__(self, api, name, prepare=lambda manifest: manifest):
        self._api, self._name = api, name
        self._set = LiveSet.create(api, prepare(new_set("default", name, {"north": 1})))
        template = kinds.CONFIG_MAP.new("", name, data={"image": "app:1"})
        self._hdpl = api.create(
            prepare(new_deployable("default", name, template, placement=ON_HUB))
        )
        self.objects = self._set.stored, self._hdpl
        self.wait_until_ready_with("app:1")

    def set_image(self, image):
        self._set.set_image(image)
        path = "/spec/hybridtemplates/0/template/data/image"
        self._api.patch(self._hdpl, [{"op": "replace", "path": path, "value": image}])

    def images(self):
        copy = self._api.find(kinds.CONFIG_MAP, "default", self._name) or {}
        return [image_of(self._set.workloads()["north"]), copy["data"]["image"]]

    def conditions(self, type_):
        return [kinds.condition(self._api.refresh(each), type_) for each in self.objects]

    def wait_until_ready_with(self, image):
        eventually_equal(self.images, [image] * 2)
        self._set.converge()
        eventually_equal(
            lambda: [each["status"] for each in self.conditions("Ready")], ["True"] * 2
        )


@pytest.fixture
def hub(private_cluster):
    private_cluster.install_crds(CRDS / "yurtappsets.yaml")
    install_dialect(private_cluster, MANIFEST_WORK)
    private_cluster.start_workload_controllers()
    return private_cluster


def edit_both_pairs(api, cause):
    """The pair that names no policy changes at once. Returns the other, which must be held."""
    plain, careful = Pair(api, "plain"), Pair(api, "careful", staged)

    careful.set_image("app:2")
    plain.set_image("app:2")

    plain.wait_until_ready_with("app:2")
    assert plain.conditions("RolledOut") == [{}, {}]
    for each in careful.objects:
        wait_for_phase(api, each, "Held", f"cannot read RolloutPolicy 'careful': {cause}")
    assert [each["reason"] for each in careful.conditions("Stalled")] == ["RolloutHeld"] * 2
    assert careful.images() == ["app:1"] * 2
    return careful


def create_policy(hub):
    hub.install_crds(CRDS / "rolloutpolicies.yaml")
    hub.api.create(new_policy("default", {"name": "all", "approval": "Manual"}))


def finish_by_the_policy(api, careful):
    for each in careful.objects:
        wait_for_phase(api, each, "AwaitingApproval")
    assert careful.images() == ["app:1"] * 2
    for each in careful.objects:
        approve(api, each)
    careful.wait_until_ready_with("app:2")


def test_a_rollout_is_held_until_the_crd_comes(hub, start_daemon):
    start_daemon(hub.daemon_kubeconfig, CONTROLLERS)
    careful = edit_both_pairs(hub.api, "the CRD 'rolloutpolicies.coracle.dev' is not installed")

    create_policy(hub)

    finish_by_the_policy(hub.api, careful)


def test_a_rollout_is_held_until_the_right_comes(hub, start_daemon):
    create_policy(hub)
    rules = [rule for role in rbac.printed(CONTROLLERS) for rule in role.get("rules", [])]
    old_rules = [
        rule | {"resources": kept}
        for rule in rules
        if (kept := [each for each in rule["resources"] if each != "rolloutpolicies"])
    ]
    start_daemon(hub.write_kubeconfig(hub.token_with(old_rules, "old")), CONTROLLERS)
    careful = edit_both_pairs(hub.api, "the server refuses or fails to list RolloutPolicies")

    hub.api.patch(kinds.CLUSTER_ROLE.new("", "old"), {"rules": rules})

    finish_by_the_policy(hub.api, careful)
