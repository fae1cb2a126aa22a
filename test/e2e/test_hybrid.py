"""Hybrid applications on a real hub, once in each dialect.

The tests of a dialect share one hub, and so one worker. Each has its own namespace and daemon.
"""

import base64
import json

import pytest
import yaml

from harness import hybrid, kinds, rbac
from harness.hybrid import (
    CREATE_ASSEMBLER,
    DISCOVERY,
    HOSTING,
    Agents,
    annotations_of,
    identity_of,
    install_dialect,
    new_deployable,
    outcomes_of,
    payload_of,
    reference_to,
    wait_until_deployed,
)
from harness.paths import EXAMPLES, UPSTREAM
from harness.wait import eventually, eventually_equal

CLUSTERS = ["east", "toronto", "west"]
CONTROLLERS = ["assembler", "application", "deployable"]

ON_HUB = {"deployers": [{"name": "kubernetes"}]}
IN_EAST = {"placementRef": {"name": "east"}}

PASSWORD = base64.b64encode(b"correct horse").decode()


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(each, id=each.name, marks=[pytest.mark.xdist_group(each.name), *marks])
        for each, marks in ((hybrid.MANIFEST_WORK, []), (hybrid.DEPLOYABLE, [pytest.mark.slow]))
    ],
)
def dialect(request):
    return request.param


@pytest.fixture(scope="module")
def hub(dialect):
    with rbac.confined_cluster() as cluster:
        install_dialect(cluster, dialect)
        cluster.start_workload_controllers()
        for name in CLUSTERS:
            cluster.api.create(kinds.NAMESPACE.new("", name))
            cluster.api.create(dialect.new_cluster(name))
        yield cluster


@pytest.fixture
def tenant(hub, dialect, start_daemon):
    with Agents(hub.api, dialect) as agents:
        yield Tenant(hub, dialect, agents, start_daemon)


class Tenant:
    """A new namespace on the hub, with a rule named east, and a daemon that does not trust it."""

    def __init__(self, hub, dialect, agents, start_daemon):
        self.hub, self.api, self.audit = hub, hub.api, hub.audit
        self.dialect = dialect
        self.agents = agents
        self._start_daemon = start_daemon
        self.name = hub.create_namespace("tenant")
        self.api.create(dialect.new_rule(self.name, "east", ["east"]))
        self.start()

    def start(self, *flags):
        self.daemon = self._start_daemon(self.hub.daemon_kubeconfig, *flags)
        for controller in CONTROLLERS:
            self.daemon.wait_until_started(controller)

    def restart(self, *flags):
        self.daemon.stop()
        self.start(*flags)

    def apply_example(self, name):
        """Creates an example's objects, with its rules put into the hub's dialect."""
        for obj in yaml.safe_load_all((EXAMPLES / "hybrid" / name).read_text()):
            if obj["kind"] == "PlacementRule":
                clusters = [target["name"] for target in obj["spec"]["targets"]]
                obj = self.dialect.new_rule(self.name, obj["metadata"]["name"], clusters)
            obj["metadata"]["namespace"] = self.name
            self.api.create(obj)

    def assemble(self, name, on_hub=(), in_east=()):
        remote = [{"cluster": "east", "components": list(in_east)}] if in_east else []
        spec = {"hubComponents": list(on_hub), "managedClustersComponents": remote}
        self.api.create(kinds.ASSEMBLER.new(self.name, name, spec=spec))

    def deploy(self, name, template, placement, **spec):
        hdpl = new_deployable(self.name, name, template, placement=placement, **spec)
        return self.api.create(hdpl)

    def get(self, kind, name):
        return self.api.find(kind, self.name, name) or {}

    def assembly(self, name):
        """Waits for an assembler. Returns Completed, or the reason of its failure."""

        def outcome():
            status = self.get(kinds.ASSEMBLER, name).get("status", {})
            return status["reason"] if status.get("phase") == "Failed" else status.get("phase")

        return eventually(outcome, f"the assembler {name}")

    def components(self, application):
        status = self.get(kinds.APPLICATION, application).get("status", {})
        return sorted(each["name"] for each in status.get("components", []))

    def deployables(self):
        return self.api.list(kinds.HYBRID_DEPLOYABLE, self.name)

    def wrappers(self, cluster=""):
        """Those whose payload is for this namespace."""
        wrappers = self.api.list(self.dialect.wrapper, cluster)
        return [each for each in wrappers if identity_of(payload_of(each))[1] == self.name]

    def payloads(self):
        """The cluster and the kind of each of them."""
        return sorted(
            (each["metadata"]["namespace"], payload_of(each)["kind"]) for each in self.wrappers()
        )

    def place_all(self, placement, target):
        """Moves every Deployable. Returns the accepted writes that this took."""
        mark = self.audit.mark_when_quiet()
        for hdpl in self.deployables():
            self.api.patch(hdpl, [{"op": "add", "path": "/spec/placement", "value": placement}])
        wait_until_deployed(self.api, self.deployables(), target)
        self.audit.mark_when_quiet()
        return [write for write in self.audit.writes(since=mark) if write.code < 300]

    def assert_at_rest(self):
        """Nothing more is written, by this daemon or by the next."""
        mark = self.audit.mark_when_quiet()
        self.restart()
        self.audit.mark_when_quiet()
        assert self.audit.writes(since=mark) == []


