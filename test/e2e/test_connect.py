"""Reaching the API server: kubeconfigs, credentials, TLS, and connections that fail."""

import base64
import json
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from harness.cluster import ADMIN_USER
from harness.daemon import coracle
from harness.election import election_flags
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import asset
from harness.pki import Authority
from harness.preload import preloading
from harness.process import Process, free_port
from harness.wait import eventually
from harness.wire import Gateway, HttpProxy, SocksProxy, Wire
from harness.yurtappset import LiveSet, new_set

UNREACHABLE = "cannot discover the server's APIs"
REFUSED = "the server refused the credentials"
ADMITTED = "/CN=coracle"
EXEC_GROUP = "client.authentication.k8s.io"

# libcurl takes this name for loopback without asking DNS, but the proxy rules do not exempt it.
FAR_HOST = "api.localhost"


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


def oidc_user(token):
    config = {"id-token": token, "client-id": "c", "idp-issuer-url": "https://127.0.0.1:1"}
    return {"auth-provider": {"name": "oidc", "config": config}}


def test_an_id_token_is_sent_as_a_bearer_token(kubeconfig, assert_connects, token):
    assert_connects(kubeconfig(user=oidc_user(token)))


def test_an_expired_id_token_gets_advice(kubeconfig):
    claims = base64.urlsafe_b64encode(b'{"exp": 1600000000}').decode().rstrip("=")
    path = kubeconfig(user=oidc_user(f"header.{claims}.signature"))

    result = coracle("get", "volumes", f"--kubeconfig={path}")

    assert result.returncode == 1
    assert "user 'u': the 'id-token' expired at 2020-09-13T12:26:40Z: log in" in result.stderr
    assert claims not in result.stderr


def test_a_daemon_takes_up_a_renewed_id_token(kubeconfig, start_daemon, token):
    daemon = start_daemon(kubeconfig(user=oidc_user("revoked-token")))
    eventually(lambda: REFUSED in daemon.output(), "a refusal")

    kubeconfig(user=oidc_user(token))

    daemon.wait_until_started("yurtappset")
    assert "revoked-token" not in daemon.output() and token not in daemon.output()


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


def test_a_configured_authority_is_trusted_instead_of_the_systems(cluster, kubeconfig, tmp_path):
    system = tmp_path / "system"
    system.mkdir()
    (system / "ca.pem").write_bytes(cluster.authority.certificate.read_bytes())
    subprocess.run(["openssl", "rehash", system], check=True)
    env = preloading("default_ca_path", tmp_path) | {
        "DEFAULT_CA_PATH": str(system),
        "SSL_CERT_DIR": str(system),
        "SSL_CERT_FILE": str(system / "ca.pem"),
    }
    assert_lists(kubeconfig(tls={}), **env)

    other = {"certificate-authority": str(Authority(tmp_path).certificate)}
    assert "cannot trust" in failure_of(kubeconfig(tls=other), **env)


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


@pytest.mark.slow
def test_connections_are_kept_while_quiet_and_replaced_once_silent(
    cluster, api, namespace, kubeconfig, start_daemon
):
    with Wire(cluster.port) as wire:
        daemon = start_daemon(kubeconfig(f"https://{wire.address}"))
        LiveSet.create(api, new_set(namespace, "before", {"north": 1})).converge()
        time.sleep(40)  # Two probes on each connection for watches.
        assert wire.connections == 3, "two for watches and one for all other requests"

        wire.forget_connections()
        after = LiveSet.create(api, new_set(namespace, "after", {"north": 1}))

        # It takes up to 28 s to notice. A watch's own deadline would take 30 minutes or more.
        eventually(after.workloads, "a workload", timeout_s=150)
        daemon.stop()


def get_services(path, **env):
    return coracle("get", "appservices", "--kubeconfig", path, env=env)


def assert_lists(path, **env):
    result = get_services(path, **env)
    assert result.returncode == 0, result.stderr
    return result


def failure_of(path, **env):
    result = get_services(path, **env)
    assert (result.returncode, result.stdout) == (1, "")
    return result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "dump", [yaml.dump, lambda config: json.dumps(config, indent="\t")], ids=["yaml", "json"]
)
def test_a_kubeconfig_may_come_from_windows(kubeconfig, dump, encoding):
    path = kubeconfig()
    path.write_text(dump(json.loads(path.read_text())), encoding=encoding, newline="\r\n")

    assert_lists(path)


