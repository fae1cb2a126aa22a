"""The life of AppServices on a real control plane."""

import json

import pytest
import yaml

from harness import kinds
from harness.appservice import LiveService
from harness.paths import EXAMPLES
from harness.wait import eventually, eventually_equal

WEB = {
    "image": "web:1",
    "ports": [{"port": 80}, {"port": 443, "exposure": "Outer"}],
    "routes": [
        {"name": "plain", "host": "a.example", "port": 80},
        {"name": "secure", "host": "b.example", "port": 443},
    ],
}

MESH_IMAGES = {"TCPMESH_DEFAULT_IMAGE_NAME": "mesh:1", "PROBE_MESH_IMAGE_NAME": "probe:1"}

# Between them: every optional field, quantities that the server respells and zeros that it drops.
EVERYTHING = {
    "front": {
        "image": "example.com:5000/front",
        "alias": "Front",
        "tenantName": "Ferries",
        "restartedAt": "2026-01-02T03:04:05Z",
        "command": ["/front"],
        "args": [""],
        "imagePullSecrets": [{"name": "registry"}],
        "serviceAccountName": "front",
        "nodeSelector": {"disk": "ssd", "spare": ""},
        "env": [
            {"name": "EMPTY", "value": ""},
            {"name": "A", "valueFrom": {"configMapKeyRef": {"name": "a", "key": "a"}}},
        ],
        "resources": {"requests": {"cpu": 0, "memory": "0.5Gi"}, "limits": {"memory": 10**9}},
        "readinessProbe": {"httpGet": {"port": 80}, "initialDelaySeconds": 0},
        "livenessProbe": {"exec": {"command": ["true"]}, "periodSeconds": 3, "timeoutSeconds": 2},
        "ports": [
            {"port": 80, "exposure": "Both"},
            {"port": 53, "protocol": "UDP", "exposure": "Outer"},
            {"port": 53, "exposure": "Outer"},
        ],
        "outerServiceType": "LoadBalancer",
        "routes": [
            {"name": "a", "host": "*.example.com", "port": 80, "path": "/a", "tlsSecretName": "a"},
            {"name": "b", "host": "b.example", "port": 80, "ingressClassName": "edge"},
            {"name": "c", "host": "c.example", "port": 80, "annotations": {"a": "b", "c": ""}},
        ],
        "configFiles": [{"name": "empty", "mountPath": "/etc/empty", "content": ""}],
        "dependencies": [{"name": "store", "envPrefix": "DB"}, {"name": "far"}],
        "dependencyMode": "Mesh",
        "extensions": {
            "hostname": "front",
            "selectnode": "node-1",
            "hostnetwork": "TRUE",
            "schedulername": "other",
            "cpulimit": "2000",
            "startup_sequence": "true",
        },
    },
    "store": {
        "type": "StatefulSet",
        "image": "store:1",
        "version": "one",
        "os": "Windows",
        "ports": [{"port": 5000, "exposure": "Both"}, {"port": 5001, "targetPort": 5000}],
        "outerServiceType": "NodePort",
        "livenessProbe": {"tcpSocket": {"port": 5000}, "failureThreshold": 1},
        "storage": [
            {"name": "a", "mountPath": "/a", "size": "1.5Gi", "storageClassName": "fast"},
            {"name": "b", "mountPath": "/b", "size": 1000, "storageClassName": ""},
        ],
        "exports": [
            {
                "name": "KEY",
                "valueFrom": {"secretKeyRef": {"name": "a", "key": "a", "optional": False}},
            }
        ],
        "extensions": {"cpurequest": "1000"},
        "podSecurity": "Restricted",
    },
    "rich": {
        "image": "rich:1",
        "envFrom": [{"prefix": "A_", "secretRef": {"name": "a", "optional": False}}],
        "volumes": [
            {"name": "a", "mountPath": "/a", "claimName": "a", "readOnly": False},
            {"name": "b", "mountPath": "/b", "secretName": "b", "subPath": "b"},
            {"name": "c", "mountPath": "/c", "configMapName": "c"},
        ],
        "podSecurity": "Restricted",
        "runAsUser": 7,
        "podTemplate": yaml.safe_load("""
            metadata: {labels: {team: a}, annotations: {empty: ""}}
            spec:
              serviceAccount: old-spelling
              hostPID: false
              securityContext: {runAsGroup: 0}
              terminationGracePeriodSeconds: 0
              tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 0}]
              topologySpreadConstraints:
              - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}
              volumes:
              - {name: tmp, emptyDir: {sizeLimit: 1024Mi}}
              - {name: bare}
              - {name: token, projected: {sources: [serviceAccountToken: {path: token}]}}
              initContainers:
              - {name: migrate, args: [migrate]}
              - {name: native, image: native, restartPolicy: Always, resources: {}}
              containers:
              - name: proxy
                image: proxy
                ports: [{containerPort: 1}, {containerPort: 2, name: two}]
                volumeMounts: [{name: tmp, mountPath: /a}, {name: tmp, mountPath: /b}]
              - name: rich
                startupProbe: {grpc: {port: 1}}
                lifecycle: {preStop: {httpGet: {port: 1}}}
                resources: {limits: {example.com/gpu: 1}}
                securityContext: {readOnlyRootFilesystem: false}
                env:
                - name: MEMORY
                  valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}
        """),
    },
    "far": {
        "type": "ThirdParty",
        "ports": [{"port": 9, "exposure": "Both"}, {"port": 7, "protocol": "SCTP"}],
        "endpoints": [
            {"ip": "192.0.2.9"},
            {"ip": "192.0.2.10"},
            {"ip": "2001:db8::1", "ready": False},
        ],
    },
    "bare": {"type": "StatefulSet", "image": "bare:1", "upgradeMethod": "OnDelete"},
}


