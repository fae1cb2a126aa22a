"""What docs/compatibility.md promises, against the files in test/golden.

A `.txt` file has one promise on each line. A folder in `clusters` has an `input.yaml`, and the
`dump.yaml` of what a release made of it. SHA256SUMS seals them all.

To add a flag, a JSON key, a metric or a field of a CRD, run this and review the new lines:

    GOLDEN=add hack/test e2e -n 0 -k test_golden

To add something that is stored, write a new folder's `input.yaml` that produces it, and run the
same. To add a file of promises, create it empty first.

That only appends lines and writes missing dumps. It refuses if a promise is gone or has changed,
or if a sealed file has been edited or deleted. Such a failure is a break: mend the code. Only to
correct a wrong result, edit the line by hand, put the file's new `sha256sum` in SHA256SUMS and say
why in the commit. Never edit a dump, since clusters hold it: a release that has to migrate one
makes the upgrade tests expect exactly those writes, none of them to a pod template.
"""

import base64
import copy
import hashlib
import json
import os
import re
import signal
from contextlib import closing
from functools import cache
from graphlib import TopologicalSorter

import pytest
import yaml

from harness import kinds, rbac, webhook
from harness.agent import Site, applying, config
from harness.cluster import ADMIN_USER, Cluster
from harness.daemon import Daemon, coracle, output_of
from harness.hybrid import DISCOVERY, HUB_CRDS, HYBRID_CRDS, MANIFEST_WORK
from harness.join import join, start_hub_controllers
from harness.monitor import MONITOR_FLAGS, Monitor, get
from harness.paths import CRDS, INSTALL, REPLICATOR, ROOT
from harness.volumes import new_claim, new_workload, pod_spec
from harness.wait import eventually
from harness.yurtappset import LiveSet, new_set

pytestmark = pytest.mark.xdist_group("golden")

GOLDEN = ROOT / "test/golden"
SEALS = GOLDEN / "SHA256SUMS"
IS_ADDING = os.environ.get("GOLDEN") == "add"

CLUSTERS = sorted(each.name for each in (GOLDEN / "clusters").iterdir())
FLAGS = ("--hybrid-trusted-namespaces=ops",)
ENVIRONMENT = {"BUILD_IMAGE_REPOSTORY_DOMAIN": "registry.example"}

# These cannot share a server and a daemon with the rest. Each has its own environment.
OFFLINE_ONLY = {
    "hybrid-agent": {},
    "hybrid-moving": {},
    "hybrid-older-kinds": {},
    "mesh-images": {
        "TCPMESH_DEFAULT_IMAGE_NAME": "mesh:1",
        "PROBE_MESH_IMAGE_NAME": "probe:1",
        "XDS_HOST_IP": "192.0.2.1",
        "XDS_HOST_PORT": "7000",
    },
    "rollouts": {},
    "appservice-pod-template": {},
}

UID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


# The golden files.


def seals():
    return {name: digest for digest, name in map(str.split, SEALS.read_text().splitlines())}


def digest_of(name):
    return hashlib.sha256((GOLDEN / name).read_bytes()).hexdigest()


def seal(name):
    updated = seals() | {name: digest_of(name)}
    SEALS.write_text("".join(f"{updated[each]}  {each}\n" for each in sorted(updated)))


def read_sealed(name):
    if IS_ADDING and name not in seals():
        seal(name)
    assert digest_of(name) == seals().get(name), f"{name} is not as sealed; see the docstring"
    return (GOLDEN / name).read_text(encoding="utf-8")


def require_none(lines, complaint):
    if lines:
        pytest.fail("\n    ".join([complaint, *sorted(lines)]), pytrace=False)


def differences(before, after):
    return [f"{line}  ({'was' if line in before else 'now'})" for line in before ^ after]


def check(name, lines):
    """Fails unless the file has just these lines, in any order."""
    pinned, actual = set(read_sealed(name).splitlines()), set(lines)
    assert actual
    if pinned - actual:
        require_none(differences(pinned, actual), f"A promise in {name} is broken:")
    if IS_ADDING:
        with (GOLDEN / name).open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in sorted(actual - pinned))
        seal(name)
    else:
        require_none(actual - pinned, f"{name} lacks these. GOLDEN=add promises them for good:")


def documents(text):
    return list(yaml.load_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def as_list(objects):
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})


def render(cluster, text, *flags):
    environment = OFFLINE_ONLY.get(cluster, ENVIRONMENT)
    result = coracle("render", "-f-", "-ojson", *FLAGS, *flags, stdin=text, env=environment)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def input_of(cluster):
    return read_sealed(f"clusters/{cluster}/input.yaml")


