"""The webhook as manifests/webhook installs it: its certificate, and what it can never block."""

import base64
import json
import signal
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import pytest
import yaml
from cryptography import x509

from harness import kinds, rbac
from harness.api import ApiError
from harness.balancer import Balancer
from harness.certificates import Issuer, entries
from harness.install import kustomized
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.process import free_port
from harness.wait import eventually, eventually_equal
from harness.webhook import aim_configuration

NAMESPACE = "coracle-system"
ACCOUNT = f"system:serviceaccount:{NAMESPACE}:coracle"
SECRET = kinds.SECRET.new(NAMESPACE, "coracle-webhook-tls")
OURS = {"app.kubernetes.io/managed-by": "coracle"}
UNANSWERED = "failed calling webhook"

POD_SPEC = {
    "containers": [{"name": "main", "image": "shop:1"}],
    "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}],
}


class Installation:
    """The install with the component, but that it calls a port on loopback and fails closed."""

    def __init__(self, cluster, balancer, folder):
        self.cluster, self.api, self.balancer = cluster, cluster.api, balancer
        self.api.create(kinds.NAMESPACE.new("", "shop"))
        self._objects = kustomized(folder, "{resources: [../install], components: [../webhook]}")
        self.configuration = aim_configuration(self._objects, f"127.0.0.1:{balancer.port}")

    def apply(self):
        self.cluster.kubectl("apply", "-f", "-", stdin=yaml.safe_dump_all(self._objects))

    def kubeconfig(self):
        """Of the pods' account, which has the shipped roles alone."""
        needed = rbac.printed("--controllers=volumes", "--leader-elect", "--workload-admission")
        rbac.wait_for_effect(self.cluster, ACCOUNT, needed)
        path = self.cluster.write_kubeconfig(self.api.create_token(NAMESPACE, "coracle"))
        config = json.loads(path.read_text())
        config["contexts"][0]["context"]["namespace"] = NAMESPACE
        path.write_text(json.dumps(config))
        return path

    def stored(self):
        return entries(self.api.find(kinds.SECRET, NAMESPACE, SECRET["metadata"]["name"]))

    def store(self, data, **metadata):
        self.api.patch(SECRET, {"metadata": metadata, "stringData": data})

    def bundle(self):
        (webhook,) = self.api.refresh(self.configuration)["webhooks"]
        return base64.b64decode(webhook["clientConfig"].get("caBundle", "")).decode()

    def served(self):
        return {ssl.get_server_certificate(("127.0.0.1", port)) for port in self.balancer.backends}

    def writes(self, since=0):
        ours = ("secrets", "validatingwebhookconfigurations")
        writes = self.cluster.audit.writes(since=since, user=ACCOUNT)
        return [(each.verb, each.code) for each in writes if each.resource in ours]

    def refusal(self, namespace="shop", spec=POD_SPEC, **metadata):
        """Why a Pod is refused; "" if it is not. The API server is made to connect afresh."""
        self.balancer.hang_up()
        pod = kinds.POD.new(namespace, "trial", spec=spec)
        pod["metadata"] |= metadata
        try:
            self.api.request("POST", f"{kinds.POD.path(namespace)}?dryRun=All", pod)
        except ApiError as error:
            return str(error)
        return ""

    def wait_until_in_step(self):
        """Until every replica serves the stored pair, and the API server trusts it."""
        eventually(lambda: self.bundle() == self.stored()["ca.crt"], "the caBundle")
        eventually_equal(self.served, {self.stored()["tls.crt"]})
        before = self.balancer.connections
        eventually(lambda: not self.refusal() and self.balancer.connections > before, "a review")


@pytest.fixture
def installation(private_cluster, tmp_path):
    with Balancer() as balancer:
        yield Installation(private_cluster, balancer, tmp_path)


