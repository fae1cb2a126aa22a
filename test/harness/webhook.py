"""The daemon's webhook, called directly as the API server would call it."""

import json
import ssl
import uuid
from collections.abc import Iterable
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path

from harness import kinds
from harness.daemon import Daemon
from harness.kinds import Object
from harness.monitor import Reply
from harness.pki import KeyPair
from harness.wait import TIMEOUT_S, eventually

PATH = "/tke/storage/workload"
JSON = {"Content-Type": "application/json"}
BLIND = "volume checks skipped: cache not ready"

# Such a daemon serves for 5 s after SIGTERM. `stop(signal.SIGINT)` does not wait for that.
WEBHOOK_FLAGS = ("--workload-admission", "--webhook-bind-address=127.0.0.1:0")


def certificate_flags(pair: KeyPair) -> tuple[str, str]:
    return f"--tls-cert-file={pair.certificate}", f"--tls-private-key-file={pair.key}"


def aim_configuration(objects: Iterable[Object], address: str) -> Object:
    """Has the configuration among `objects` call `address` in place of its Service. Returns it.

    It then fails closed, so that a webhook that is not reached shows.
    """
    (configuration,) = (each for each in objects if "webhooks" in each)
    (webhook,) = configuration["webhooks"]
    path = webhook["clientConfig"].pop("service")["path"]
    webhook["clientConfig"]["url"] = f"https://{address}{path}"
    webhook["failurePolicy"] = "Fail"
    webhook["timeoutSeconds"] = 30  # a busy machine is not what is tested
    return configuration


def new_review(obj: Object, old: Object | None = None) -> Object:
    """The review of creating `obj`, or of updating `old` to it."""
    kind = kinds.kind_of(obj)
    group, _, version = kind.api_version.rpartition("/")
    request = {
        "uid": str(uuid.uuid4()),
        "kind": {"group": group, "version": version, "kind": kind.name},
        "resource": {"group": group, "version": version, "resource": kind.plural},
        "name": obj["metadata"]["name"],
        "namespace": obj["metadata"]["namespace"],
        "operation": "UPDATE" if old else "CREATE",
        "userInfo": {"username": "admin", "groups": ["system:authenticated"]},
        "object": obj,
        "oldObject": old,
        "dryRun": False,
    }
    return {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}


def post(
    connection: HTTPSConnection, body: bytes, headers: dict[str, str] = JSON, path: str = PATH
) -> Reply:
    connection.request("POST", f"{path}?timeout=3s", body, headers)
    reply = connection.getresponse()
    return Reply(reply.status, reply.read().decode(), reply.getheader("Content-Type", ""))


def ask(connection: HTTPSConnection, review: Object) -> Object:
    """The `response` to `review`, without its `uid`. All that surrounds it is checked."""
    reply = post(connection, json.dumps(review).encode())
    assert (reply.status, reply.content_type) == (200, "application/json"), reply
    answer = json.loads(reply.text)
    assert (answer["apiVersion"], answer["kind"]) == (review["apiVersion"], review["kind"])
    assert answer["response"].pop("uid") == review["request"]["uid"]
    return dict(answer["response"])


class Webhook:
    """The port of a daemon that was started with WEBHOOK_FLAGS, and a certificate for 127.0.0.1."""

    def __init__(self, daemon: Daemon, ca_file: Path) -> None:
        self.daemon = daemon
        self.address = daemon.wait_for_log("serving webhook")["address"]
        self.tls = ssl.create_default_context(cafile=ca_file)

    def connect(self) -> HTTPSConnection:
        return HTTPSConnection(self.address, context=self.tls, timeout=TIMEOUT_S)

    def ask(self, review: Object) -> Object:
        with closing(self.connect()) as connection:
            return ask(connection, review)

    def wait_until_judging(self, namespace: str) -> "Webhook":
        """Waits until its caches have synced. `namespace` must be one that it watches."""
        review = new_review(kinds.POD.new(namespace, "probe"))
        eventually(lambda: self.ask(review) == {"allowed": True}, "the webhook's caches")
        return self