def uids(objects):
    return {each["metadata"]["uid"] for each in objects}


def test_the_examples_become_ready_and_scale(api, kubectl, audit, namespace, daemon):
    kubectl("-n", namespace, "apply", "-f", EXAMPLES / "appservice")
    kubectl("-n", namespace, "wait", "--for=condition=Ready", "asvc", "--all", "--timeout=60s")

    table = kubectl("-n", namespace, "get", "coracle").splitlines()
    assert [line.split()[:-1] for line in table] == [
        ["NAME", "TYPE", "STATUS", "READY", "DESIRED", "VERSION"],
        ["hello", "Deployment", "running", "1", "1", "2.4"],
        ["ledger", "StatefulSet", "running", "1", "1", "11.4"],
        ["mail", "ThirdParty", "running", "1", "1"],
        ["tickets", "Deployment", "running", "2", "2", "3.1"],
    ]
    services = LiveService.all_in(api, namespace)
    assert services["hello"].children() == {"Deployment/hello", "Service/hello"}
    order = [(write.resource, write.name) for write in audit.writes(namespace)]
    for needed in (("statefulsets", "ledger"), ("endpoints", "mail")):
        assert order.index(needed) < order.index(("deployments", "tickets"))

    for name in ("tickets", "ledger"):
        before = uids(services[name].pods())
        kubectl("-n", namespace, "scale", "asvc", name, "--replicas=3")
        assert services[name].converge().status()["readyReplicas"] == 3
        assert before < uids(services[name].pods())
        scale = api.request("GET", kinds.APP_SERVICE.path(namespace, f"{name}/scale"))
        assert scale["status"] == {"replicas": 3, "selector": f"coracle.dev/appservice={name}"}
    assert len(api.list(kinds.REPLICA_SET, namespace, labelSelector="service_id=tickets")) == 1


def images_over_time(kubectl, namespace, start):
    """The set of the pods' images after each change since the list `start`."""
    query = f"watch=1&timeoutSeconds=1&resourceVersion={start['metadata']['resourceVersion']}"
    changes = kubectl("get", "--raw", f"{kinds.POD.path(namespace)}?{query}").splitlines()
    pods = {pod["metadata"]["uid"]: pod for pod in start["items"]}
    for change in map(json.loads, changes):
        uid = change["object"]["metadata"]["uid"]
        pods[uid] = change["object"]
        if change["type"] == "DELETED":
            del pods[uid]
        yield frozenset(pod["spec"]["containers"][0]["image"] for pod in pods.values())