@pytest.fixture
def start_replicas(private_cluster, installation, start_daemon):
    """Starts two behind the balancer, and waits until they have a certificate."""
    replicas = []

    def start():
        kubeconfig = installation.kubeconfig()
        flags = ["--controllers=volumes", "--leader-elect", "--workload-admission"]
        flags.append(f"--webhook-url=127.0.0.1:{installation.balancer.port}")
        ports = [free_port(), free_port()]
        for port in ports:
            address = f"--webhook-bind-address=127.0.0.1:{port}"
            replicas.append(start_daemon(kubeconfig, *flags, address, "--log-level=debug"))
        for replica in replicas:
            replica.wait_for_log("found a certificate to serve")
        installation.balancer.backends = ports
        return replicas

    yield start
    for replica in replicas:
        replica.stop(signal.SIGINT)
        for unwanted in ("forbidden", "PRIVATE KEY", "LS0tLS1CRUdJT"):
            assert unwanted not in replica.output()


def assert_well_made(secret):
    assert (secret["type"], secret["metadata"]["labels"]) == ("kubernetes.io/tls", OURS)
    assert set(secret["data"]) == {"ca.crt", "tls.crt", "tls.key"}
    leaf = x509.load_pem_x509_certificate(entries(secret)["tls.crt"].encode())
    hosts = leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(host.value) for host in hosts] == ["127.0.0.1"]
    assert leaf.not_valid_after - leaf.not_valid_before == timedelta(days=365)
    assert (leaf.public_key().curve.name, leaf.signature_hash_algorithm.name) == (
        "secp256r1",
        "sha256",
    )


def test_the_secret_is_made_mended_and_left_to_its_owner(installation, start_replicas):
    api, audit = installation.api, installation.cluster.audit
    installation.apply()
    replicas = start_replicas()
    installation.wait_until_in_step()
    assert_well_made(api.refresh(SECRET))
    installation.apply()
    assert installation.bundle() == installation.stored()["ca.crt"]
    assert installation.writes() == [("create", 201), ("patch", 200)]

    first = installation.stored()
    installation.store({"tls.key": "spoiled", "note": "kept"})
    eventually(lambda: installation.stored()["tls.crt"] != first["tls.crt"], "a new pair")
    installation.wait_until_in_step()
    assert installation.stored()["note"] == "kept"
    assert installation.bundle().startswith(first["ca.crt"])

    mark, issuer = audit.mark(), Issuer()
    foreign = issuer.pair(days_left=10) | {"ca.crt": issuer.certificate}
    installation.store(foreign, labels=None)
    installation.wait_until_in_step()
    installation.store(issuer.pair(days_left=-1))
    for replica in replicas:
        assert "not ours" in replica.wait_for_log(reason="the certificate has expired")["hint"]
    assert installation.served() == {foreign["tls.crt"]}
    assert installation.refusal() == ""
    assert installation.writes(mark) == [("patch", 200)]

    api.delete(SECRET)
    installation.wait_until_in_step()
    assert_well_made(api.refresh(SECRET))


@pytest.mark.slow
def test_a_rollout_that_turns_the_webhook_on_gets_past_the_old_leader(installation, start_daemon):
    installation.apply()
    kubeconfig, flags = installation.kubeconfig(), ["--controllers=volumes", "--leader-elect"]
    old = start_daemon(kubeconfig, *flags)
    old.wait_for_log("leading")

    flags += ["--workload-admission", f"--webhook-url=127.0.0.1:{installation.balancer.port}"]
    port = free_port()
    new = start_daemon(
        kubeconfig, *flags, f"--webhook-bind-address=127.0.0.1:{port}", *MONITOR_FLAGS
    )
    monitor = Monitor(new)
    eventually_equal(lambda: monitor.probe("/readyz"), (200, "ok"))
    assert installation.writes() == []

    old.stop()
    new.wait_for_log("found a certificate to serve")
    installation.balancer.backends = [port]
    installation.wait_until_in_step()
    assert monitor.probe("/readyz") == (200, "ok")
    new.stop(signal.SIGINT)


