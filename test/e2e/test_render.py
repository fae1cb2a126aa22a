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
    # The audit log shows a request with the server's defaults, so these must get them too.
    rendered = [
        json.loads(kubectl("create", "--dry-run=server", "-ojson", "-f-", stdin=json.dumps(each)))
        for each in json.loads(render("-f", example, "-n", namespace, "-o", "json"))["items"]
    ]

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


def write_set(path, name, namespace="", pools=None):
    path.parent.mkdir(exist_ok=True)
    app_set = new_set(namespace, name, pools or {"north": 1})
    path.write_text(json.dumps(app_set) if path.suffix == ".json" else yaml.safe_dump(app_set))
    return path


def owners(output):
    """The namespace and the owner's name of each Deployment printed."""
    return [
        (each["metadata"]["namespace"], each["metadata"]["ownerReferences"][0]["name"])
        for each in yaml.safe_load_all(output)
        if each["kind"] == "Deployment"
    ]


def test_a_folder_stands_for_the_manifests_directly_in_it(tmp_path):
    for name in ("a.yaml", "b.yml", "c.json", "d.txt", ".e.yaml", "sub/f.yaml"):
        write_set(tmp_path / name, name.strip(".")[0])
    (tmp_path / "kustomization.yaml").write_text("resources: [a.yaml]\n")

    assert owners(render("-f", tmp_path)) == [("default", name) for name in "abc"]


def test_the_order_of_the_files_does_not_matter(tmp_path):
    a, b = write_set(tmp_path / "a.yaml", "a"), write_set(tmp_path / "b.yaml", "b", "shop")

    output = render("-f", a, "-f", b)

    assert owners(output) == [("default", "a"), ("shop", "b")]
    assert render("-f", b, "-f", a) == output


def test_kubectl_takes_the_output(kubectl, namespace, tmp_path):
    output = tmp_path / "output.yaml"
    output.write_text(render("-f", EXAMPLES / "yurtappset", "-n", namespace))

    applied = kubectl("apply", "--dry-run=server", "-f", output)

    assert applied.count(" created") == len(list(yaml.safe_load_all(output.read_text())))
    assert "resourceVersion" not in output.read_text()


def test_an_invalid_set_does_not_hold_up_the_others(tmp_path):
    write_set(tmp_path / "bad.yaml", "bad", pools={"a": -1})
    write_set(tmp_path / "good.yaml", "good")

    result = coracle("render", "-f", tmp_path)

    assert (result.returncode, owners(result.stdout)) == (1, [("default", "good")])
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"metadata": {}}, "object 1 (YurtAppSet): 'metadata.name' must be"),
        ({"metadata": {"name": "a", "namespace": "bar"}}, "'bar', but --namespace is 'shop'"),
        ({"metadata": {"name": "a", "namespace": 7}}, "'metadata.namespace' must be a string"),
        (
            {"metadata": {"name": "\x1b[2J", "namespace": "A"}},
            "'\\x1b[2J': 'metadata.namespace' is 'A', which is not a valid",
        ),
        ({"metadata": {"name": "My Shop"}}, "'My Shop': 'metadata.name' must be at most 253"),
        ({"apiVersion": "apps.openyurt.io/v9"}, "'apiVersion' must be apps.openyurt.io/v1"),
    ],
)
def test_an_object_that_no_server_would_store_is_refused(change, complaint):
    app_set = new_set("shop", "web", {}) | change

    result = coracle("render", "-n", "shop", "-f", "-", stdin=json.dumps(app_set))

    assert (result.returncode, result.stdout) == (1, "")
    assert complaint in result.stderr


@pytest.mark.parametrize(
    ("name", "complaint"), [("absent", "No such file"), ("empty", "holds no"), ("big", "larger")]
)
def test_a_path_that_cannot_be_used_is_named(tmp_path, name, complaint):
    (tmp_path / "empty").mkdir()
    with (tmp_path / "big").open("wb") as big:
        big.truncate((64 << 20) + 1)

    result = coracle("render", "-f", tmp_path / name)

    assert (result.returncode, result.stdout) == (1, "")
    assert str(tmp_path / name) in result.stderr and complaint in result.stderr


def test_a_misspelt_kind_is_an_error():
    result = coracle("render", "-f", "-", stdin=WEB.replace("YurtAppSet", "Yurtappset"))

    assert (result.returncode, result.stdout) == (1, "")
    assert "'kind' must be spelled YurtAppSet" in result.stderr


@pytest.mark.parametrize("text", ["", WEB.replace("YurtAppSet", "Other")], ids=["empty", "other"])
def test_input_with_nothing_to_reconcile_gets_a_warning(text):
    result = coracle("render", "-f", "-", stdin=text)

    assert (result.returncode, result.stdout) == (0, "")
    assert "warning: the input holds no YurtAppSet.apps.openyurt.io" in result.stderr