def converged(cluster):
    """What this build makes of the input. Events expire, so they do not count as stored."""
    state = render(cluster, input_of(cluster), "--all")["items"]
    return [each for each in state if each["kind"] != "Event"]


@cache
def dump_of(cluster):
    name = f"clusters/{cluster}/dump.yaml"
    if IS_ADDING and name not in seals() and not (GOLDEN / name).exists():
        text = yaml.safe_dump_all(converged(cluster), allow_unicode=True, width=100)
        header = f"# As {output_of('version').strip()} stores input.yaml. Never edit it.\n"
        (GOLDEN / name).write_text(header + text, encoding="utf-8")
    return documents(read_sealed(name))


def found_in_source(pattern):
    folders = (ROOT / name for name in ("api", "cmd", "controllers", "lib"))
    texts = (path.read_text() for folder in folders for path in folder.rglob("*.[ch]"))
    found = {match for text in texts for match in re.findall(pattern, text)}
    assert found
    return found


def test_no_sealed_file_is_edited_or_gone():
    assert {name: digest_of(name) for name in seals() if (GOLDEN / name).exists()} == seals()


# The command line.

FLAG = re.compile(r"^  (?:(-\w), )?(--[\w-]+)(?:(?: |\[=)(.+?)\]?)?\n +(.*)$", re.MULTILINE)

SUBJECTS = (
    "appservices appservice asvc tenants tenant volumes volume pvc yurtappsets yurtappset yas"
    " applications application app assemblers assembler appasm deployables deployable hdpl"
    " clusters cluster mcl"
)
INVALID = as_list([kinds.APP_SERVICE.new("shop", "web", spec={})])


def listed_under(heading, text):
    section = text.split(f"\n{heading}:\n")[1].split("\n\n")[0]
    return re.findall(r"^  ([a-z-]+)", section, re.MULTILINE)


def flag_promises(command, text):
    for letter, name, value, prose in FLAG.findall(text.partition("\nExamples:")[0]):
        flag = f"{command} {name}"
        yield f"{flag}: {'takes a value' if value else 'is a switch'}"
        if letter:
            yield f"{flag}: letter {letter}"
        if value.islower():
            yield from (f"{flag}: choice {choice}" for choice in value.split("|"))
        # Several words, or "all", are prose about a default that is not a value.
        if default := re.search(r"\(default: (?!all\))(\S+)\)$", prose):
            yield f"{flag}: default {default[1]}"


def test_commands_and_flags():
    overview = output_of("--help")
    lines = [f"controller {name}" for name in listed_under("Controllers", overview)]
    for command in listed_under("Commands", overview):
        text = output_of(command, "--help")
        operands = re.search(rf"^Usage: coracle {command}(.*)$", text, re.MULTILINE)[1]
        lines += [f"{command}: operands {operands.replace('[FLAGS]', '').strip() or 'none'}"]
        lines += flag_promises(command, text)

    check("commands.txt", lines)


def test_exit_codes():
    """Standard input holds one AppService, which is invalid. There is no kubeconfig."""
    commands = [
        *(f"get {subject} -f -" for subject in SUBJECTS.split()),
        "--help",
        "help run",
        *(f"completion {shell}" for shell in ("bash", "zsh", "fish", "no-such-shell")),
        "manual",
        "version",
        "rbac",
        "manifests",
        "manifests --image a",
        "manifests --image a --crds -",
        "rbac --leader-elect=false --controllers=*,-volumes",
        "describe appservice web -f -",
        "describe appservice absent -f -",
        "get appservices absent -f -",
        "render -f - --controllers volumes",
        "render -f -",
        "render",
        "run",
        "plan",
        "join east",
        "join East",
        "unjoin east",
        "unjoin",
        "rollout status yurtappset/web",
        "rollout no-such-verb yurtappset/web",
        "render -f - --advance soon",
        "no-such-command",
        "get no-such-subject -f -",
        "run --no-such-flag",
        "version -o no-such-format",
    ]

    codes = {each: coracle(*each.split(), stdin=INVALID).returncode for each in commands}

    check("exit-codes.txt", (f"{command}: {code}" for command, code in codes.items()))


# JSON output.

TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "integer",
    float: "real",
    bool: "boolean",
    type(None): "null",
}

# What these hold is a part of some Kubernetes object.
ANY_VALUE = {"before", "after"}
ANY_KEYS = {"object", "labels", "annotations"}


