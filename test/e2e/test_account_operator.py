"""The account operator, and through it calls over TLS, with a token, a query and plain text."""

import base64
import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from harness import kinds
from harness.daemon import coracle
from harness.installed import installed
from harness.kinds import ACCOUNT
from harness.paths import ACCOUNTS, ROOT
from harness.pki import Authority
from harness.wait import eventually, eventually_equal

SOURCE = ROOT / "docs/account-operator"
TOKEN = "confidential"  # 12 bytes long, so it has one form in base64
RENDER = ("render", "-f", SOURCE / "alice.yaml", "--service=https://users.example.com")


class Handler(BaseHTTPRequestHandler):
    def answer(self, body):
        users, url = self.server.users, urlsplit(self.path)
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, ""
        match self.command, url.path.split("/")[2:], self.headers["Content-Type"]:
            case "GET", [], None:
                (name,) = parse_qs(url.query)["name"]
                return 200, json.dumps([each for each in users.values() if each["name"] == name])
            case "POST", [], "application/json":
                user = json.loads(body) | {"id": f"u{len(users) + 1}", "motto": ""}
                users[user["id"]] = user
                return 201, json.dumps(user)
            case "GET", [user, "motto"], None:
                return 200, users[user]["motto"]
            case "PUT", [user, "motto"], "text/plain":
                users[user]["motto"] = body
                return 200, ""
            case "DELETE", [user], _:
                del users[user]
                return 200, ""
        return 400, ""

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, text = self.answer(body)
        self.send_response(status)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = do_DELETE = serve

    def log_message(self, *_):
        pass


@contextmanager
def user_service(authority):
    pair = authority.issue("/CN=users", "IP:127.0.0.1")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pair.certificate, pair.key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.users = {}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.mark.slow
def test_the_life_of_an_account(cluster, api, namespace, tmp_path):
    authority = Authority(tmp_path)
    cluster.install_crds(SOURCE / "crd.yaml")
    secret = api.create(kinds.SECRET.new(namespace, "admin", stringData={"token": "wrong"}))
    spec = {"secretName": "admin", "motto": "Grüße\n&=%"}
    account = api.create(ACCOUNT.new(namespace, "alice", spec=spec))

    def ready(member):
        return kinds.condition(api.refresh(account), "Ready").get(member, "")

    with user_service(authority) as service:
        flags = (f"--service=https://127.0.0.1:{service.server_port}", f"--namespace={namespace}")
        with installed(cluster, ACCOUNTS, *flags) as operator:
            with operator.start(tmp_path / "accounts.log") as daemon:
                eventually(lambda: "cannot trust" in ready("message"))
                api.patch(secret, {"stringData": {"ca.crt": authority.certificate.read_text()}})
                eventually(lambda: "was answered with 401" in ready("message"))
                api.patch(secret, {"stringData": {"token": TOKEN}})

                user = {"id": "u1", "name": f"{namespace}.alice", "motto": spec["motto"]}
                eventually_equal(lambda: service.users, {"u1": user})
                eventually_equal(lambda: ready("status"), "True")

            api.patch(account, {"spec": {"motto": "other"}})
            plan = coracle("plan", f"--kubeconfig={operator.kubeconfig}", *flags, binary=ACCOUNTS)
            assert "/users/u1/motto\n" in plan.stdout and "+   '***'" in plan.stdout

            with operator.start(daemon.log_path):
                api.delete(account)
                eventually(lambda: not api.find(ACCOUNT, namespace, "alice"), "the Account to go")
        assert service.users == {}

    seen = daemon.output() + plan.stdout + plan.stderr + json.dumps(api.events(account))
    assert TOKEN not in seen and base64.b64encode(TOKEN.encode()).decode() not in seen


def test_render_goes_on_from_the_replies_in_a_file():
    result = coracle(*RENDER, "--replies", SOURCE / "replies.yaml", binary=ACCOUNTS)

    assert (result.returncode, result.stderr) == (0, "")
    (client,) = (each for each in yaml.safe_load_all(result.stdout) if each["kind"] == "Deployment")
    (container,) = client["spec"]["template"]["spec"]["containers"]
    assert container["env"] == [{"name": "USER_ID", "value": "u1"}]


def test_render_names_a_reply_that_is_missing_and_a_file_that_is_wrong(tmp_path):
    replies = tmp_path / "replies.yaml"
    for text, complaint in {
        "https://elsewhere/: 1": "GET https://users.example.com/users?name=default.alice",
        "[a]": "must hold one mapping",
        "GET https://a: 1": "'GET https://a' is not a URL",
        "a: [": "replies.yaml:",
    }.items():
        replies.write_text(text)

        result = coracle(*RENDER, "--replies", replies, binary=ACCOUNTS)

        assert result.returncode == 1 and complaint in result.stderr, result


def test_its_required_flag_is_needed_to_run_but_not_for_its_roles():
    for command in (("run",), ("plan",), ("render", "-f-"), ("manifests", "--image=a")):
        result = coracle(*command, binary=ACCOUNTS)
        assert result.returncode == 2 and "missing flag: --service" in result.stderr, result

    assert coracle("rbac", binary=ACCOUNTS).returncode == 0