def test_a_gateway_gets_its_prefix_its_tls_name_and_its_own_host(cluster, kubeconfig, trust):
    with Gateway(cluster, cluster.authority.issue("/CN=gateway", "DNS:gate.localhost")) as gateway:
        server = f"https://{gateway.address}{gateway.PREFIX}/?dropped#too"
        assert_lists(kubeconfig(server, trust | {"tls-server-name": "gate.localhost"}))
        assert gateway.server_names == {"gate.localhost"}
        assert gateway.hosts == {gateway.address}
        assert f"{gateway.PREFIX}/apis" in gateway.paths
        assert all(path.startswith(f"{gateway.PREFIX}/api") for path in gateway.paths)

        assert "cannot trust" in failure_of(kubeconfig(server))


def test_a_wrong_tls_name_is_not_trusted(kubeconfig, trust):
    assert "cannot trust" in failure_of(kubeconfig(tls=trust | {"tls-server-name": FAR_HOST}))


def test_the_server_may_be_on_ipv6(cluster, kubeconfig, trust):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no ::1")

    with Wire(cluster.port, "::1") as wire:
        assert_lists(
            kubeconfig(f"https://{wire.address}", trust | {"tls-server-name": "localhost"})
        )


@pytest.fixture(params=["http", "https", "socks5"])
def proxy(cluster, request):
    kind = SocksProxy if request.param == "socks5" else HttpProxy
    with kind(cluster.port, cluster.serving if request.param == "https" else None) as running:
        running.name = f"{request.param}://{running.address}"
        running.url = running.name.replace("//", "//edge:p%40ss@")
        yield running


def test_a_configured_proxy_carries_watches_and_writes(
    api, namespace, kubeconfig, trust, start_daemon, proxy
):
    far = f"{FAR_HOST}:{free_port()}"
    settings = trust | {"proxy-url": proxy.url, "tls-server-name": "localhost"}
    path = kubeconfig(f"https://{far}", settings)
    daemon = start_daemon(
        path, "--log-level=debug", "--controllers=yurtappset", env={"NO_PROXY": "*"}
    )
    daemon.wait_until_started("yurtappset")

    eventually(LiveSet.create(api, new_set(namespace, "web", {"north": 1})).workloads)

    daemon.stop()
    assert proxy.destinations == {far}
    assert proxy.connections == 3, "two for watches and one for all other requests"
    assert "edge:" not in daemon.output()


def test_a_proxy_that_refuses_is_named_without_the_password(cluster, kubeconfig, trust, proxy):
    error = failure_of(kubeconfig(tls=trust | {"proxy-url": proxy.url.replace("p%40ss", "hidden")}))

    assert f"cannot reach '{cluster.server}' through the proxy '{proxy.name}'" in error
    assert "407" in error or "rejected" in error
    assert "hidden" not in error


def test_the_environment_chooses_a_proxy_by_the_real_address(cluster, kubeconfig, trust):
    far = f"{FAR_HOST}:{cluster.port}"
    path = kubeconfig(f"https://{far}", trust | {"tls-server-name": "127.0.0.1"})
    with HttpProxy(cluster.port) as proxy:
        url = f"edge:p%40ss@{proxy.address}"
        assert_lists(path, HTTPS_PROXY=url, NO_PROXY=far)
        assert_lists(path, ALL_PROXY=url, HTTP_PROXY=url)
        assert proxy.connections == 0

        assert_lists(path, https_proxy=url, NO_PROXY=f"127.0.0.1,{FAR_HOST}:1")
        assert proxy.destinations == {far}