def shape(path, values, key=""):
    """The types of `values` and of all inside them. A "?" marks a key that only some have."""
    if key in ANY_VALUE:
        yield f"{path}: any"
        return
    assert values, f"no fixture fills {path}"
    yield f"{path}: {' or '.join(sorted({TYPES[type(each)] for each in values}))}"

    if lists := [each for each in values if isinstance(each, list)]:
        yield from shape(f"{path}[]", [item for each in lists for item in each])
    mappings = [each for each in values if isinstance(each, dict) and key not in ANY_KEYS]
    for name in {name for each in mappings for name in each}:
        members = [each[name] for each in mappings if name in each]
        yield from shape(f"{path}.{name}{'?' * (len(members) < len(mappings))}", members, name)


def test_json_of_the_commands_that_need_no_cluster():
    names = ("appservice", "volumes", "yurtappset-edited", "hybrid-moving")
    dump = as_list([each for name in names for each in dump_of(name)])

    def ask(question, dump=dump):
        return json.loads(coracle(*question.split(), "-f-", "-ojson", stdin=dump).stdout)

    def envelope(*flags):
        listing = render("appservice", input_of("appservice"), *flags)
        common = ("apiVersion", "kind", "metadata")
        return listing | {
            "items": [{key: each[key] for key in common} for each in listing["items"]]
        }

    rbac_flags = ("--leader-elect", "--workload-admission", "--volume-usage")
    outputs = {
        "version": json.loads(output_of("version", "-ojson")),
        "get appservices": ask("get appservices"),
        "get tenants": ask("get tenants"),
        "get volumes": ask("get volumes"),
        "describe appservice": ask("describe appservice web"),
        "describe volume": ask("describe volume orders"),
        "get yurtappsets": ask("get yurtappsets"),
        "describe yurtappset": ask("describe yurtappset till"),
        "get applications": ask("get applications"),
        "describe application": ask("describe application diary"),
        "get assemblers": ask("get assemblers"),
        "get deployables": ask("get deployables"),
        "get clusters": ask("get clusters"),
        "describe cluster": ask("describe cluster north"),
        "render": envelope(),
        "render --all": envelope("--all"),
        "rbac": json.loads(output_of("rbac", "-ojson", *rbac_flags)),
    }

    samples = {name: [output] for name, output in outputs.items()}
    staged = as_list(dump_of("rollouts"))
    samples["get yurtappsets"].append(ask("get yurtappsets", staged))
    samples["get deployables"].append(ask("get deployables", staged))
    samples["describe yurtappset"].append(ask("describe yurtappset till", staged))
    rolling = new_workload(kinds.DEPLOYMENT, "shop", "web", pod_spec("data"))
    stalling = as_list([new_claim("shop", "data", "ReadWriteOncePod"), rolling])
    samples["get volumes"].append(ask("get volumes", stalling))
    samples["describe volume"].append(ask("describe volume data", stalling))

    check("json.txt", (line for name in samples for line in shape(f"{name} $", samples[name])))


def test_json_of_the_log(tmp_path):
    result = coracle("run", "--log-format=json", f"--kubeconfig={tmp_path / 'absent'}")

    (entry,) = map(json.loads, result.stderr.splitlines())
    del entry["error"]  # It belongs to this message, and messages are not promised.
    assert entry["level"] == "error"
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", entry["time"])
    check("json-log.txt", shape("$", [entry]))


# What is stored.


def leaves(path, value):
    if isinstance(value, dict) and value:
        for key, member in value.items():
            yield from leaves(f"{path}.{key}" if key.isalnum() else f"{path}[{key}]", member)
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from leaves(f"{path}[{index}]", item)
    else:
        yield f"{path} = {json.dumps(value)}"


def identity_of(obj):
    metadata = obj["metadata"]
    return f"{obj['apiVersion']} {obj['kind']} {metadata.get('namespace', '')}/{metadata['name']}"


def stored_lines(objects):
    return {line for each in objects for line in leaves(f"{identity_of(each)} ", each)}


def require_same(frozen, actual):
    require_none(differences(stored_lines(frozen), stored_lines(actual)), "What is stored differs:")


def without_accidents(objects):
    """Without what `render` makes up, and without status, which the upgrade tests cover."""
    text = json.dumps(objects)
    for each in objects:
        metadata = each["metadata"]
        if pool := metadata.get("labels", {}).get("apps.openyurt.io/pool-name"):
            text = text.replace(f'"{metadata["name"]}"', f'"{metadata["name"][:-5]}({pool})"')
    for each in json.loads(text):
        text = text.replace(each["metadata"]["uid"], f"(UID of {identity_of(each)})")

    plain = json.loads(text)
    for each in plain:
        each.pop("status", None)
        del each["metadata"]["generation"], each["metadata"]["creationTimestamp"]
    return plain


