"""Nothing outside the daemon can freeze it: not a resolver, nor whoever should read its log."""

import json
import os
import pty
import signal
import socket
import subprocess
import termios
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

from harness.daemon import Daemon, environment
from harness.election import election_flags
from harness.monitor import MONITOR_FLAGS, Monitor, get
from harness.paths import CORACLE, EXAMPLES
from harness.preload import HeldResolver, is_static
from harness.process import free_port
from harness.wait import TIMEOUT_S, eventually, eventually_equal

# With these a request for the Lease times out within a second, and its connection is closed.
HASTY_LEASE = [
    "--leader-elect-lease-duration=2s",
    "--leader-elect-renew-deadline=1s",
    "--leader-elect-retry-period=200ms",
]


def write_kubeconfig(folder, server, user=None, **settings):
    config = {
        "clusters": [{"name": "c", "cluster": {"server": server, **settings}}],
        "users": [{"name": "u", "user": user or {}}],
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
        "current-context": "c",
    }
    (folder / "kubeconfig").write_text(json.dumps(config))
    return folder / "kubeconfig"


@pytest.fixture
def resolver(tmp_path):
    if is_static(CORACLE):
        pytest.skip("nothing can be preloaded into a static program")
    held = HeldResolver(tmp_path)
    yield held
    held.release()


@pytest.fixture
def no_server(tmp_path):
    """A kubeconfig for a port that refuses connections."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield write_kubeconfig(tmp_path, f"https://127.0.0.1:{unused.getsockname()[1]}")


@pytest.fixture
def spawn():
    """A function that starts coracle with the descriptors in `closed` closed."""
    with ExitStack() as cleanup:

        def start(*args, closed=(), **streams):
            script = 'exec "$@" ' + " ".join(f"{fd}>&-" for fd in closed)
            argv = ["setpriv", "--pdeathsig", "KILL", "sh", "-c", script, "sh", CORACLE, *args]
            child = cleanup.enter_context(subprocess.Popen(argv, env=environment(), **streams))
            cleanup.callback(child.kill)
            return child

        yield start


def wait_until_live(address):
    def is_live():
        with suppress(ConnectionRefusedError):
            return get(address, "/healthz").status == 200

    eventually(is_live, "the probe to be answered")


@pytest.mark.parametrize("name", ["server.test", "proxy.test"])
def test_a_stuck_resolver_holds_up_neither_probes_nor_exit(resolver, tmp_path, name):
    port = free_port()
    proxy = {"proxy-url": f"http://{name}:{port}"} if name == "proxy.test" else {}
    path = write_kubeconfig(tmp_path, f"https://server.test:{port}", **proxy)
    flags = [*MONITOR_FLAGS, *election_flags("default"), *HASTY_LEASE]

    with Daemon(path, tmp_path / "log", *flags, env=resolver.env) as daemon:
        eventually(lambda: "timed out waiting for" in daemon.output(), "a request to time out")

        assert Monitor(daemon).probe("/healthz") == (200, "ok")
        assert set(resolver.names()) == {name}


@pytest.mark.slow
def test_it_connects_once_the_resolver_is_back(cluster, resolver, start_daemon, tmp_path):
    tls = {
        "certificate-authority": str(cluster.authority.certificate),
        "tls-server-name": "localhost",
    }
    user = {"token": cluster.tokens["coracle"]}
    path = write_kubeconfig(tmp_path, f"https://server.test:{cluster.port}", user, **tls)
    daemon = start_daemon(path, env=resolver.env)
    eventually(lambda: "timed out waiting for" in daemon.output(), "connecting to time out")

    resolver.release()

    daemon.wait_until_started("yurtappset")
    eventually_equal(lambda: len(list(Path(f"/proc/{daemon.pid}/task").iterdir())), 1)


def test_a_signal_ends_it_while_it_resolves_an_address_to_listen_on(no_server, resolver, tmp_path):
    flag = "--metrics-bind-address=metrics.test:0"
    daemon = Daemon(no_server, tmp_path / "log", flag, env=resolver.env)
    eventually(resolver.names, "the look-up")

    assert daemon.end(signal.SIGTERM) == 128 + signal.SIGTERM


class StalledLog:
    """A pipe or socket that is full, or a terminal that is stopped as by Ctrl-S."""

    def __init__(self, kind):
        self._kind = kind
        if kind == "terminal":
            self._reader, self.writer = pty.openpty()
            termios.tcflow(self.writer, termios.TCOOFF)
            return
        ends = os.pipe() if kind == "pipe" else [end.detach() for end in socket.socketpair()]
        self._reader, self.writer = ends
        os.set_blocking(self.writer, False)
        with suppress(BlockingIOError):
            while True:
                os.write(self.writer, b"\n" * 4096)
        os.set_blocking(self.writer, True)

    def messages_until(self, last):
        if self._kind == "terminal":
            termios.tcflow(self.writer, termios.TCOON)
        os.set_blocking(self._reader, False)
        text = bytearray()

        def messages():
            with suppress(BlockingIOError):
                text.extend(os.read(self._reader, 1 << 20))
            found = [json.loads(line)["msg"] for line in text.split(b"\n")[:-1] if line]
            return last in found and found

        return eventually(messages, f"the log line {last!r}")

    def close(self):
        os.close(self._reader)
        os.close(self.writer)


def run_with_probes(spawn, kubeconfig, **options):
    address = f"127.0.0.1:{free_port()}"
    flags = [f"--kubeconfig={kubeconfig}", f"--health-probe-bind-address={address}"]
    child = spawn("run", "--log-format=json", *flags, **options)
    wait_until_live(address)
    return child


@pytest.mark.parametrize("kind", ["pipe", "socket", "terminal"])
def test_an_unread_log_holds_up_no_probe_and_comes_later(no_server, spawn, kind):
    with closing(StalledLog(kind)) as log:
        child = run_with_probes(spawn, no_server, stderr=log.writer)

        assert os.get_blocking(log.writer)
        assert log.messages_until("serving probes")[0] == "starting"
        child.terminate()
        assert child.wait(TIMEOUT_S) == 0


def test_an_unread_log_does_not_keep_it_from_exiting(no_server, spawn):
    with closing(StalledLog("pipe")) as log:
        child = run_with_probes(spawn, no_server, stderr=log.writer)

        child.terminate()

        assert child.wait(TIMEOUT_S) == 0


@pytest.mark.parametrize("closed", [(0,), (1,), (2,), (0, 1, 2)], ids=str)
def test_the_daemon_starts_with_descriptors_closed(no_server, spawn, closed):
    child = run_with_probes(spawn, no_server, closed=closed)

    assert {str(Path(f"/proc/{child.pid}/fd/{fd}").readlink()) for fd in closed} == {"/dev/null"}
    child.terminate()
    assert child.wait(TIMEOUT_S) == 0


def test_other_commands_work_with_descriptors_closed(no_server, spawn):
    def status_of(*args):
        return spawn(*args, closed=(0, 1, 2)).wait(TIMEOUT_S)

    assert status_of("version") == 0
    assert status_of("render", "-f", EXAMPLES / "yurtappset") == 0
    assert status_of("get", "yurtappsets", f"--kubeconfig={no_server}") == 1