def test_writes_are_audited_as_the_impersonated_user(
    cluster, api, audit, namespace, kubeconfig, start_daemon
):
    groups, extra = ["system:masters", "night shift"], {"coracle.dev/site": ["north", "süd"]}
    user = {"as": "jo", "as-uid": "7", "as-groups": groups, "as-user-extra": extra}
    path = kubeconfig(user=user | {"token": cluster.tokens[ADMIN_USER]})
    start_daemon(path, "--controllers=yurtappset")

    LiveSet.create(api, new_set(namespace, "web", {"north": 1}))

    eventually(lambda: audit.writes(namespace, "deployments", user=ADMIN_USER))
    lines = [line for line in audit.path.read_text().split("\n")[:-1] if namespace in line]
    ours = [entry for entry in map(json.loads, lines) if entry["userAgent"].startswith("coracle/")]
    want = {
        "username": "jo",
        "uid": "7",
        "groups": [*groups, "system:authenticated"],
        "extra": extra,
    }
    assert [entry["impersonatedUser"] for entry in ours] == [want] * len(ours) != []


def test_impersonation_gives_up_our_own_rights(cluster, kubeconfig):
    user = {"token": cluster.tokens[ADMIN_USER], "as": "jo"}

    assert 'User "jo" cannot list' in failure_of(kubeconfig(user=user))


def test_replaced_certificate_files_are_taken_up(cluster, kubeconfig, start_daemon, tmp_path):
    def install(authority, pair):
        for name, source in {
            "ca": authority.certificate,
            "crt": pair.certificate,
            "key": pair.key,
        }.items():
            (tmp_path / name).write_bytes(source.read_bytes())

    stranger = Authority(tmp_path)
    foreign_pair = stranger.issue(ADMITTED)
    install(stranger, foreign_pair)
    user = {"client-certificate": "crt", "client-key": "key"}
    daemon = start_daemon(kubeconfig(tls={"certificate-authority": "ca"}, user=user))
    assert "cannot trust" in daemon.wait_for_log(UNREACHABLE)["error"]

    install(cluster.authority, foreign_pair)
    daemon.wait_for_log(REFUSED)

    install(cluster.authority, cluster.authority.issue(ADMITTED))
    daemon.wait_until_started("yurtappset")
    assert daemon.logs("reloaded the certificates")


class Plugin:
    """A credential plugin beside the kubeconfig, which prints what it was last told to."""

    def __init__(self, folder):
        self.folder = folder
        self.behave("cat answer")

    def user(self, **fields):
        exec_ = {"apiVersion": f"{EXEC_GROUP}/v1", "command": "./login", "interactiveMode": "Never"}
        return {"exec": exec_ | fields}

    def behave(self, script):
        self._replace("login", f'#!/bin/sh\ncd "${{0%/*}}"\necho $$ >> runs\n{script}\n')

    def answer(self, version="v1", **status):
        credential = {"kind": "ExecCredential", "apiVersion": f"{EXEC_GROUP}/{version}"}
        self._replace("answer", json.dumps(credential | {"spec": {}, "status": status}))

    def answer_with_pair(self, pair, **status):
        certificate, key = pair.certificate.read_text(), pair.key.read_text()
        self.answer(clientCertificateData=certificate, clientKeyData=key, **status)

    def read(self, name):
        path = self.folder / name
        return path.read_text() if path.exists() else ""

    def runs(self):
        """The process id of each."""
        return self.read("runs").split()

    def _replace(self, name, text):
        draft = self.folder / "draft"
        draft.write_text(text)
        draft.chmod(0o700)
        draft.replace(self.folder / name)


@pytest.fixture
def plugin(tmp_path):
    return Plugin(tmp_path)


def test_one_run_of_a_plugin_serves_every_request(kubeconfig, plugin, token, assert_connects):
    plugin.answer(token=token, expirationTimestamp="2999-01-01T00:00:00.5+01:00")

    assert_connects(kubeconfig(user=plugin.user()))

    assert len(plugin.runs()) == 1