ASKED = "coracle.dev/asked-clusters"


def is_stub(obj):
    annotations = obj["metadata"].get("annotations", {})
    return "hybridtemplates" in obj.get("spec", {}) and annotations.get(DISCOVERY) == "enabled"


def drop_new_annotation(objects, frozen, key, gains_it):
    """Takes `key` off each object whose frozen form lacks it, and passes `gains_it`."""
    gaining = {
        identity_of(each)
        for each in frozen
        if key not in each["metadata"].get("annotations", {}) and gains_it(each)
    }
    for each in objects:
        if identity_of(each) in gaining:
            each["metadata"]["annotations"].pop(key, None)


def before_migration(objects, frozen):
    """Without all that a stub or a ManifestWork of 0.1 gains, none of which could touch a pod."""
    bare = {
        identity_of(each): each["metadata"]["generation"]
        for each in frozen
        if each["kind"] == "ManifestWork" and "manifestConfigs" not in each["spec"]
    }
    objects = copy.deepcopy(objects)
    drop_new_annotation(objects, frozen, ASKED, is_stub)
    for work in objects:
        if identity_of(work) not in bare or "manifestConfigs" not in work["spec"]:
            continue
        work["metadata"]["generation"] = bare[identity_of(work)]
        del work["spec"]["manifestConfigs"], work["spec"]["deleteOption"]
        payload, namespace = work["spec"]["workload"]["manifests"]
        assert namespace == kinds.NAMESPACE.new("", payload["metadata"]["namespace"])
        work["spec"]["workload"]["manifests"] = [payload]
        del payload["metadata"]["annotations"]["coracle.dev/template-hash"]
        if not payload["metadata"]["annotations"]:
            del payload["metadata"]["annotations"]
    return objects


# What an upgrade may write in a status, besides conditions. An assembler is no longer Completed
# while a stub is unanswered.
HYBRID_STATUS = re.compile(
    r" \.status\.(componentsReady|observedGeneration|lastUpdateTime|phase"
    r"|perDeployerStatus\[.*?\]\.(lastUpdateTime|reason|message|wasDeployed)) = "
)


NEW_IN_STATUS = re.compile(r" \.status\.(conditions|history)\[")


def is_hybrid_status(line):
    is_hybrid = re.match(r"(app\.k8s|\w+\.hybridapp)\.io/", line)
    return bool(is_hybrid and HYBRID_STATUS.search(line))


@pytest.mark.parametrize("name", CLUSTERS)
def test_the_same_input_is_stored_with_the_same_names_and_hashes(name):
    actual = before_migration(converged(name), dump_of(name))
    # A work gets this as its object is adopted, and not in an upgrade.
    drop_new_annotation(
        actual,
        dump_of(name),
        "coracle.dev/adopt",
        lambda each: each["metadata"]["name"] == "answer",
    )

    require_same(without_accidents(dump_of(name)), without_accidents(actual))


@pytest.mark.parametrize("name", CLUSTERS)
def test_an_upgrade_only_reports_health_and_migrates_wrappers(name):
    state = render(name, as_list(dump_of(name)), "--all")["items"]

    # Every start repeats this Event for each suspended object.
    kept = [each for each in state if each.get("reason") != "Suspended"]
    before = stored_lines(dump_of(name))
    after = stored_lines(before_migration(kept, dump_of(name)))
    allowed = {line for line in after - before if NEW_IN_STATUS.search(line)}
    allowed |= {line for line in after ^ before if is_hybrid_status(line)}
    require_none(differences(before - allowed, after - allowed), "What is stored differs:")


