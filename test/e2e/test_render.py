"""`coracle render` shows offline what `coracle run` does."""

import json

import pytest
import yaml

from harness import kinds
from harness.daemon import coracle
from harness.paths import EXAMPLES
from harness.yurtappset import POOL_LABEL, LiveSet, new_set

EXAMPLE_FILES = sorted(set(EXAMPLES.glob("yurtappset/*.yaml")) - set(EXAMPLES.glob("*/kustom*")))
WEB = json.dumps(new_set("default", "web", {"north": 2, "south": 1}))


def render(*args, stdin=""):
    result = coracle("render", *args, stdin=stdin)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def essence(obj):
    """All that Coracle decides about a child, less the name's random end and the owner's uid."""
    metadata = obj["metadata"]
    return {
        "kind": obj["kind"],
        "name": metadata.get("generateName") or metadata["name"],
        "labels": metadata["labels"],
        "annotations": metadata.get("annotations", {}),
        "owners": [owner | {"uid": ""} for owner in metadata["ownerReferences"]],
        **{key: obj.get(key) for key in ("spec", "data", "revision")},
    }


@pytest.mark.parametrize("example", EXAMPLE_FILES, ids=lambda path: path.name)
def test_render_and_run_make_the_same_objects(example, api, kubectl, audit, namespace, daemon):
    rendered = json.loads(render("-f", example, "-n", namespace, "-o", "json"))["items"]

    kubectl("apply", "-n", namespace, "-f", example)

    for stored in api.list(kinds.YURT_APP_SET, namespace):
        LiveSet(api, stored).converge()
    created = [
        essence(write.body)
        for write in audit.writes(namespace)
        if write.verb == "create" and write.resource != "events"
    ]
    assert any(POOL_LABEL in each["labels"] for each in created)
    assert {each["name"]: each for each in map(essence, rendered)} == {
        each["name"]: each for each in created
    }


def test_the_same_input_gives_the_same_bytes():
    first = render("-f", EXAMPLES / "yurtappset")

    assert "kind: Deployment" in first
    assert render("-f", EXAMPLES / "yurtappset") == first


def test_yaml_and_json_output_hold_the_same_objects():
    as_list = json.loads(render("-f", "-", "-o", "json", stdin=WEB))

    assert (as_list["apiVersion"], as_list["kind"]) == ("v1", "List")
    assert sorted(each["kind"] for each in as_list["items"]) == [
        "ControllerRevision",
        "Deployment",
        "Deployment",
    ]
    assert list(yaml.safe_load_all(render("-f", "-", stdin=WEB))) == as_list["items"]


def test_the_final_state_has_status_and_is_a_fixed_point():
    state = render("-f", "-", "--all", "-o", "json", stdin=WEB)

    (app_set,) = (each for each in json.loads(state)["items"] if each["kind"] == "YurtAppSet")
    assert app_set["status"]["poolReplicas"] == {"north": 2, "south": 1}
    assert json.loads(render("-f", "-", "-o", "json", stdin=state))["items"] == []


def test_an_invalid_set_fails_the_command_and_names_the_field():
    result = coracle("render", "-f", "-", stdin=json.dumps(new_set("default", "web", {"a": -1})))

    assert result.returncode == 1
    assert "web" in result.stderr and "topology.pools[0].replicas" in result.stderr


def test_a_malformed_file_is_named_with_line_and_column(tmp_path):
    path = tmp_path / "broken.yaml"
    path.write_text("kind: YurtAppSet\nspec:\n  a: b: c\n")

    result = coracle("render", "-f", path)

    assert (result.returncode, result.stdout) == (1, "")
    assert f"{path}:3:7" in result.stderr