def test_a_plugin_is_called_as_kubectl_calls_it(cluster, kubeconfig, plugin, token, tmp_path):
    plugin.answer("v1beta1", token=token)
    plugin.behave("""printf '%s\\n' "$@" "$KEPT" "$LAID_OVER" "$KUBERNETES_EXEC_INFO" > call
                     cat >> call; echo signing in >&2; cat answer""")
    user = plugin.user(
        apiVersion=f"{EXEC_GROUP}/v1beta1",
        command="login",
        args=["get-token", "$HOME; *"],
        # The command is not on this PATH, which is only for the plugin's own use.
        env=[{"name": "LAID_OVER", "value": "new"}, {"name": "PATH", "value": "/usr/bin:/bin"}],
        interactiveMode=None,
        provideClusterInfo=True,
    )
    settings = {
        "certificate-authority": str(cluster.authority.certificate),
        "tls-server-name": "localhost",
        "extensions": [{"name": f"{EXEC_GROUP}/exec", "extension": {"audience": "edge"}}],
    }
    path = kubeconfig(tls=settings, user=user)
    env = {"PATH": f"{tmp_path}:/usr/bin:/bin", "KEPT": "kept", "LAID_OVER": "old"}

    assert "signing in" in assert_lists(path, **env).stderr
    *ours, our_info = plugin.read("call").strip().splitlines()
    command = [asset("kubectl"), f"--kubeconfig={path}", "get", "--raw=/version"]
    subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    *kubectls, kubectls_info = plugin.read("call").strip().splitlines()

    assert ours == kubectls == ["get-token", "$HOME; *", "kept", "new"]
    assert json.loads(our_info) == json.loads(kubectls_info)


def test_an_expired_certificate_is_followed_by_the_next(
    cluster, api, audit, namespace, kubeconfig, plugin, start_daemon
):
    daemon = None
    for name in ("first", "second"):
        pair = cluster.authority.issue(f"/CN={name}/O=system:masters")
        plugin.answer_with_pair(pair, expirationTimestamp="2001-01-01T00:00:00Z")
        daemon = daemon or start_daemon(kubeconfig(user=plugin.user()), *election_flags(namespace))
        eventually(lambda name=name: audit.writes(namespace, "leases", user=name), "a renewal")

        LiveSet.create(api, new_set(namespace, name, {"north": 1}))

        eventually(lambda name=name: audit.writes(namespace, "deployments", user=name), "a write")
    assert daemon.logs(level="error") + daemon.logs(level="warn") == []


def test_a_refused_token_is_replaced_within_the_request(kubeconfig, plugin, token):
    plugin.answer(token=token)
    plugin.behave(
        f"if [ $(wc -l < runs) = 1 ]; then sed s/{token}/revoked/ answer; else cat answer; fi"
    )

    assert_lists(kubeconfig(user=plugin.user()))

    assert len(plugin.runs()) == 2


def test_a_plugin_whose_tokens_are_all_refused_is_not_run_for_ever(kubeconfig, plugin):
    plugin.answer(token="revoked")

    assert "Unauthorized" in failure_of(kubeconfig(user=plugin.user()))
    assert len(plugin.runs()) == 2


def test_a_failing_plugin_is_reported_once_and_tried_again(kubeconfig, plugin, token, start_daemon):
    plugin.behave("exit 7")
    daemon = start_daemon(kubeconfig(user=plugin.user()))
    error = daemon.wait_for_log(UNREACHABLE)["error"]
    assert error == "the credential plugin './login' failed: it exited with status 7"

    plugin.answer(token=token)
    plugin.behave("cat answer")

    daemon.wait_until_started("yurtappset")
    assert len(daemon.logs(UNREACHABLE)) == 1


def test_a_missing_plugin_shows_its_hint_as_plain_text(kubeconfig, plugin):
    user = plugin.user(command="no-such-login", installHint="\nInstall it:\n\n  \x1b[2Jget login\n")

    error = failure_of(kubeconfig(user=user))

    assert "'no-such-login' failed: it was not found: Install it: \\x1b[2Jget login\n" in error


def test_a_plugin_is_not_taken_from_the_working_folder(kubeconfig, plugin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    error = failure_of(kubeconfig(user=plugin.user(command="login")), PATH=":.")

    assert "'login' failed: it was not found" in error
    assert plugin.runs() == []


def test_a_hanging_plugin_holds_up_neither_probes_nor_shutdown(kubeconfig, plugin, start_daemon):
    plugin.behave("sleep 600 & echo $! >> runs; wait")
    daemon = start_daemon(kubeconfig(user=plugin.user()), *MONITOR_FLAGS)
    eventually(lambda: len(plugin.runs()) == 2, "the plugin and its child")

    assert Monitor(daemon).probe("/healthz") == (200, "ok")
    daemon.stop()

    def is_alive(pid):
        with suppress(OSError):
            return Path(f"/proc/{pid}/cmdline").read_bytes() != b""

    eventually(lambda: not any(map(is_alive, plugin.runs())), "both to be killed")