@contextmanager
def stream_of_requests(installation):
    """Yields the refusals so far, with "" for each request that was admitted."""
    refusals, done = [], threading.Event()

    def send():
        while not done.is_set():
            refusals.append(installation.refusal())

    with ThreadPoolExecutor() as pool:
        sending = pool.submit(send)
        try:
            yield refusals
        finally:
            done.set()
        sending.result()


@pytest.mark.slow
def test_a_rotation_fails_no_request(installation, start_replicas):
    old, new = Issuer(), Issuer()
    installation.apply()
    planted = SECRET | {"stringData": old.pair(days_left=121) | {"ca.crt": old.certificate}}
    installation.api.create(planted | {"metadata": SECRET["metadata"] | {"labels": OURS}})
    start_replicas()
    installation.wait_until_in_step()
    connections = installation.balancer.connections

    with stream_of_requests(installation) as refusals:

        def let_requests_pass():
            wanted = len(refusals) + 10
            eventually(lambda: len(refusals) >= wanted, "more requests")

        let_requests_pass()
        ageing = old.pair(days_left=119)
        installation.store(ageing)
        eventually(lambda: "next.crt" in installation.stored(), "the next pair")
        eventually_equal(installation.bundle, installation.stored()["ca.crt"])
        let_requests_pass()
        eventually_equal(installation.served, {ageing["tls.crt"]})

        # One that has had its five minutes, from an authority that is not trusted yet.
        ripe = new.pair(days_left=300, slot="next")
        installation.store(ripe | {"ca.crt": installation.bundle() + new.certificate})
        eventually_equal(installation.served, {ripe["next.crt"]})
        let_requests_pass()

    assert set(refusals) == {""}
    assert installation.balancer.connections - connections >= len(refusals)
    secret = installation.api.refresh(SECRET)
    assert (secret["type"], set(secret["data"])) == ("Opaque", {"ca.crt", "tls.crt", "tls.key"})
    verbs = [verb for verb, _ in installation.writes()]
    assert verbs == ["patch", "update", "patch", "patch", "update"]


def new_deployment(name):
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": POD_SPEC}
    spec = {"replicas": 2, "selector": {"matchLabels": labels}, "template": template}
    return kinds.DEPLOYMENT.new("shop", name, spec=spec)


def test_failing_closed_with_coracle_down_locks_nobody_out(installation):
    api, kubectl = installation.api, installation.cluster.kubectl
    web = api.create(new_deployment("web"))
    api.patch(web, {"metadata": {"finalizers": ["example.com/hold"]}})
    installation.apply()
    eventually(lambda: UNANSWERED in installation.refusal(), "the configuration to take effect")
    with pytest.raises(ApiError, match=UNANSWERED):
        api.patch(web, {"spec": {"replicas": 3}}, "scale")

    for namespace in ("kube-system", "kube-public", "kube-node-lease"):
        assert installation.refusal(namespace) == ""
    (deployment,) = api.list(kinds.DEPLOYMENT, NAMESPACE)
    own_spec = deployment["spec"]["template"]["spec"] | {"volumes": POD_SPEC["volumes"]}
    assert installation.refusal(NAMESPACE, own_spec) == ""
    assert installation.refusal(spec=POD_SPEC | {"volumes": []}) == ""
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "1"}
    assert installation.refusal(ownerReferences=[owner | {"controller": True}]) == ""

    api.patch(web, {"status": {"observedGeneration": 1}}, "status")
    for replicas in (1, 0):
        api.patch(web, {"spec": {"replicas": replicas}}, "scale")
    api.delete(web)
    api.patch(web, {"metadata": {"finalizers": None}})
    assert api.find(kinds.DEPLOYMENT, "shop", "web") is None

    kubectl("label", "namespace", "shop", "storage.tkestack.io/admission=disabled")
    eventually_equal(installation.refusal, "")
    assert UNANSWERED in installation.refusal("default")
    api.delete(installation.configuration)
    eventually_equal(lambda: installation.refusal("default"), "")