def config_map(namespace, name, **data):
    return kinds.CONFIG_MAP.new(namespace, name, data=data)


def secret(namespace, name):
    return kinds.SECRET.new(namespace, name, data={"password": PASSWORD})


def labelled(obj, **labels):
    obj["metadata"]["labels"] = labels
    return obj


def template_of(hdpl):
    return hdpl["spec"]["hybridtemplates"][0]["template"]


def test_a_model_goes_to_its_clusters_and_leaves_with_its_deployables(tenant):
    tenant.apply_example("kiosk.yaml")

    wait_until_deployed(tenant.api, tenant.deployables(), "east/east", "west/west")
    sent = ["ConfigMap", "Deployment", "Service"]
    assert tenant.payloads() == [(cluster, kind) for cluster in ("east", "west") for kind in sent]
    eventually_equal(lambda: tenant.components("kiosk"), ["kiosk-deployment", "kiosk-service"])
    tenant.assert_at_rest()

    for hdpl in tenant.deployables():
        tenant.api.delete(hdpl)
    eventually_equal(tenant.deployables, [])
    assert tenant.payloads() == []
    assert tenant.get(kinds.CONFIG_MAP, "kiosk-pages")


def test_a_daemon_for_one_namespace_reaches_the_clusters_and_no_other_tenant(tenant):
    tenant.restart(f"--namespace={tenant.name}")
    other = tenant.hub.create_namespace("other")
    template = {"apiVersion": "v1", "kind": "ConfigMap"}
    stranger = tenant.api.create(new_deployable(other, "notes", template, placement=ON_HUB))

    tenant.apply_example("wiki.yaml")
    assert tenant.assembly("wiki") == "Completed"
    wait_until_deployed(tenant.api, tenant.deployables(), f"{tenant.name}/kubernetes")
    tenant.place_all(IN_EAST, "east/east")

    assert {cluster for cluster, _ in tenant.payloads()} == {"east"}
    assert tenant.audit.writes(other) == []
    tenant.api.delete(stranger)


def test_an_assembled_application_moves_to_a_cluster_and_back(tenant):
    here = f"{tenant.name}/kubernetes"
    tenant.apply_example("wiki.yaml")
    assert tenant.assembly("wiki") == "Completed"
    wait_until_deployed(tenant.api, tenant.deployables(), here)
    originals = {kind: tenant.get(kind, "wiki") for kind in (kinds.SERVICE, kinds.DEPLOYMENT)}

    out = tenant.place_all(IN_EAST, "east/east")
    wrappers = {payload_of(each)["kind"]: each for each in tenant.wrappers("east")}
    assert "clusterIP" not in payload_of(wrappers["Service"])["spec"]
    back = tenant.place_all(ON_HUB, here)

    for kind, original in originals.items():
        local = (tenant.name, kind.plural, "wiki")
        remote = ("east", tenant.dialect.wrapper.plural, wrappers[kind.name]["metadata"]["name"])
        assert writes_to(out, local, remote) == [("create", remote), ("delete", local)]
        assert writes_to(back, local, remote) == [("create", local), ("delete", remote)]
        assert unassigned(tenant.get(kind, "wiki")["spec"]) == unassigned(original["spec"])
    assert tenant.payloads() == []
    tenant.assert_at_rest()


