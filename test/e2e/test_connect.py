"""Reaching the API server: kubeconfigs, credentials, TLS, and connections that fail."""

import asyncio
import base64
import json
import threading
from contextlib import suppress

import pytest

from harness.daemon import coracle
from harness.paths import asset
from harness.pki import Authority
from harness.process import Process, free_port
from harness.wait import eventually
from harness.yurtappset import LiveSet, new_set

UNREACHABLE = "cannot discover the server's APIs"
REFUSED = "the server refused the credentials"
ADMITTED = "/CN=coracle"


def encoded(*paths):
    return base64.b64encode(b"".join(path.read_bytes() for path in paths)).decode()


def context_of(cluster, user):
    return {"name": cluster, "context": {"cluster": cluster, "user": user}}


@pytest.fixture
def token(cluster):
    return cluster.tokens["coracle"]


@pytest.fixture
def trust(cluster):
    return {"certificate-authority-data": encoded(cluster.authority.certificate)}


@pytest.fixture
def kubeconfig(cluster, token, trust, tmp_path):
    """A function that writes a kubeconfig for the shared cluster, with some parts replaced."""

    def write(server=cluster.server, tls=trust, user=None):
        config = {
            "clusters": [{"name": "c", "cluster": {"server": server, **tls}}],
            "users": [{"name": "u", "user": user or {"token": token}}],
            "contexts": [context_of("c", "u")],
            "current-context": "c",
        }
        path = tmp_path / "kubeconfig"
        path.write_text(json.dumps(config))
        return path

    return write


@pytest.fixture
def assert_connects(start_daemon, token):
    def check(path, *flags, **options):
        daemon = start_daemon(path, "--log-level=debug", *flags, **options)
        daemon.wait_until_started("yurtappset").stop()
        assert daemon.logs(UNREACHABLE) + daemon.logs(REFUSED) == []
        assert token not in daemon.output()
        assert "PRIVATE KEY" not in daemon.output()
        return daemon

    return check


def test_files_are_found_beside_the_kubeconfig(cluster, kubeconfig, assert_connects, tmp_path):
    pair = cluster.authority.issue(ADMITTED)
    files = {"ca": cluster.authority.certificate, "crt": pair.certificate, "key": pair.key}
    for name, source in files.items():
        (tmp_path / name).write_bytes(source.read_bytes())

    user = {"client-certificate": "crt", "client-key": "./key"}
    assert_connects(kubeconfig(tls={"certificate-authority": "ca"}, user=user))


def test_certificates_may_be_inline_and_bundled(cluster, kubeconfig, assert_connects, tmp_path):
    pair = cluster.authority.issue(ADMITTED)
    bundle = encoded(Authority(tmp_path).certificate, cluster.authority.certificate)
    user = {
        "client-certificate-data": encoded(pair.certificate, cluster.authority.certificate),
        "client-key-data": encoded(pair.key),
    }

    assert_connects(kubeconfig(tls={"certificate-authority-data": bundle}, user=user))


def test_verification_can_be_turned_off(kubeconfig, assert_connects):
    assert_connects(kubeconfig(tls={"insecure-skip-tls-verify": True}))


def test_proxy_variables_do_not_divert_loopback(kubeconfig, assert_connects):
    nowhere = f"http://127.0.0.1:{free_port()}"

    assert_connects(kubeconfig(), env={"HTTPS_PROXY": nowhere, "ALL_PROXY": nowhere})


def test_the_files_of_the_variable_are_merged(kubeconfig, assert_connects, tmp_path):
    dead = {"server": f"https://127.0.0.1:{free_port()}"}
    later = {
        "clusters": [{"name": "c", "cluster": dead}, {"name": "dead", "cluster": dead}],
        "users": [{"name": "u", "user": {"token": "wrong"}}],
        "contexts": [{**context_of("c", "u"), "name": "chosen"}, context_of("dead", "u")],
    }
    (tmp_path / "later").write_text(json.dumps(later))
    (tmp_path / "first").write_text("current-context: dead\n")
    files = [tmp_path / "first", tmp_path / "missing", kubeconfig(), tmp_path / "later"]

    assert_connects(None, "--context=chosen", env={"KUBECONFIG": ":".join(map(str, files))})


def test_the_server_may_have_a_path_prefix(cluster, kubeconfig, assert_connects, tmp_path):
    port = free_port()
    command = [asset("kubectl"), f"--kubeconfig={cluster.daemon_kubeconfig}", "proxy"]
    flags = ["--address=127.0.0.1", f"--port={port}", "--api-prefix=/k8s/one/"]
    proxy = Process([*command, *flags], tmp_path / "proxy.log", {})
    try:
        eventually(lambda: "Starting to serve" in proxy.output(), "kubectl proxy")
        daemon = assert_connects(kubeconfig(f"http://127.0.0.1:{port}/k8s/one/"))
    finally:
        proxy.end()

    assert daemon.logs("sending no credentials over plain HTTP")


