"""What `render` and `plan -f` say of objects that the server would refuse."""

import json
import re

import pytest
import yaml

from harness import kinds
from harness.daemon import coracle
from harness.paths import CRDS, UPSTREAM
from harness.schema import refusal
from harness.yurtappset import new_set

VOLUME = {"name": "data", "mountPath": "/data", "size": "1Gi"}

SERVICE = """\
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  name: web
spec:
  image: web:1
  ports:
  - port: 80
    exposur: Outer
"""

MISSPELT = "'spec.ports[0].exposur' is not a known field; did you mean 'exposure'?"


def service(name="web", namespace="default", **spec):
    return kinds.APP_SERVICE.new(namespace, name, spec={"image": "web:1"} | spec)


def as_text(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def render(text, *flags):
    return coracle("render", "-f-", *flags, stdin=text)


def findings(result):
    """The severity, line and message of each."""
    found = re.findall(r"^(\w+): [^:]+:(\d+): \w+ '.*?': (.*)", result.stderr, re.MULTILINE)
    return [(severity, int(line), message) for severity, line, message in found]


@pytest.fixture
def plan(cluster, namespace):
    flags = (f"--kubeconfig={cluster.daemon_kubeconfig}", "-n", namespace)
    return lambda text, *more: coracle("plan", *flags, "-f-", *more, stdin=text)


def test_every_fault_of_every_file_is_named_and_the_rest_is_printed(tmp_path):
    (tmp_path / "a.yaml").write_text(
        SERVICE + "  state: stopped\n  replicas: two\n  env: [{value: 1}]\n  lables: {}\n"
    )
    (tmp_path / "b.json").write_text(as_text(service("good"), service("B")))

    result = coracle("render", "-f", tmp_path)

    assert result.returncode == 1
    assert "name: good" in result.stdout and "name: web" not in result.stdout
    assert f"error: {tmp_path}/a.yaml:9: AppService 'web': {MISSPELT}\n" in result.stderr
    assert f"error: {tmp_path}/b.json:2: AppService 'B': 'metadata.name' must" in result.stderr
    assert [each[1:] for each in findings(result) if each[1] > 9] == [
        (10, "'spec.state' must be Running or Stopped; did you mean 'Stopped'?"),
        (11, "'spec.replicas' must be an integer, not a string"),
        (12, "'spec.env[0].name' is required"),
        (12, "'spec.env[0].value' must be a string, not an integer; put it in quotes"),
        (13, "'spec.lables' is not a known field"),
    ]


def test_a_fault_in_what_identifies_an_object_has_its_line_too():
    wrong_group = SERVICE.replace("coracle.dev", "coracle.de")
    text = "---\n".join([SERVICE.replace("name: web", "name: Web"), wrong_group])

    found = findings(render(text))

    assert [each[1] for each in found] == [4, 9, 11]
    assert found[2][2] == "'apiVersion' is not known; did you mean 'coracle.dev/v1alpha1'?"


@pytest.mark.parametrize("name", ["Shop", "other"])
def test_a_wrong_namespace_has_its_line(name):
    text = SERVICE.replace("  name: web", f"  name: web\n  namespace: {name}")

    _, line, message = findings(render(text, "-n", "shop"))[0]

    assert line == 5
    assert message.startswith(f"'metadata.namespace' is '{name}', ")


@pytest.mark.parametrize("field", ["apiVersion", "kind", "name", "uid"])
def test_an_owner_with_an_empty_field_is_refused_as_by_the_server(api, field):
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "a", "uid": "1", field: ""}
    owned = service()
    owned["metadata"]["ownerReferences"] = [owner]
    url = kinds.APP_SERVICE.path("default") + "?dryRun=All"

    assert "must not be empty" in refusal(api.request, "POST", url, json.dumps(owned).encode())
    assert findings(render(as_text(owned))) == [
        ("error", 1, f"'metadata.ownerReferences[0].{field}' must have at least 1 character")
    ]


def test_every_shipped_crd_is_checked():
    crds = [yaml.load(path.read_text(), yaml.CSafeLoader) for path in CRDS.rglob("*.yaml")]
    objects = [
        {
            "apiVersion": f"{crd['spec']['group']}/{version['name']}",
            "kind": crd["spec"]["names"]["kind"],
            "metadata": {"name": "web", "lables": {}},
        }
        for crd in crds
        for version in crd.get("spec", {}).get("versions", [])
    ]

    found = findings(render(as_text(*objects)))

    lines = [line for _, line, message in found if message.endswith("did you mean 'labels'?")]
    assert lines == list(range(1, len(objects) + 1))


def test_twenty_faults_of_an_object_are_shown():
    result = render(as_text(service(args=list(range(25)))))

    assert len(findings(result)) == 20
    assert result.stderr.endswith("error: <stdin>: AppService 'web': and 5 more\n")


