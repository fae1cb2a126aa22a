"""Files as people save them give the clean file's result, or a message that names the cause."""

import json
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

import pytest
import yaml

from harness import kinds
from harness.daemon import coracle, output_of
from harness.volumes import new_claim, new_workload, pod_spec
from harness.yurtappset import new_set

CLAIM = new_claim("shop", "data")
USER = new_workload(kinds.DEPLOYMENT, "shop", "user", pod_spec("data"))
WEB = new_set("shop", "web", {"north": 1})
POD = WEB["spec"]["workloadTemplate"]["deploymentTemplate"]["spec"]["template"]["spec"]
POD["containers"][0]["args"] = ["café 東京 🚀", "two\nlines\n"]
OBJECTS = [CLAIM, USER, WEB]


def as_yaml(value):
    return yaml.safe_dump(value, allow_unicode=True)


def as_json(value):
    return json.dumps(value, ensure_ascii=False, indent=4) + "\n"


def windows(text):
    return text.replace("\n", "\r\n")


ENCODINGS = {
    "bom": lambda text: BOM_UTF8 + text.encode(),
    "crlf": lambda text: windows(text).encode(),
    "utf-16le": lambda text: BOM_UTF16_LE + windows(text).encode("utf-16le"),
    "utf-16be": lambda text: BOM_UTF16_BE + windows(text).encode("utf-16be"),
}

LIST = {"apiVersion": "v1", "kind": "List", "metadata": {"resourceVersion": ""}, "items": OBJECTS}
HELM = "---\n# Source: shop/templates/disabled.yaml\n\n" + "".join(
    f"---\n# Source: shop/templates/{each['kind'].lower()}.yaml\n{as_yaml(each)}\n"
    for each in OBJECTS
)
LAYOUTS = {"helm": HELM + "---\n", "yaml-list": as_yaml(LIST), "json-list": as_json(LIST)}


def saved(folder, content):
    path = folder / "My Files (2)" / "café shop.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def results(path):
    return output_of("render", "-f", path), output_of("get", "volumes", "-ojson", "-f", path)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "clean.json"
    path.write_text("".join(map(json.dumps, OBJECTS)))
    rendered, volumes = results(path)
    assert "café 東京" in rendered and '"user"' in volumes
    return rendered, volumes


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_manifests(clean, tmp_path, layout, encoding):
    assert results(saved(tmp_path, ENCODINGS[encoding](LAYOUTS[layout])).parent) == clean


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("dump", [as_yaml, as_json])
def test_a_kubeconfig_and_a_plan(cluster, namespace, tmp_path, dump, encoding):
    def plan(kubeconfig, manifest):
        flags = ["--controllers=yurtappset", f"--namespace={namespace}"]
        result = coracle("plan", *flags, "--kubeconfig", kubeconfig, "-f", manifest)
        assert (result.returncode, result.stderr) == (1, "")
        return [line for line in result.stdout.splitlines() if "Time" not in line]

    config = json.loads(cluster.kubeconfig.read_text())
    stanza = config["clusters"][0]["cluster"]
    del stanza["certificate-authority-data"]
    stanza["certificate-authority"] = "root ca.crt"
    web = WEB | {"metadata": {"name": "web"}}
    manifest = saved(tmp_path, ENCODINGS[encoding](dump(web)))
    kubeconfig = manifest.with_name("kube config")
    kubeconfig.write_bytes(ENCODINGS[encoding](dump(config)))
    authority = BOM_UTF8 + windows(cluster.authority.certificate.read_text()).encode()
    manifest.with_name("root ca.crt").write_bytes(authority)
    plain = tmp_path / "plain.json"
    plain.write_text(json.dumps(web))

    assert plan(kubeconfig, manifest) == plan(cluster.kubeconfig, plain)


UTF16 = ENCODINGS["utf-16le"]
UNREADABLE = {
    "ansi": ("a: 1\nb: café\n".encode("cp1252"), "2:7: incomplete UTF-8 octet sequence; save"),
    "utf-16-unmarked": ("a: 1".encode("utf-16le"), "1:2: found a NUL; save the file as UTF-8"),
    "utf-32": ("a: 1".encode("utf-32"), "1:1: found a NUL; save the file as UTF-8"),
    "utf-16-colours": (UTF16("a: 1\nb: \x1b[0m"), "2:4: found the control character U+001B"),
    "utf-16-json-stream": (UTF16("{}\n{}"), "2:1: did not find expected <document start>; if"),
    "utf-16-json-escape": (UTF16(json.dumps({"a": "🚀"})), "1:10: found invalid Unicode"),
    "joined": ((BOM_UTF8 + b"---\na: 1\n") * 2, "3:1: found a byte order mark"),
    "no-break-space": ("a: 1\nb:\xa02\nc: 3".encode(), "2:3: found a no-break space (U+00A0)"),
    "utf-16-no-break-space": (UTF16("a: 1\n🚀:\xa02\nc: 3"), "2:3: found a no-break space"),
    "utf-16be-indent": (ENCODINGS["utf-16be"]("a: 1\n\u3000\nc: 3"), "2:1: found a full-width"),
    "template": (b"kind: {{ .Values.kind }}", "1:8: a key cannot be a mapping; render a template"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_explained(tmp_path, name):
    content, complaint = UNREADABLE[name]
    path = saved(tmp_path, content)

    result = coracle("render", "-f", path)

    assert (result.returncode, result.stdout) == (1, "")
    assert f"error: {path}:{complaint}" in result.stderr


def unused_beside(workload):
    return coracle("get", "volumes", "--unused", "-f-", stdin=yaml.safe_dump_all([CLAIM, workload]))


@pytest.mark.parametrize(
    ("api_version", "kind", "complaint"),
    [
        ("apps/v1", "deployment", "'kind' must be spelled Deployment"),
        ("apps/v1", "Deploymnet", "'kind' must be spelled Deployment"),
        ("apps/v1", "\uff2a\uff4f\uff42", "'kind' must be of ASCII letters and digits"),
        ("apps.tkestack.io/v1", "Tapp", "'kind' must be spelled TApp"),
        ("extensions/v1beta1", "Deployment", "'apiVersion' must be apps/v1"),
        ("apps/v1beta2", "StatefulSet", "'apiVersion' must be apps/v1"),
        ("v1", "Job", "'apiVersion' must be batch/v1"),
    ],
)
def test_a_mistyped_workload_does_not_leave_its_claim_unused(api_version, kind, complaint):
    result = unused_beside(USER | {"apiVersion": api_version, "kind": kind})

    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"error: <stdin>: {kind} 'user': {complaint}\n"


@pytest.mark.parametrize(
    ("api_version", "kind"), [("batch.example.com/v1", "Job"), ("v1", "Node"), ("v1", "Service")]
)
def test_other_kinds_are_passed_over(api_version, kind):
    result = unused_beside(USER | {"apiVersion": api_version, "kind": kind})

    assert (result.returncode, result.stderr) == (0, "")
    assert "data" in result.stdout