def test_a_refused_token_is_reported_and_its_successor_taken_up(
    kubeconfig, token, start_daemon, tmp_path
):
    (tmp_path / "token").write_text("expired-token\n")
    daemon = start_daemon(kubeconfig(user={"tokenFile": "token"}), "--log-level=debug")
    daemon.wait_for_log(REFUSED, level="error")

    (tmp_path / "next").write_text(f"{token}\n")
    (tmp_path / "next").replace(tmp_path / "token")

    daemon.wait_until_started("yurtappset")
    assert len(daemon.logs(REFUSED)) == 1
    assert "expired-token" not in daemon.output()
    assert token not in daemon.output()


def test_a_certificate_of_another_authority_is_refused(kubeconfig, start_daemon, tmp_path):
    pair = Authority(tmp_path).issue(ADMITTED)
    user = {"client-certificate": str(pair.certificate), "client-key": str(pair.key)}

    start_daemon(kubeconfig(user=user)).wait_for_log(REFUSED)


@pytest.mark.parametrize("authority", ["another", "the system's"])
def test_a_server_of_an_unknown_authority_is_not_trusted(
    cluster, kubeconfig, start_daemon, tmp_path, authority
):
    other = {"certificate-authority": str(Authority(tmp_path).certificate)}

    daemon = start_daemon(kubeconfig(tls=other if authority == "another" else {}))

    error = daemon.wait_for_log(UNREACHABLE)["error"]
    assert error.startswith(f"cannot trust '{cluster.server}'")
    assert "issuer" in error


def test_an_unreachable_server_is_named_with_the_cause(kubeconfig, start_daemon):
    address = f"127.0.0.1:{free_port()}"

    daemon = start_daemon(kubeconfig(f"https://me:hidden@{address}"))

    error = daemon.wait_for_log(UNREACHABLE)["error"]
    assert error == f"cannot reach 'https://{address}': Connection refused"
    assert "hidden" not in daemon.output()


def assert_fails_at_once(path, message):
    result = coracle("run", "--kubeconfig", path)

    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert str(path) in line
    assert message in line
    return line


def test_malformed_yaml_is_placed_and_not_quoted(tmp_path):
    path = tmp_path / "kubeconfig"
    path.write_text("users:\n- user:\n    token: hidden: value\n")

    assert "hidden" not in assert_fails_at_once(path, f"{path}:3:")


def test_a_key_must_belong_to_its_certificate(cluster, kubeconfig):
    one, other = cluster.authority.issue(ADMITTED), cluster.authority.issue(ADMITTED)
    user = {"client-certificate": str(one.certificate)}

    mismatched = kubeconfig(user=user | {"client-key-data": encoded(other.key)})
    assert_fails_at_once(mismatched, "'client-key-data' is not the key of the client certificate")
    keyless = kubeconfig(user=user | {"client-key": str(one.certificate)})
    assert_fails_at_once(keyless, "holds no unencrypted PEM key")


class Wire:
    """Forwards TCP to a loopback port, like a load balancer that can forget its connections."""

    def __init__(self, target_port):
        self.connections = 0
        self._forgotten = 0
        self._target_port = target_port
        self._listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self):
        self._thread.start()
        assert self._listening.wait(30)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def forget_connections(self):
        """Those open now stay open, and swallow whatever either side sends."""
        self._forgotten = self.connections

    async def _serve(self):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.server = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        self._listening.set()
        await self._stopping.wait()
        server.close()

    async def _accept(self, from_client, to_client):
        self.connections += 1
        number = self.connections
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target_port)

        async def forward(reader, writer):
            with suppress(OSError):
                while data := await reader.read(1 << 16):
                    if number > self._forgotten:
                        writer.write(data)

        with suppress(asyncio.CancelledError):
            replies = asyncio.create_task(forward(from_server, to_client))
            await forward(from_client, to_server)
            replies.cancel()
        to_client.close()
        to_server.close()


def test_connections_that_fall_silent_are_replaced(
    cluster, api, namespace, kubeconfig, start_daemon
):
    with Wire(cluster.port) as wire:
        daemon = start_daemon(kubeconfig(wire.server))
        LiveSet.create(api, new_set(namespace, "before", {"north": 1})).converge()
        assert wire.connections == 2, "one for watches and one for all other requests"

        wire.forget_connections()
        after = LiveSet.create(api, new_set(namespace, "after", {"north": 1}))

        # It takes 45 s to notice. A watch's own deadline would take five minutes or more.
        eventually(after.workloads, "a workload", timeout_s=150)
        daemon.stop()