def agent_scenario(site):
    """Has an agent store one of everything, and returns those objects."""
    hub, namespace = site.hub.api, site.api.create(kinds.NAMESPACE.new("", "shop"))
    site.namespace = namespace["metadata"]["name"]
    plain, applied = site.config_map("plain", a="1"), site.config_map("applied", a="1")
    configs = [config(applied, updateStrategy=applying(force=True))]
    work = site.new_work("app", plain, applied, site.config_map("Bad"), manifestConfigs=configs)
    work["metadata"]["annotations"] = {"coracle.dev/adopt": "true"}
    site.reported(hub.create(work))
    with site.offline():  # A work that is replaced unseen looks like a restore.
        hub.patch(work, {"metadata": {"finalizers": None}})
        hub.delete(work)
        hub.create(work)
    work = site.reported(work)

    found = site.config_map("found", a="1")
    found["metadata"]["labels"] = {"app": "found"}
    site.api.create(found)
    spec = {
        "selector": {"matchLabels": {"app": "found"}},
        "componentKinds": [{"kind": "ConfigMap"}],
    }
    search = site.new_work("search", kinds.APPLICATION.new("shop", "search", spec=spec))
    search["metadata"]["annotations"] = {"core.hybridapp.io/source-object": "shop/search"}
    site.withdraw(site.reported(hub.create(search), "True", "Discovered"))

    eventually(lambda: "unwanted-since" in json.dumps(hub.list(kinds.MANIFEST_WORK, site.name)))
    eventually(lambda: json.dumps(site.applied_work(work)["status"]).count('"uid"') == 2)
    (copy_,) = site.api.list(kinds.SECRET, site.home)
    for key, value in copy_["data"].items():
        copy_["data"][key] = json.loads(base64.b64decode(value))
    for result in copy_["data"]["results.json"].values():
        result |= dict.fromkeys(result, "(message)")
    works = hub.list(kinds.MANIFEST_WORK, site.name)
    for each in works:
        each.pop("status", None)
    return [site.applied_work(work), copy_, *works]


def join_scenario(hub):
    """The metadata of what `join` stores on the hub, by which `unjoin` will know it."""
    join(hub, "west", "--namespace=shop,blog")
    made = "managedclusters,namespaces,sa,secrets,leases,roles,rolebindings,clusterroles"
    selector = "app.kubernetes.io/managed-by=coracle-join"
    text = hub.kubectl("get", f"{made},clusterrolebindings", "-A", "-l", selector, "-o", "json")
    items = json.loads(re.sub(r"token-\d+", "token-(serial)", text))["items"]
    return [{key: each[key] for key in ("apiVersion", "kind", "metadata")} for each in items]


def test_what_the_agent_and_join_store(private_cluster, tmp_path):
    private_cluster.install_crds(HUB_CRDS)
    start_hub_controllers(private_cluster)
    with Site(private_cluster, private_cluster, tmp_path) as site:
        admin = private_cluster.tokens[ADMIN_USER]
        site.start(token=admin, hub_token=admin)
        objects = agent_scenario(site) + join_scenario(private_cluster)

    for each in objects:
        for accident in ("managedFields", "resourceVersion", "creationTimestamp", "generation"):
            each["metadata"].pop(accident, None)
    hub_hash = hashlib.sha256(f"https://127.0.0.1:{site.link.port}".encode()).hexdigest()
    text = json.dumps(objects).replace(hub_hash, "(hub hash)").replace(site.name, "east")
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", "(time)", UID.sub("(UID)", text))
    check("agent.txt", stored_lines(json.loads(text)))


def test_marks_of_a_child_that_is_owned_by_label():
    """No controller of Coracle's own has such children, so the replicator makes one."""
    namespace = kinds.NAMESPACE.new("", "shop")
    namespace["metadata"]["labels"] = {"from.replicator.example.com/ops": "true"}
    source = kinds.SECRET.new("ops", "key")
    source["metadata"] |= {"uid": "u-1", "annotations": {"replicator.example.com/to": "!absent"}}
    text = as_list([namespace, source])

    result = coracle("render", "-f-", "-ojson", stdin=text, binary=REPLICATOR)

    check("owner-labels.txt", stored_lines(json.loads(result.stdout)["items"]))


def test_every_key_in_the_source_is_in_a_dump():
    domain = r"(?:coracle\.dev|\w+\.hybridapp\.io|apps\.openyurt\.io)"
    key = rf"{domain}/(?!v\d)(?:[\w.-]*[\w-])?"
    stored = set(re.findall(rf'"({key})"', json.dumps([dump_of(name) for name in CLUSTERS])))
    for name in ("agent.txt", "owner-labels.txt"):
        stored |= set(re.findall(rf"\[({key})\]", read_sealed(name)))

    def is_stored(found):
        is_prefix = found.endswith(("/", "-"))
        return any(each.startswith(found) for each in stored) if is_prefix else found in stored

    missing = [found for found in found_in_source(key) if not is_stored(found)]
    require_none(missing, "No cluster in test/golden has these keys:")


def field_promises(path, schema, is_required=False):
    is_open = schema.get("x-kubernetes-preserve-unknown-fields")
    is_either = schema.get("x-kubernetes-int-or-string")
    kind = schema.get("type", "integer or string" if is_either else "any")
    yield f"{path}: {kind}{', open' * bool(is_open)}{', required' * is_required}"
    yield from (f"{path}: choice {choice}" for choice in schema.get("enum", []))
    if "default" in schema:
        yield f"{path}: default {json.dumps(schema['default'])}"

    for name, field in schema.get("properties", {}).items():
        yield from field_promises(f"{path}.{name}", field, name in schema.get("required", []))
    for key, step in (("items", "[]"), ("additionalProperties", ".*")):
        if key in schema:
            yield from field_promises(path + step, schema[key])


