"""Each version of the template is one ControllerRevision."""

from harness import kinds
from harness.wait import eventually_equal
from harness.yurtappset import REVISION_LABEL, LiveSet, image_of, names_of, new_set

POD_SPEC = "workloadTemplate/deploymentTemplate/spec/template/spec"


def roll_to(app_set, image):
    """Returns the name of the revision that the set ends up on."""
    app_set.set_image(image)
    return app_set.converge().status()["currentRevision"]


def test_a_new_template_rolls_every_pool_in_place(web):
    names, first = names_of(web.workloads()), web.status()["currentRevision"]

    second = roll_to(web, "app:2")

    assert web.revisions() == {first: 1, second: 2}
    assert names_of(web.workloads()) == names
    for workload in web.workloads().values():
        assert image_of(workload) == "app:2"
        assert workload["metadata"]["labels"][REVISION_LABEL] == second


def test_a_rollback_reuses_the_revision_and_the_replica_sets(web, api, namespace):
    first = web.status()["currentRevision"]
    second = roll_to(web, "app:2")

    assert roll_to(web, "app:1") == first

    assert web.revisions() == {first: 3, second: 2}
    assert len(api.list(kinds.REPLICA_SET, namespace)) == 4


def test_history_keeps_the_newest_revisions(web):
    web.edit("revisionHistoryLimit", 2)
    *_, third, fourth = (roll_to(web, f"app:{version}") for version in (2, 3, 4))
    eventually_equal(web.revisions, {third: 3, fourth: 4})

    web.edit("revisionHistoryLimit", 0)
    eventually_equal(web.revisions, {fourth: 4})


def test_a_template_with_html_characters_can_be_rolled_back_to(api, audit, namespace, daemon):
    # The server escapes these when it patches a revision, then compares `data` byte for byte.
    command = ["sh", "-c", "cat <in >out && echo \u2028é"]
    manifest = new_set(namespace, "web", {"north": 1})
    template = manifest["spec"]["workloadTemplate"]["deploymentTemplate"]
    template["spec"]["template"]["spec"]["containers"][0]["command"] = command
    web = LiveSet.create(api, manifest).converge()
    first = web.status()["currentRevision"]
    second = roll_to(web, "app:2")

    roll_to(web, "app:1")

    assert web.revisions() == {first: 3, second: 2}
    assert [w for w in audit.writes(namespace, "controllerrevisions") if w.code == 422] == []
    (container,) = web.workloads()["north"]["spec"]["template"]["spec"]["containers"]
    assert container["command"] == command


def test_spelling_out_defaults_changes_nothing(web, audit, namespace):
    revisions, mark = web.revisions(), audit.mark()

    web.edit(f"{POD_SPEC}/dnsPolicy", "ClusterFirst")
    web.edit(f"{POD_SPEC}/volumes", [])
    web.edit(f"{POD_SPEC}/containers/0/resources/requests/cpu", "100m")
    web.converge()

    assert web.revisions() == revisions
    assert audit.summary(namespace, "deployments", mark) == []


def test_a_revision_name_held_by_a_stranger_is_stepped_around(web, api, cluster):
    taken = web.status()["currentRevision"]
    elsewhere = cluster.create_namespace()
    stranger = api.create(kinds.CONTROLLER_REVISION.new(elsewhere, taken, revision=7, data={}))

    twin = LiveSet.create(api, new_set(elsewhere, "web", {"north": 1})).converge()

    assert twin.status()["collisionCount"] == 1
    assert twin.status()["currentRevision"] != taken
    assert api.refresh(stranger) == stranger
    api.delete(kinds.NAMESPACE.new("", elsewhere))
