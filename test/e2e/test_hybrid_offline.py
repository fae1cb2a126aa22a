"""What can be shown of hybrid applications without a server."""

import json

import pytest
import yaml

from harness.daemon import coracle
from harness.hybrid import HOSTING, HYBRID_CRDS, annotations_of, outcomes_of, payload_of
from harness.paths import EXAMPLES, UPSTREAM


def render(*args):
    """The printed objects of each kind."""
    result = coracle("render", "-o", "json", *args)
    assert (result.returncode, result.stderr) == (0, "")
    found = {}
    for obj in json.loads(result.stdout)["items"]:
        found.setdefault(obj["kind"], []).append(obj)
    return found


def test_render_shows_the_whole_outcome_of_an_assembler():
    found = render("--all", "-n", "shop", "-f", EXAMPLES / "hybrid/wiki.yaml")

    (assembler,), (application,) = found["ApplicationAssembler"], found["Application"]
    deployables = {each["metadata"]["name"]: each for each in found["Deployable"]}
    names = ["deployment-shop-wiki", "service-shop-wiki"]
    assert sorted(deployables) == names
    assert assembler["status"]["phase"] == "Completed"
    assert [each["name"] for each in assembler["status"]["hybridDeployables"]] == names
    assert [each["name"] for each in application["status"]["components"]] == names
    for name, (source,) in zip(names, (found["Deployment"], found["Service"]), strict=True):
        hdpl = deployables[name]
        assert hdpl["metadata"]["labels"] == application["spec"]["selector"]["matchLabels"]
        assert hdpl["spec"]["hybridtemplates"][0]["template"]["spec"] == source["spec"]
        # No pod runs here, so the Deployment never gets healthy.
        phase = "Propagated" if source["kind"] == "Deployment" else "Deployed"
        assert outcomes_of(hdpl) == {"shop/kubernetes": phase}
        assert annotations_of(source)[HOSTING] == f"shop/{name}"


def test_render_shows_what_the_examples_send_to_each_cluster():
    wrappers = render("-f", EXAMPLES / "hybrid")["ManifestWork"]

    sent = sorted((each["metadata"]["namespace"], payload_of(each)["kind"]) for each in wrappers)
    expected = ["Application", "ConfigMap", "Deployment", "Service"]
    assert sent == [(cluster, kind) for cluster in ("east", "west") for kind in expected]


def fields_of(schema, path=""):
    """Every field that a schema keeps with its type, and every demand that it makes."""
    kept = {(path, schema["type"])}
    demands = {(path, "required", name) for name in schema.get("required", [])}
    demands |= {
        (path, key, schema[key]) for key in ("format", "minimum", "maximum") if key in schema
    }
    members = {f".{name}": each for name, each in schema.get("properties", {}).items()}
    members |= {
        f"[{key}]": schema[key] for key in ("items", "additionalProperties") if key in schema
    }
    for step, member in members.items():
        if path + step not in (".apiVersion", ".kind", ".metadata"):
            more_kept, more_demands = fields_of(member, path + step)
            kept |= more_kept
            demands |= more_demands
    return kept, demands


def fields_in(path):
    (version,) = yaml.safe_load(path.read_text())["spec"]["versions"]
    return fields_of(version["schema"]["openAPIV3Schema"])


@pytest.mark.skipif(not UPSTREAM.is_dir(), reason="upstream's files are not beside the repository")
@pytest.mark.parametrize(
    "plural", ["applicationassemblers", "deployers", "deployersets", "placementrules"]
)
def test_our_crds_keep_and_accept_all_that_upstream_does(plural):
    (theirs,) = (UPSTREAM / "hybrid/crds").glob(f"*.hybridapp.io_{plural}_crd.yaml")

    our_fields, our_demands = fields_in(HYBRID_CRDS / f"{plural}.yaml")
    their_fields, their_demands = fields_in(theirs)

    assert their_fields - our_fields == set()
    # Upstream drops these two, so no object that it has stored can break a demand on them.
    added = (".status.conditions", ".status.observedGeneration")
    added = tuple(path for path in added if path not in dict(their_fields))
    assert {each for each in our_demands - their_demands if not each[0].startswith(added)} == set()