def test_no_value_is_quoted():
    env = "[{name: A, value:hunter2}, {name: B, value: [hunter2]}, {name: C, value=hunter2}"
    env += ", {name: D, value: a,hunter2}]"
    text = f"{SERVICE}  env: {env}\n  type: hunter2\n  alias: hunter2!\n  restartedAt: hunter2\n"

    result = render(text.replace("  name: web", "  name: web\n  labels: {a: hunter2!}"))

    assert len(findings(result)) == 9
    assert "hunter" not in result.stderr


def as_list(text):
    item = text.replace("\n", "\n  ")
    return f"apiVersion: v1\nkind: List\nitems:\n- {{apiVersion: v1, kind: List}}\n- {item}\n"


INDENTED = json.dumps(yaml.safe_load(SERVICE), indent="\t")
OTHER = as_text(service("other", args=["\U0001f600"]))
ALIASED = as_list(SERVICE.replace("- port: 80\n    exposur: Outer", "- *a"))
MERGED = as_list(SERVICE.replace("exposur: Outer", "<<: [{port: 1}, *a]"))

SAVED = {
    "crlf": "\ufeff" + SERVICE.replace("\n", "\r\n"),
    "utf-16": SERVICE,
    "documents": f"# a\n---\n---\nnull\n---\n{as_text(service('other'))}...\n---\n{SERVICE}",
    "list": as_list(SERVICE),
    "json": INDENTED,
    "json-stream": "\ufeff" + OTHER + INDENTED,
    "json-list": OTHER + '{"apiVersion":"v1",\n"kind":"List","items":[' + INDENTED + "]}",
    "alias": ALIASED.replace("items:", "a: &a\n  port: 80\n  exposur: Outer\nitems:"),
    "merge": MERGED.replace("items:", "a: &a\n  exposur: Outer\nitems:"),
    "tagged-merge": as_list(
        SERVICE.replace("exposur: Outer", "!!merge <<: *a\n    !!merge <<: {}")
    ).replace("items:", "a: &a\n  exposur: Outer\nitems:"),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_line_is_right_however_the_file_was_saved(tmp_path, form):
    (tmp_path / "web.yaml").write_bytes(SAVED[form].encode(form if form == "utf-16" else "utf-8"))
    (line,) = (n for n, text in enumerate(SAVED[form].split("\n"), 1) if "exposur" in text)

    assert findings(coracle("render", "-f", tmp_path)) == [("error", line, MISSPELT)]


@pytest.mark.parametrize(
    ("flag", "severity"),
    [
        *((each, "error") for each in ("--validate", "--validate=strict", "--validate=true")),
        ("--validate=warn", "warning"),
        *((each, "") for each in ("--validate=ignore", "--validate=false")),
    ],
)
def test_validate_decides_on_unknown_and_repeated_fields_alone(flag, severity):
    result = coracle("render", flag, "-f-", "--all", stdin=SERVICE + "  image: web:2\n")

    expected = [(severity, 9, MISSPELT), ("warning", 10, "'spec.image' is given twice")]
    assert findings(result) == (expected if severity else [])
    assert result.returncode == (severity == "error")
    assert ("image: web:2" in result.stdout) == (severity != "error")
    assert "exposur:" not in result.stdout
    assert render(as_text(service(replicas=-1)), flag).returncode == 1


def test_a_repeated_key_passes_with_a_warning_since_kubectl_takes_it(kubectl):
    text = json.dumps(service()).replace('"image"', '"image": "a", "image"')

    assert kubectl.run("apply", "--dry-run=server", "-f", "-", stdin=text).returncode == 0
    assert findings(render(text)) == [("warning", 1, "'spec.image' is given twice")]


POD = {"spec": {"containers": [{"name": "web", "resource": {}}]}}
DEPLOYMENT = kinds.DEPLOYMENT.new("default", "web", spec={"template": POD})
DIRECTIVES = {"$setElementOrder/containers": [], "tolerations": None, "$patch": "merge"}


def set_with_patch():
    app_set = new_set("default", "web", {"north": 1})
    patch = {"spec": {"template": {"spec": POD["spec"] | {"$patch": "merge"}}}}
    app_set["spec"]["topology"]["pools"][0]["patch"] = patch
    return app_set


TEMPLATES = {
    "spec.podTemplate": service(podTemplate={"spec": POD["spec"] | DIRECTIVES}),
    "spec.topology.pools[0].patch.spec.template": set_with_patch(),
    "spec.hybridtemplates[0].template.spec.template": kinds.HYBRID_DEPLOYABLE.new(
        "default", "web", spec={"hybridtemplates": [{"template": DEPLOYMENT}]}
    ),
    "spec.template": DEPLOYMENT,
}


@pytest.mark.parametrize("path", TEMPLATES)
def test_an_unknown_field_of_a_pod_template_is_a_warning(path):
    text = as_text(TEMPLATES[path])
    field = f"{path}.spec.containers[0].resource"

    assert findings(render(text)) == [
        ("warning", 1, f"'{field}' is not a known field; did you mean 'resources'?")
    ]
    assert findings(render(text, "--validate=ignore")) == []


def test_the_status_of_a_dump_may_come_from_a_wider_crd():
    written = service() | {"status": {"colour": "red"}}
    dumped = written | {"metadata": written["metadata"] | {"uid": "1", "managedFields": [{"a": 1}]}}
    unknown = "'status.colour' is not a known field"

    assert findings(render(as_text(written))) == [("error", 1, unknown)]
    assert findings(render(as_text(dumped))) == [("warning", 1, unknown)]


@pytest.mark.skipif(not UPSTREAM.is_dir(), reason="other projects' samples are not there")
def test_other_projects_samples_pass():
    folders = {each.parent for each in UPSTREAM.glob("*/examples/**/*.yaml")}

    assert findings(coracle("render", *(f"-f{each}" for each in folders))) == []


@pytest.mark.parametrize("command", ["get", "describe"])
def test_looking_at_files_stays_lenient(command):
    result = coracle(command, "appservices", "web", "-f-", stdin=SERVICE)

    assert (result.returncode, result.stderr) == (0, "")


def stateful(*volumes):
    return {"type": "StatefulSet"} | ({"storage": list(volumes)} if volumes else {})


EDITS = [
    ("spec.type", {}, stateful()),
    ("spec.type", stateful(), {}),
    ("spec.storage", stateful(), stateful(VOLUME)),
    ("spec.storage", stateful(VOLUME), stateful(VOLUME | {"mountPath": "/b"})),
    ("spec.storage", stateful(VOLUME), stateful(VOLUME | {"size": "1G"})),
    ("", stateful(VOLUME), stateful(VOLUME | {"size": 2**31})),
    ("", {}, {"type": "Deployment", "replicas": 2}),
]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [EDITS[0], *(pytest.param(*each, marks=pytest.mark.slow) for each in EDITS[1:])],
)
def test_a_forbidden_change_is_refused_as_by_the_server(
    kubectl, plan, namespace, tmp_path, path, before, after
):
    first, second = (as_text(service("web", namespace, **each)) for each in (before, after))
    (tmp_path / "edit.json").write_text(second)
    kubectl("apply", "-f-", stdin=first)

    results = [
        plan(second, "--controllers=appservice"),
        render(first, "--then", tmp_path / "edit.json"),
        render(first + second),
    ]

    assert kubectl.run("apply", "-f", tmp_path / "edit.json").returncode == bool(path)
    assert [each.returncode for each in results] == ([2, 1, 1] if path else [1, 0, 0])
    for result in results:
        assert [each[2].split("'")[1] for each in findings(result)] == ([path] if path else [])


