"""The objects in files are those that kubectl would make of them."""

import json
import re

import pytest
import yaml

from harness import kinds
from harness.api import ApiError
from harness.daemon import coracle
from harness.volumes import new_claim, new_workload, pod_spec
from harness.yurtappset import new_set

SUFFIX = "[bcdfghjklmnpqrstvwxz2456789]{5}"


def render(*objects, flags=()):
    result = coracle("render", "-f-", "--all", "-ojson", *flags, stdin=yaml.safe_dump_all(objects))
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["items"]


def of_kind(objects, kind):
    return [each for each in objects if each["kind"] == kind.name]


def names(objects, kind):
    return [each["metadata"]["name"] for each in of_kind(objects, kind)]


def nameless(obj, prefix):
    return obj | {"metadata": {"generateName": prefix}}


def test_a_job_with_a_generated_name_uses_its_claim():
    job = nameless(new_workload(kinds.JOB, "default", "", pod_spec("data")), "upgrade-")
    text = yaml.safe_dump_all([new_claim("default", "data"), job])

    result = coracle("get", "volumes", "-ojson", "-f-", stdin=text)

    assert (result.returncode, result.stderr) == (0, "")
    assert re.search(f'"upgrade-{SUFFIX}"', result.stdout)


@pytest.mark.parametrize("prefix", ["web-", "w" * 70])
def test_a_generated_name_has_the_form_of_the_server_s(kubectl, prefix):
    manifest = nameless(kinds.CONFIG_MAP.new("", ""), prefix)
    created = kubectl("create", "--dry-run=server", "-ojson", "-f-", stdin=json.dumps(manifest))

    (ours,) = names(render(manifest), kinds.CONFIG_MAP)

    assert re.fullmatch(json.loads(created)["metadata"]["name"][:-5] + SUFFIX, ours)


def test_each_object_with_one_prefix_gets_a_name_of_its_own(tmp_path):
    web = nameless(new_set("", "web", {"north": 1}), "web-")
    later = tmp_path / "later.json"
    later.write_text(json.dumps(web))

    first = render(web, web)
    (taken, _) = names(first, kinds.YURT_APP_SET)
    more = render(web, web, new_set("default", taken, {"north": 1}), flags=["--then", later])

    assert render(web, web) == first
    assert len(of_kind(first, kinds.DEPLOYMENT)) == 2
    assert len(set(names(more, kinds.YURT_APP_SET))) == len(of_kind(more, kinds.DEPLOYMENT)) == 4


@pytest.mark.parametrize(
    ("metadata", "complaint"),
    [
        ({"generateName": ""}, "'metadata.generateName' must be a non-empty string"),
        ({"generateName": "a/"}, "'metadata.generateName' must be a non-empty string"),
        ({"generateName": "Web-"}, "'metadata.generateName' must be at most 253 of"),
        ({"generateName": "web."}, "'metadata.generateName' must be at most 253 of"),
        ({"generateName": "web-", "name": 7}, "'metadata.name' must be a"),
    ],
)
def test_a_prefix_that_the_server_refuses_is_refused(api, namespace, metadata, complaint):
    manifest = new_set("", "web", {"north": 1}) | {"metadata": metadata | {"namespace": namespace}}
    with pytest.raises(ApiError):
        api.create(manifest)

    result = coracle("render", "-f-", stdin=json.dumps(manifest))

    assert (result.returncode, result.stdout) == (1, "")
    assert complaint in result.stderr


def test_of_two_copies_it_keeps_what_kubectl_apply_leaves(api, kubectl, namespace):
    first = kinds.CONFIG_MAP.new(namespace, "twice", data={"both": "1", "first": "1"})
    first["metadata"]["labels"] = {"first": "1"}
    second = kinds.CONFIG_MAP.new(namespace, "twice", data={"both": "2", "second": "2"})
    kubectl("apply", "-f-", stdin=yaml.safe_dump_all([first, second]))
    stored = api.refresh(second)

    (ours,) = of_kind(render(first, second), kinds.CONFIG_MAP)

    assert ours["data"] == stored["data"]
    assert ours["metadata"].get("labels") == stored["metadata"].get("labels")


def test_an_edit_after_a_dump_is_the_same_object_with_the_same_children():
    dump = render(new_set("default", "web", {"north": 1}))
    of_kind(dump, kinds.YURT_APP_SET)[0]["metadata"]["uid"] = uid = "from-the-cluster"
    for child in dump:
        for owner in child["metadata"].get("ownerReferences", []):
            owner["uid"] = uid

    edited = render(*dump, new_set("", "web", {"north": 3}))

    (web,), (north,) = of_kind(edited, kinds.YURT_APP_SET), of_kind(edited, kinds.DEPLOYMENT)
    assert (web["metadata"]["uid"], web["metadata"]["generation"]) == (uid, 2)
    assert names(edited, kinds.DEPLOYMENT) == names(dump, kinds.DEPLOYMENT)
    assert north["spec"]["replicas"] == 3