def test_custom_resources():
    lines = []
    for path in CRDS.rglob("*s.yaml"):
        (crd,) = documents(path.read_text())
        spec, kind = crd["spec"], crd["spec"]["names"]["kind"]
        lines += [f"{kind}: {crd['metadata']['name']}, {spec['scope']}"]
        lines += (f"{kind}: short name {each}" for each in spec["names"].get("shortNames", []))
        for version in filter(lambda each: each["served"], spec["versions"]):
            served = f"{kind} {version['name']}"
            lines += (f"{served}: subresource {each}" for each in version.get("subresources", {}))
            lines += field_promises(f"{served} $", version["schema"]["openAPIV3Schema"])

    check("custom-resources.txt", lines)


# With a real API server.


def restore(cluster, objects):
    """Stores a dump, with the server's own UIDs and generations. An unknown field is an error."""
    for namespace in {each["metadata"].get("namespace") for each in objects} - {None}:
        cluster.api.create(kinds.NAMESPACE.new("", namespace))
    texts = {each["metadata"]["uid"]: json.dumps(each) for each in objects}
    mentions = {uid: set(UID.findall(text)) - {uid} for uid, text in texts.items()}
    uids = {}

    def translated(uid, generation=1):
        text = UID.sub(lambda old: uids.get(old[0], old[0]), texts[uid])
        return json.loads(re.sub(r'(?<="observedGeneration": )\d+', str(generation), text))

    def send(method, path, body):
        return cluster.api.request(method, f"{path}?fieldValidation=Strict", body)

    for uid in TopologicalSorter(mentions).static_order():
        obj = translated(uid)
        metadata = obj["metadata"]
        plural = re.sub("(?<=ss)$", "e", obj["kind"].lower()).removesuffix("s") + "s"
        collection = kinds.Kind(obj["apiVersion"], obj["kind"], plural)
        path = collection.path(metadata.get("namespace", ""), metadata["name"])
        del metadata["uid"], metadata["generation"], metadata["creationTimestamp"]

        stored = send("POST", path.rpartition("/")[0], obj)
        uids[uid] = stored["metadata"]["uid"]
        if uid in json.dumps(obj.get("spec")):  # An Application selects by its own UID.
            stored = send("PUT", path, stored | {"spec": translated(uid)["spec"]})
        if status := translated(uid, stored["metadata"].get("generation", 1)).get("status"):
            send("PUT", f"{path}/status", stored | {"status": status})


def plan(cluster, *flags, stdin=""):
    source = f"--kubeconfig={cluster.kubeconfig}"
    return coracle("plan", source, *FLAGS, *flags, stdin=stdin, env=ENVIRONMENT)


@pytest.fixture(scope="module")
def restored():
    """A bare API server with this build's CRDs, which holds the dumps."""
    with Cluster() as cluster:
        cluster.install_crds()
        idle = plan(cluster, "-ojson")
        assert idle.returncode == 0, idle.stderr
        cluster.plan_without_hybrid_crds = json.loads(idle.stdout)
        for folder in (HYBRID_CRDS, MANIFEST_WORK.stand_ins):
            cluster.kubectl("create", "-k", folder, "--validate=false")
        cluster.install_crds(CRDS / "optional")
        shared = (name for name in CLUSTERS if name not in OFFLINE_ONLY)
        restore(cluster, [each for name in shared for each in dump_of(name)])
        yield cluster


@pytest.fixture(scope="module")
def upgraded(restored):
    """A leader on that server, with every port open, that has been through all its queues."""
    flags = (*FLAGS, *MONITOR_FLAGS, *webhook.WEBHOOK_FLAGS, "--leader-elect")
    log_path = restored.folder / "coracle.log"
    with Daemon(restored.daemon_kubeconfig, log_path, *flags, env=ENVIRONMENT) as daemon:
        monitor = Monitor(daemon)
        for name in rbac.controllers():
            eventually(
                lambda name=name: (
                    any(monitor.values("controller_runtime_reconcile_total", controller=name))
                    and not any(monitor.values("workqueue_depth"))
                    and not any(monitor.values("controller_runtime_active_workers"))
                ),
                f"{name} to go through its queue",
            )
        daemon.wait_for_log("certificate loaded")
        yield monitor
        daemon.stop(signal.SIGINT)