def test_plan_shows_nothing_for_a_file_that_kubectl_refuses(kubectl, plan, namespace):
    text = as_text(new_set(namespace, "web", {"north": 1}))
    kubectl("apply", "-f-", stdin=text)
    text = text.replace('"topology"', '"topolog"')

    refused, warned = plan(text), plan(text, "--validate=warn")

    message = "'spec.topolog' is not a known field; did you mean 'topology'?"
    assert kubectl.run("apply", "-f-", stdin=text).returncode == 1
    assert (refused.returncode, refused.stdout) == (2, "")
    assert findings(refused) == [("error", 1, message)]
    assert (warned.returncode, findings(warned)) == (1, [("warning", 1, message)])


@pytest.mark.slow
def test_plan_accepts_what_the_clusters_wider_crd_has_stored(private_cluster, tmp_path):
    crd = yaml.safe_load((CRDS / "yurtappsets.yaml").read_text())
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec["properties"] |= {"colour": {"type": "string"}, "revisionHistoryLimit": {"type": "string"}}
    (tmp_path / "crd.json").write_text(json.dumps(crd))
    private_cluster.install_crds(tmp_path / "crd.json")
    app_set = new_set("default", "web", {"north": 1})
    app_set["spec"] |= {"colour": "red", "revisionHistoryLimit": "all"}
    private_cluster.api.create(app_set)

    def plan(**spec):
        text = as_text(app_set | {"spec": app_set["spec"] | spec})
        flag = f"--kubeconfig={private_cluster.daemon_kubeconfig}"
        return coracle("plan", flag, "-f-", stdin=text)

    assert (plan(colour="blue").returncode, findings(plan(colour="blue"))) == (1, [])
    assert plan(revisionHistoryLimit="some").returncode == 2