def test_an_object_released_as_the_manual_says_outlives_its_deployable(tenant):
    original = tenant.api.create(config_map(tenant.name, "kept", a="1"))
    tenant.assemble("kept", on_hub=[reference_to(original)])
    assert tenant.assembly("kept") == "Completed"
    (hdpl,) = tenant.deployables()
    wait_until_deployed(tenant.api, [hdpl], f"{tenant.name}/kubernetes")

    tenant.api.patch(tenant.get(kinds.ASSEMBLER, "kept"), {"spec": {"hubComponents": []}})
    eventually_equal(lambda: tenant.components("kept"), [])
    tenant.api.patch(hdpl, {"spec": {"placement": None}})
    tenant.audit.mark_when_quiet()
    tenant.api.patch(original, {"metadata": {"labels": None, "annotations": None}})
    tenant.audit.mark_when_quiet()
    tenant.api.delete(hdpl)

    eventually_equal(tenant.deployables, [])
    assert tenant.get(kinds.CONFIG_MAP, "kept")["metadata"]["uid"] == original["metadata"]["uid"]


def writes_to(writes, *objects):
    """The verb and object of each write to one of these, in order."""
    every = [(each.verb, (each.namespace, each.resource, each.name)) for each in writes]
    return [(verb, obj) for verb, obj in every if obj in objects]


def unassigned(spec):
    return {key: value for key, value in spec.items() if not key.startswith("clusterIP")}


def test_parts_found_in_a_cluster_are_assembled_and_brought_home(tenant):
    tenant.agents.plant("east", labelled(config_map(tenant.name, "rates", a="1"), app="payroll"))
    tenant.agents.plant("east", config_map(tenant.name, "holidays", b="2"))
    tenant.apply_example("payroll.yaml")
    eventually_equal(lambda: tenant.components("payroll"), [f"configmap-{tenant.name}-rates"])

    application = tenant.get(kinds.APPLICATION, "payroll")
    tenant.api.patch(application, {"metadata": {"annotations": {CREATE_ASSEMBLER: "true"}}})
    tenant.assemble("by-name", in_east=[reference_to(config_map(tenant.name, "holidays"))])

    assert [tenant.assembly(name) for name in ("payroll", "by-name")] == ["Completed"] * 2
    data = [{"b": "2"}, {"a": "1"}]
    eventually_equal(lambda: [template_of(each).get("data") for each in tenant.deployables()], data)
    eventually_equal(tenant.payloads, [("east", "ConfigMap")] * 2)
    rules = tenant.api.list(tenant.dialect.rule, tenant.name)
    assert [each["metadata"]["name"] for each in rules] == ["east"]

    tenant.place_all(ON_HUB, f"{tenant.name}/kubernetes")
    home = tenant.api.list(
        kinds.CONFIG_MAP, tenant.name, fieldSelector="metadata.name!=kube-root-ca.crt"
    )
    assert [each["data"] for each in home] == data
    assert tenant.payloads() == []
    tenant.assert_at_rest()


def test_an_application_deleted_while_the_daemon_was_down_leaves_no_wrapper(tenant):
    tenant.apply_example("payroll.yaml")
    eventually_equal(tenant.payloads, [(cluster, "Application") for cluster in CLUSTERS])
    tenant.assert_at_rest()
    tenant.daemon.stop()

    tenant.api.delete(tenant.get(kinds.APPLICATION, "payroll"))
    assert not tenant.get(kinds.APPLICATION, "payroll")
    tenant.start()

    eventually_equal(tenant.payloads, [])


def role_binding(namespace):
    group = "rbac.authorization.k8s.io"
    kind = kinds.ROLE_BINDING if namespace else kinds.CLUSTER_ROLE_BINDING
    return kind.new(
        namespace,
        "promotion",
        roleRef={"apiGroup": group, "kind": "ClusterRole", "name": "view"},
        subjects=[{"apiGroup": group, "kind": "User", "name": "tenant"}],
    )