HYBRID_KINDS = {"Application", "ApplicationAssembler", "Deployable"}
MIGRATED = [
    "spec.deleteOption",
    "spec.manifestConfigs",
    "spec.workload.manifests[0].metadata.annotations",
    "spec.workload.manifests[1]",  # the Namespace
]


def stubs_of(cluster):
    return [each["metadata"]["name"] for each in dump_of(cluster) if is_stub(each)]


def test_an_upgrade_on_a_real_server_plans_only_health_and_wrappers(restored):
    printed = json.loads(plan(restored, "-ojson").stdout)

    assert printed["summary"]["restarts"] == printed["summary"]["stops"] == []
    for write in printed["writes"]:
        paths = [each["path"] for each in write["changes"]]
        if write["kind"] == "ManifestWork":
            assert write["verb"] == "update"
            assert [
                each.removesuffix('["coracle.dev/template-hash"]') for each in paths
            ] == MIGRATED
        elif write["verb"] == "update":
            assert write["name"] in stubs_of("hybrid")
            assert paths == [f'metadata.annotations["{ASKED}"]']
        else:
            assert write["verb"] == "status"
            is_conditions = all(path.startswith("status.conditions[") for path in paths)
            assert is_conditions or write["kind"] in HYBRID_KINDS


def test_an_upgraded_daemon_writes_only_those_its_lease_and_certificate(restored, upgraded):
    restored.audit.mark_when_quiet()

    writes = [each for each in restored.audit.writes() if each.body.get("reason") != "Suspended"]
    wrappers = [each for each in writes if each.resource == "manifestworks"]
    assert {each.verb for each in wrappers} == {"patch"}
    assert len(wrappers) == len({(each.namespace, each.name) for each in wrappers})

    hybrid = {f"{kind.lower()}s/status" for kind in HYBRID_KINDS} | {"manifestworks"}
    others = [each for each in writes if set(each.body.get("status", {})) != {"conditions"}]
    written = {(write.resource, write.name) for write in others if write.resource not in hybrid}
    stubs = {("deployables", name) for name in stubs_of("hybrid")}
    assert written == {("leases", "coracle"), ("secrets", "coracle-webhook-tls")} | stubs
    assert plan(restored).returncode == 0


def test_json_of_plan(restored):
    # The server refuses an unknown extension. A malformed one reaches the controller.
    changes = read_sealed("changes.yaml").replace('{unknown: "1"}', '{hostnetwork: "1"}')
    result = plan(restored, "-ojson", "-f-", stdin=changes)

    assert result.returncode == 1, result.stderr
    printed = json.loads(result.stdout)
    # A move stops nothing before its target is healthy, but undeploying does.
    undeploy = kinds.HYBRID_DEPLOYABLE.new(
        "hub", "kiosk", spec={"placement": {"placementRef": None}}
    )
    stopping = json.loads(plan(restored, "-ojson", "-f-", stdin=json.dumps(undeploy)).stdout)
    lines = list(shape("$", [printed, stopping, restored.plan_without_hybrid_crds]))
    for verb in printed["summary"]["counts"]:
        writes = [each for each in printed["writes"] if each["verb"] == verb]
        lines += shape(f"$.writes[verb={verb}]", writes)
    check("json-plan.txt", lines)


def test_json_of_rollout_history(restored):
    metadata = restored.api.list(kinds.YURT_APP_SET)[0]["metadata"]
    subject = (f"yurtappset/{metadata['name']}", "-n", metadata["namespace"])
    flags = ("-ojson", f"--kubeconfig={restored.kubeconfig}")
    history = json.loads(output_of("rollout", "history", *subject, *flags))
    for each in history["items"]:
        each["spec"] = {}  # It is a part of some Kubernetes object.

    check("json-rollout.txt", shape("rollout history $", [history]))