@pytest.mark.parametrize("type_", ["Deployment", "StatefulSet"])
def test_an_on_delete_upgrade_never_mixes_pods(type_, api, kubectl, audit, namespace, daemon):
    spec = {"type": type_, "image": "web:1", "replicas": 2, "upgradeMethod": "OnDelete"}
    if type_ == "StatefulSet":
        spec["storage"] = [{"name": "data", "mountPath": "/data", "size": "1Gi"}]
    web = LiveService.create(api, namespace, "web", **spec).converge()
    claims = uids(api.list(kinds.CLAIM, namespace))
    slow = api.patch(web.pods()[-1], {"metadata": {"finalizers": ["example.com/slow"]}})
    start = api.request("GET", kinds.POD.path(namespace))

    web.edit(image="web:2")
    eventually(lambda: "deletionTimestamp" in api.refresh(slow)["metadata"], "the old pod's end")
    web.wait_for("Ready", "Upgrading")
    audit.mark_when_quiet(namespace)
    api.patch(slow, {"metadata": {"finalizers": None}})
    web.converge()

    seen = set(images_over_time(kubectl, namespace, start))
    assert seen == {frozenset({"web:1"}), frozenset(), frozenset({"web:2"})}
    assert uids(api.list(kinds.CLAIM, namespace)) == claims


def test_children_are_restored_pruned_and_stopped(api, namespace, daemon):
    web = LiveService.create(api, namespace, "web", **WEB).converge()
    inner = web.owned(kinds.SERVICE)["web"]
    deployment = web.owned(kinds.DEPLOYMENT)["web"]

    api.patch(inner, {"metadata": {"labels": {"team": "a"}}, "spec": {"ports": [{"port": 81}]}})
    image = "/spec/template/spec/containers/0/image"
    api.patch(deployment, [{"op": "replace", "path": image, "value": "other"}])
    api.patch(deployment, {"metadata": {"labels": {"service_id": None}}})
    api.delete(web.owned(kinds.INGRESS)["web.plain"])

    eventually_equal(lambda: api.refresh(inner)["spec"], inner["spec"])
    eventually_equal(lambda: api.refresh(deployment)["spec"], deployment["spec"])
    eventually_equal(lambda: api.refresh(deployment)["metadata"]["labels"]["service_id"], "web")
    eventually_equal(lambda: set(web.owned(kinds.INGRESS)), {"web.plain", "web.secure"})
    assert api.refresh(inner)["metadata"]["labels"]["team"] == "a"

    web.edit(ports=WEB["ports"][:1], routes=WEB["routes"][:1])
    eventually_equal(web.children, {"Deployment/web", "Service/web", "Ingress/web.plain"})

    web.edit(state="Stopped")
    eventually_equal(lambda: web.status()["phase"], "closed")
    assert (web.children(), web.pods()) == ({"Service/web", "Ingress/web.plain"}, [])

    web.edit(state="Running")
    assert len(web.converge().pods()) == 1
    assert api.refresh(inner)["spec"]["clusterIP"] == inner["spec"]["clusterIP"]


def test_a_stranger_with_a_childs_name_is_untouched(api, namespace, daemon):
    spec = {"ports": [{"port": 1}]}
    unlabelled = api.create(kinds.SERVICE.new(namespace, "web-out", spec=spec))
    lookalike = kinds.SERVICE.new(namespace, "web", spec=spec)
    lookalike["metadata"]["labels"] = {"service_id": "web", "creator": "Rainbond"}
    strangers = [unlabelled, api.create(lookalike)]

    web = LiveService.create(api, namespace, "web", **WEB)

    assert "web" in web.wait_for("Reconciled", "NameConflict")["message"]
    eventually_equal(lambda: web.status()["readyReplicas"], 1)
    assert web.children() == {"Deployment/web"}
    assert [api.refresh(each) for each in strangers] == strangers

    for each in strangers:
        api.delete(each)
    assert len(web.converge().children()) == 5


def test_the_servers_defaults_are_not_drift(cluster, api, audit, namespace, start_daemon):
    first = start_daemon(cluster.daemon_kubeconfig, "--controllers=appservice", env=MESH_IMAGES)
    services = [LiveService.create(api, namespace, name, **EVERYTHING[name]) for name in EVERYTHING]
    for each in services:
        each.converge()
    pod = services[0].pods()[0]["spec"]
    assert [each["image"] for each in pod["initContainers"] + pod["containers"][1:]] == [
        "probe:1",
        "mesh:1",
    ]

    mark = audit.mark_when_quiet(namespace)
    first.stop()
    second = start_daemon(cluster.daemon_kubeconfig, "--controllers=appservice", env=MESH_IMAGES)
    second.wait_until_started("appservice")
    audit.mark_when_quiet(namespace, quiet_s=1)

    assert audit.writes(namespace, since=mark) == []
    to_children = [
        write
        for write in audit.writes(namespace)
        if write.resource not in ("appservices/status", "events")
    ]
    assert [write for write in to_children if write.verb != "create"] == []
    assert len(to_children) == sum(len(each.children()) for each in services)