class Confinement:
    """What a tenant must not get at, and what each request for it has to end in."""

    def __init__(self, tenant):
        self.tenant = tenant
        self.api = tenant.api
        self.other = tenant.hub.create_namespace("other")
        self.own_secret = self.api.create(secret(tenant.name, "key"))
        self.foreign = self.api.create(config_map(self.other, "private", password=PASSWORD))
        self.binding = self.api.create(role_binding(tenant.name))
        self.assemblers = {}
        self.deployables = {}

    def wrap(self, payload, cluster="east"):
        name = f"{self.tenant.name}-{payload['kind'].lower()}"
        wrapper = self.tenant.dialect.new_wrapper(cluster, name, payload)
        return reference_to(self.api.create(wrapper))

    def assemble(self, name, reason, **components):
        self.tenant.assemble(name, **{place: [ref] for place, ref in components.items()})
        self.assemblers[name] = reason

    def deploy(self, name, reason, template, placement, **spec):
        self.tenant.deploy(name, template, placement, **spec)
        self.deployables[name] = [reason]

    def ask_as_components(self, wrapped):
        refused = {
            "secret": ("SecretNotCaptured", self.own_secret),
            "foreign": ("CrossNamespace", self.foreign),
            "absent": ("CrossNamespace", config_map(self.other, "absent")),
            "rbac": ("KindNotAllowed", self.binding),
            "namespace": ("KindNotAllowed", kinds.NAMESPACE.new("", self.other)),
        }
        for name, (reason, obj) in refused.items():
            self.assemble(f"hub-{name}", reason, on_hub=reference_to(obj))
            self.assemble(f"stub-{name}", reason, in_east=reference_to(obj))
            if name in wrapped:
                self.assemble(f"wrapped-{name}", reason, in_east=wrapped[name])
        self.assemble("wrapper-on-hub", "KindNotAllowed", on_hub=wrapped["foreign"])
        elsewhere = self.wrap(config_map(self.tenant.name, "elsewhere"), "west")
        self.assemble("wrapper-elsewhere", "CrossNamespace", in_east=elsewhere)

    def ask_as_templates(self):
        mine = self.tenant.name
        bundle = {"apiVersion": "v1", "kind": "List", "items": [role_binding("")]}
        wrapper = self.tenant.dialect.new_wrapper(mine, "nested", role_binding(""))
        refused = {"role": role_binding(mine), "cluster-role": role_binding("")}
        for name, template in (refused | {"list": bundle, "wrapper": wrapper}).items():
            self.deploy(f"hub-{name}", "KindNotAllowed", template, ON_HUB)
            self.deploy(f"east-{name}", "KindNotAllowed", template, IN_EAST)
        self.deploy("east-foreign", "CrossNamespace", config_map(self.other, "new"), IN_EAST)

    def ask_through_deployers(self):
        self.api.create(
            kinds.DEPLOYER.new(
                self.tenant.name, "wide", spec={"type": "kubernetes", "scope": "Cluster"}
            )
        )
        wide = {"deployers": [{"name": "wide"}]}
        self.deploy("wide", "CrossNamespace", config_map(self.other, "new"), wide)
        theirs = {"deployers": [{"name": "kubernetes", "namespace": self.other}]}
        self.deploy("theirs", "CrossNamespace", config_map("", "new"), theirs)

    def ask_as_dependencies(self, wrapped):
        refused = {
            "foreign": reference_to(self.foreign),
            "rbac": reference_to(self.binding),
            "wrapped-foreign": wrapped["foreign"],
            "wrapped-rbac": wrapped["rbac"],
        }
        for name, ref in refused.items():
            for place, placement in (("hub", ON_HUB), ("east", IN_EAST)):
                full = f"needs-{name}-{place}"
                harmless = config_map("", full)
                self.deploy(full, "DependencyFailed", harmless, placement, dependencies=[ref])

    def ask_the_agent(self):
        """For a Secret by a stub written by hand, and for other namespaces by discovery."""
        tenant = self.tenant
        tenant.agents.plant("east", secret(tenant.name, "remote"))
        tenant.agents.plant("east", labelled(secret(self.other, "remote"), app="anything"))
        stub = kinds.SECRET.new(tenant.name, "remote")
        hdpl = new_deployable(tenant.name, "stub", stub, placement=IN_EAST)
        hdpl["metadata"]["annotations"] = {DISCOVERY: "enabled"}
        self.api.create(hdpl)
        self.deployables["stub"] = ["SecretNotCaptured"]

        spec = {
            "selector": {"matchLabels": {"app": "anything"}},
            "componentKinds": [{"group": "core", "kind": "Secret"}],
        }
        wide = kinds.APPLICATION.new(tenant.name, "wide", spec=spec)
        wide["metadata"]["annotations"] = {
            DISCOVERY: "enabled",
            f"{DISCOVERY}-clusterscoped": "true",
        }
        stored = self.api.create(wide)
        eventually(lambda: self.api.events(stored, "ClusterScopeIgnored"))

    def assert_refused(self):
        tenant = self.tenant
        assert {name: tenant.assembly(name) for name in self.assemblers} == self.assemblers
        eventually_equal(
            lambda: {
                each["metadata"]["name"]: list(outcomes_of(each).values())
                for each in tenant.deployables()
            },
            self.deployables,
        )