def test_objects_of_the_installation(restored, upgraded):
    """An upgrade finds these by name, and cannot change a selector."""
    objects = rbac.printed("--leader-elect", "--workload-admission", "--volume-usage")
    lines = [identity_of(each) for each in objects]
    for each in documents((INSTALL / "operator.yaml").read_text()):
        lines += [identity_of(each)]
        if each["kind"] == "Deployment":
            lines += leaves(f"{identity_of(each)} .spec.selector", each["spec"]["selector"])

    for each in documents(output_of("manifests", "--image=a", "--controllers=appservice")):
        lines += [f"manifests: {identity_of(each)}"]
        if each["kind"] == "Deployment":
            (container,) = each["spec"]["template"]["spec"]["containers"]
            secret = container["env"][0]["valueFrom"]["secretKeyRef"]["name"]
            lines += [f"manifests: the environment is in Secret {secret}"]
            lines += leaves("manifests: Deployment .spec.selector", each["spec"]["selector"])

    # A renewal clears the managed fields, so this is the Lease as it was created.
    lease_kind = kinds.Kind("coordination.k8s.io/v1", "Lease", "leases")
    before_the_start = restored.api.list(kinds.CRD)[0]["metadata"]["resourceVersion"]
    _, lease = next(restored.api.watch(lease_kind, "default", before_the_start))
    assert [each["metadata"]["uid"] for each in restored.api.list(lease_kind, "default")] == [
        lease["metadata"]["uid"]
    ]
    (secret,) = restored.api.list(kinds.SECRET, "default")
    for each in (lease, secret):
        managers = (entry["manager"] for entry in each["metadata"]["managedFields"])
        lines += (f"{identity_of(each)}: field manager {manager}" for manager in managers)
    lines += leaves(f"{identity_of(secret)} .metadata.labels", secret["metadata"]["labels"])
    lines += leaves(f"{identity_of(secret)} .type", secret["type"])
    lines += (f"{identity_of(secret)}: entry {key}" for key in secret["data"])
    check("installation.txt", lines)


def review(restored, upgraded):
    """The webhook's reply to a review, at the path that it says it serves."""
    (secret,) = restored.api.list(kinds.SECRET, "default")
    ca_file = restored.folder / "webhook-ca.crt"
    ca_file.write_bytes(base64.b64decode(secret["data"]["ca.crt"]))
    port = webhook.Webhook(upgraded.daemon, ca_file)
    port.tls.check_hostname = False  # The certificate is for the Service.
    path = upgraded.daemon.wait_for_log("serving webhook")["path"]
    body = json.dumps(webhook.new_review(kinds.POD.new("depot", "probe"))).encode()
    with closing(port.connect()) as connection:
        return path, webhook.post(connection, body, path=path)


def test_routes(restored, upgraded):
    path, reply = review(restored, upgraded)
    replies = {f"webhook POST {path}": reply}
    replies["metrics GET /metrics"] = get(upgraded.metrics_address, "/metrics")
    for probe in ("/healthz", "/readyz"):
        checks = re.findall(r"^\[\+\](\S+)", upgraded.probe(f"{probe}?verbose")[1], re.MULTILINE)
        for target in (probe, *(f"{probe}/{name}" for name in checks)):
            replies[f"probes GET {target}"] = get(upgraded.probe_address, target)

    lines = (f"{route}: {each.status} {each.content_type}" for route, each in replies.items())
    check("routes.txt", lines)


def metric_promises(page):
    for name, kind in re.findall(r"^# TYPE (\S+) (\S+)$", page, re.MULTILINE):
        series = name + "_count" * (kind == "histogram")
        for labels in re.findall(rf"^{series}(\{{.*\}})? \S+$", page, re.MULTILINE):
            names = sorted(re.findall(r'(\w+)="[^"]*"', labels))
            yield f"{name}: {kind} {{{', '.join(names)}}}"


def start_rollout(cluster):
    namespace = cluster.create_namespace()
    policy = kinds.ROLLOUT_POLICY.new(namespace, "careful", spec={"stages": [{"name": "all"}]})
    cluster.api.create(policy)
    manifest = new_set(namespace, "web", {"north": 1})
    manifest["metadata"]["annotations"] = {"coracle.dev/rollout-policy": "careful"}
    LiveSet.create(cluster.api, manifest).converge(pods_run=False).set_image("app:2")


def test_metrics(restored, upgraded, tmp_path):
    review(restored, upgraded)
    start_rollout(restored)
    eventually(lambda: upgraded.values("coracle_rollout_targets"), "the rollout to start")
    powerless = restored.write_kubeconfig(restored.token_with([]))
    with Daemon(powerless, tmp_path / "log", "--controllers=volumes", *MONITOR_FLAGS) as daemon:
        blocked = Monitor(daemon)
        eventually(lambda: blocked.values("coracle_controller_blocked"), "it to be blocked")
        lines = {*metric_promises(blocked.scrape()), *metric_promises(upgraded.scrape())}

    check("metrics.txt", lines)
    scraped = {line.partition(":")[0] for line in lines}
    families = "|".join({name.partition("_")[0] for name in scraped})
    declared = found_in_source(rf'(?:\.name = |\{{)"((?:{families})_\w+)"')
    require_none(declared - scraped, "This test gets no daemon to show these metrics:")
