"""A mutating admission webhook on loopback, which a real API server calls."""

import base64
import copy
import json
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness.api import Api
from harness.kinds import Kind, Object
from harness.pki import Authority
from harness.wait import eventually

CONFIGURATION = Kind(
    "admissionregistration.k8s.io/v1",
    "MutatingWebhookConfiguration",
    "mutatingwebhookconfigurations",
)


class Mutator:
    """In a `with` block, `mutate` edits each of `resources` that is written in `namespace`."""

    def __init__(
        self,
        api: Api,
        folder: Path,
        namespace: str,
        resources: list[str],
        mutate: Callable[[Object], None],
    ) -> None:
        self._api = api
        self._authority = Authority(folder)
        self._namespace = namespace
        self._resources = resources
        self._mutate = mutate
        self._is_called = False

    def __enter__(self) -> "Mutator":
        self._server = self._serve()
        self._api.request("POST", CONFIGURATION.path(), self._configuration())
        eventually(self._probe, "the API server to call the webhook")
        return self

    def __exit__(self, *_: object) -> None:
        self._api.request("DELETE", CONFIGURATION.path(name=self._namespace))
        self._server.shutdown()
        self._server.server_close()

    def _serve(self) -> ThreadingHTTPServer:
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                body = json.dumps(answer(review)).encode()
                with suppress(OSError):
                    self.send_response(200)
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(body)))
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_: Any) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        pair = self._authority.issue("/CN=mutator", "IP:127.0.0.1")
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pair.certificate, pair.key)
        server.socket.listen(64)
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    def _configuration(self) -> Object:
        rule = {
            "apiGroups": ["*"],
            "apiVersions": ["*"],
            "operations": ["CREATE", "UPDATE"],
            "resources": [*self._resources, "podtemplates"],
            "scope": "Namespaced",
        }
        webhook = {
            "name": "mutator.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
            "rules": [rule],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self._namespace}},
            "clientConfig": {
                "url": f"https://127.0.0.1:{self._server.server_port}/",
                "caBundle": base64.b64encode(self._authority.certificate.read_bytes()).decode(),
            },
        }
        return CONFIGURATION.new("", self._namespace, webhooks=[webhook])

    def _probe(self) -> bool:
        pod = {"spec": {"containers": [{"name": "probe", "image": "probe"}]}}
        kind = Kind("v1", "PodTemplate", "podtemplates")
        probe = kind.new(self._namespace, "probe", template=pod)
        self._api.request("POST", f"{kind.path(self._namespace)}?dryRun=All", probe)
        return self._is_called

    def _answer(self, review: Object) -> Object:
        self._is_called = True
        request = review["request"]
        obj = copy.deepcopy(request["object"])
        if not request["dryRun"]:
            self._mutate(obj)
        patch = [
            {"op": "add", "path": f"/{key}", "value": value}
            for key, value in obj.items()
            if value != request["object"].get(key)
        ]
        response = {
            "uid": request["uid"],
            "allowed": True,
            "patchType": "JSONPatch",
            "patch": base64.b64encode(json.dumps(patch).encode()).decode(),
        }
        return {"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response}