def test_a_tenant_is_confined(tenant):
    # Even an administrator's slip in the kind list must not open the way to RBAC.
    tenant.restart("--hybrid-kinds=RoleBinding.rbac.authorization.k8s.io")
    mark = tenant.audit.mark_when_quiet()
    case = Confinement(tenant)
    wrapped = {
        "secret": case.wrap(secret(tenant.name, "key")),
        "foreign": case.wrap(config_map(case.other, "private", password=PASSWORD)),
        "rbac": case.wrap(role_binding(tenant.name)),
    }

    case.ask_as_components(wrapped)
    case.ask_as_templates()
    case.ask_through_deployers()
    case.ask_as_dependencies(wrapped)
    case.ask_the_agent()
    case.assert_refused()
    assert tenant.components("wide") == []

    # Marks on an object in another namespace do not make it a child.
    marks = {
        "labels": {"core.hybridapp.io/controlled-by": "hybriddeployable", HOSTING: "wide"},
        "annotations": {HOSTING: f"{tenant.name}/wide"},
    }
    tenant.api.patch(case.foreign, {"metadata": marks})
    tenant.audit.mark_when_quiet()
    for hdpl in tenant.deployables():
        tenant.api.delete(hdpl)
    eventually_equal(tenant.deployables, [])

    writes = tenant.audit.writes(since=mark)
    assert {write.namespace for write in writes} == {tenant.name, *CLUSTERS}
    assert not {write.resource for write in writes} & {"secrets", "rolebindings"}
    assert [write for write in writes if PASSWORD in json.dumps(write.body)] == []
    assert PASSWORD not in tenant.daemon.output()
    sent = [
        payload_of(write.body)
        for write in writes
        if write.verb == "create" and write.namespace in CLUSTERS
    ]
    assert {each["metadata"]["namespace"] for each in sent} == {tenant.name}
    assert {each["kind"] for each in sent} <= {"Application", "ConfigMap", "Secret"}
    assert not any(f"{DISCOVERY}-clusterscoped" in annotations_of(each) for each in sent)
    tenant.api.delete(tenant.get(kinds.APPLICATION, "wide"))
    tenant.audit.mark_when_quiet()


def test_a_trusted_namespace_is_not_confined(tenant):
    other = tenant.hub.create_namespace("other")
    tenant.assemble("keys", on_hub=[reference_to(tenant.api.create(secret(other, "key")))])
    assert tenant.assembly("keys") == "CrossNamespace"

    tenant.restart(f"--hybrid-trusted-namespaces={tenant.name}")

    eventually_equal(lambda: tenant.assembly("keys"), "Completed")
    (hdpl,) = tenant.deployables()
    assert template_of(hdpl)["data"] == {"password": PASSWORD}
    wait_until_deployed(tenant.api, [hdpl], f"{other}/kubernetes")
    tenant.api.delete(tenant.get(kinds.ASSEMBLER, "keys"))
    tenant.api.delete(hdpl)
    eventually_equal(lambda: tenant.api.list(kinds.SECRET, other), [])


def upstream_crds(dialect):
    """All but those of the other dialect, which would be preferred or go unused."""
    unused = "apps.open-cluster" if dialect == hybrid.MANIFEST_WORK else "0000_00_"
    return [path for path in (UPSTREAM / "hybrid/crds").iterdir() if unused not in path.name]


@pytest.mark.skipif(not UPSTREAM.is_dir(), reason="upstream's files are not beside the repository")
@pytest.mark.slow
def test_upstream_models_under_upstream_crds(tenant, request):
    tenant.daemon.stop()
    request.addfinalizer(lambda: install_dialect(tenant.hub, tenant.dialect))
    # Only the last call waits, but it waits for all.
    *most, last = upstream_crds(tenant.dialect)
    tenant.hub.kubectl("apply", *(f"--filename={path}" for path in most))
    tenant.hub.install_crds(last)
    tenant.start()

    for model in ("guestbook", "bookinfo"):
        path = UPSTREAM / f"hybrid/examples/{model}-model.yaml"
        tenant.hub.kubectl("apply", "-n", tenant.name, "-f", path)

    deployables = tenant.deployables()
    wait_until_deployed(tenant.api, deployables, "toronto/toronto")
    wrappers = tenant.wrappers()
    assert len(wrappers) == len(deployables) == 20
    assert {annotations_of(each)[HOSTING]: payload_of(each).get("spec") for each in wrappers} == {
        f"{tenant.name}/{each['metadata']['name']}": template_of(each).get("spec")
        for each in deployables
    }
    eventually_equal(lambda: len(tenant.components("ham-sample-gbapp")), 6)
    tenant.assert_at_rest()
    tenant.daemon.stop()
