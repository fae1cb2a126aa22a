"""Each limit on outside input, met and then passed, with memory and processor time capped.

This takes the Release binary: AddressSanitizer cannot live under a cap on memory.
"""

import json
import os
import resource
import signal
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

import pytest

from harness import kinds
from harness.daemon import Daemon
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import CORACLE_RELEASE
from harness.stand_in import StandIn
from harness.wait import TIMEOUT_S
from harness.webhook import JSON, PATH, WEBHOOK_FLAGS, Webhook, certificate_flags, new_review

KIB, MIB = 1 << 10, 1 << 20
CPU_S = 30


class Trial:
    """Runs Coracle under the caps. Each method returns its complaint, or "" for success."""

    def __init__(self, server, memory_mib):
        self.server, self.folder, self.memory = server, server.folder, memory_mib * MIB

    def run(self, *args, stdin=""):
        caps = ["prlimit", f"--data={self.memory}", f"--cpu={CPU_S}", "--core=0"]
        result = subprocess.run(
            [*caps, CORACLE_RELEASE, *args],
            input=stdin,
            capture_output=True,
            text=True,
            env={"PATH": os.defpath},
        )
        assert result.returncode in (0, 1), f"status {result.returncode}: {result.stderr}"
        return result.stderr if result.returncode else ""

    def read(self, *texts):
        flags = []
        for index, text in enumerate(texts):
            path = self.folder / f"{index}.yaml"
            path.write_text(text.replace("NAME", f"n{index}", 1))
            flags += ["-f", path]
        complaint = self.run("get", "volumes", *flags)
        for path in flags[1::2]:
            path.unlink()
        return complaint

    def look(self, kubeconfig=None, **user):
        kubeconfig = kubeconfig or self.server.write_kubeconfig(**user)
        return self.run("get", "volumes", "-A", f"--kubeconfig={kubeconfig}")

    @contextmanager
    def daemon(self, *flags):
        kubeconfig, log = self.server.write_kubeconfig(), self.folder / "log"
        log.unlink(missing_ok=True)
        flags = ("--controllers=volumes", *flags)
        with Daemon(kubeconfig, log, *flags, binary=CORACLE_RELEASE) as daemon:
            resource.prlimit(daemon.pid, resource.RLIMIT_DATA, (self.memory, self.memory))
            resource.prlimit(daemon.pid, resource.RLIMIT_CPU, (CPU_S, CPU_S))
            yield daemon
            daemon.stop(signal.SIGINT)

    def probe(self, request):
        with self.daemon(*MONITOR_FLAGS) as daemon:
            host, port = Monitor(daemon).probe_address.split(":")
            with socket.create_connection((host, int(port)), TIMEOUT_S) as client:
                client.sendall(request.encode())
                status = client.makefile().readline()
        assert status
        return "" if " 200 " in status else status

    def review(self, body, length):
        """`length` is what the request declares."""
        pair = self.server.authority.issue("/CN=webhook", "IP:127.0.0.1")
        with self.daemon(*WEBHOOK_FLAGS, *certificate_flags(pair)) as daemon:
            webhook = Webhook(daemon, self.server.authority.certificate)
            with closing(webhook.connect()) as connection:
                connection.request("POST", PATH, body, JSON | {"Content-Length": str(length)})
                reply = connection.getresponse()
                text = reply.read().decode()
        return "" if reply.status == 200 else f"{reply.status} {text}"


# Each of these tries one sort of input at a given size.

FRAME_VALUES = 5  # What the two frames hold besides `data`.
YAML = "apiVersion: v1\nkind: Blob\nmetadata: {name: NAME}\ndata: %s\n"
JSON_FILE = '{"apiVersion": "v1", "kind": "Blob", "metadata": {"name": "NAME"}, "data": %s}'


def shares(total, parts):
    return [(total + index) // parts for index in range(parts)]


def file_bytes(trial, size, files=1):
    return trial.read(*("#".ljust(share) for share in shares(size, files)))


def nesting(trial, depth, frame):
    return trial.read(frame % ("[" * (depth - 1) + "]" * (depth - 1)))


def values(trial, count, frame, files=1):
    zeros = (share - FRAME_VALUES - 1 for share in shares(count, files))
    return trial.read(*(frame % f"[{'0,' * (each - 1)}0]" for each in zeros))


def aliased_values(trial, count):
    thousands, ones = divmod(count, 1000)
    return trial.read(YAML % f"[&a [{'0,' * 999}], &b 0, {'*a,' * thousands}{'*b,' * ones}]")


def aliased_mib(trial, mib, files=1):
    return trial.read(*(YAML % f"[&a {'x' * MIB}, {'*a,' * each}]" for each in shares(mib, files)))


def alias_levels(trial, levels):
    anchors = (f"&a{level + 1} [{f'*a{level},' * 10}]" for level in range(levels))
    return trial.read(YAML % f"[&a0 {{a: 0}}, {', '.join(anchors)}]")


def anchors(trial, count):
    return trial.read(YAML % f"[{''.join(f'&a{index} 0,' for index in range(count))}]")


def empty_items(trial, count, frame):
    return trial.read(frame % f"[{'{},' * count}0]")


def pad(path, size):
    path.write_text(path.read_text().ljust(size, "\n"))
    return path


def kubeconfig_bytes(trial, size):
    return trial.look(pad(trial.server.write_kubeconfig(), size))


def certificate_bytes(trial, size):
    pad(trial.server.authority.certificate, size)
    return trial.look()


def token_bytes(trial, size):
    path = trial.folder / "token"
    path.write_text("token".ljust(size))
    return trial.look(tokenFile=str(path))


def plugin_bytes(trial, size):
    version, path = "client.authentication.k8s.io/v1", trial.folder / "credential"
    credential = {"apiVersion": version, "kind": "ExecCredential", "status": {"token": "token"}}
    path.write_text(json.dumps(credential).ljust(size))
    plugin = {"command": "cat", "args": [str(path)], "interactiveMode": "Never"}
    return trial.look(exec={"apiVersion": version, **plugin})


def object_bytes(trial, size):
    pod = json.dumps(kinds.POD.new("shop", "web"))[:-1].ljust(size - 1) + "}"
    reply = '{"metadata": {"resourceVersion": "1"}, "items": [%s]}'
    trial.server.bodies[kinds.POD.path("")] = (reply % pod).encode()
    return trial.look()


def reply_bytes(trial, size, path):
    trial.server.bodies[path] = trial.server.bodies[path].rjust(size)
    return trial.look()


def reply_header_kib(trial, kib):
    trial.server.headers = [("X-Filler", "x" * 1000)] * kib
    return trial.look()


def request_header_kib(trial, kib):
    return trial.probe(f"GET /healthz HTTP/1.1\r\nHost: x\r\nX-Filler: {'x' * kib * KIB}\r\n\r\n")


def probe_body_bytes(trial, size):
    return trial.probe(f"GET /healthz HTTP/1.1\r\nHost: x\r\nContent-Length: {size}\r\n\r\n")


def review_bytes(trial, size):
    """A body that is refused by its length alone is never read, so sending it could fail."""
    body = json.dumps(new_review(kinds.POD.new("shop", "web"))).ljust(size)
    return trial.review(body if size <= 8 * MIB else "", size)


def review_uid_bytes(trial, size):
    review = new_review(kinds.POD.new("shop", "web"))
    review["request"]["uid"] = "u" * size
    return trial.review(json.dumps(review), len(json.dumps(review)))


def connections(trial, count):
    """Each is served once and kept open. Then the oldest asks again."""
    request = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
    with trial.daemon(*MONITOR_FLAGS) as daemon, ExitStack() as cleanup:
        host, port = Monitor(daemon).probe_address.split(":")

        def is_served(client):
            with suppress(ConnectionError):
                client.sendall(request)
                return b" 200 " in client.recv(KIB)

        clients = []
        for _ in range(count):
            clients.append(cleanup.enter_context(socket.create_connection((host, int(port)))))
            assert is_served(clients[-1])
        return "" if is_served(clients[0]) else "the oldest is cut off"


TOO_DEEP = "nested deeper than 200 levels"
TOO_MANY = "more than 4000000 values"
EMPTIES = "more than 200000 list items or documents are {} or []"
ALIASES = "aliases expand to more than 1000000 values or 64 MiB"
TOGETHER = "the files together expand to more than 4000000 values or 64 MiB"

# What to try, a size that works, one that does not, the complaint, and the memory for both in MiB.
LIMITS = {
    "file": (file_bytes, 64 * MIB, 64 * MIB + 1, "larger than the limit of 65536 KiB", 160),
    "files": (partial(file_bytes, files=4), 64 * MIB, 64 * MIB + 1, "larger than 64 MiB", 64),
    "yaml-nesting": (partial(nesting, frame=YAML), 200, 201, TOO_DEEP, 16),
    "json-nesting": (partial(nesting, frame=JSON_FILE), 200, 201, TOO_DEEP, 16),
    "endless-nesting": (partial(nesting, frame=JSON_FILE), 200, 1_000_000, TOO_DEEP, 16),
    "yaml-values": (partial(values, frame=YAML), 4_000_000, 4_000_001, TOO_MANY, 256),
    "json-values": (partial(values, frame=JSON_FILE), 4_000_000, 30_000_000, TOO_MANY, 256),
    "values-together": (
        partial(values, frame=JSON_FILE, files=2),
        4_000_000,
        4_000_001,
        TOGETHER,
        256,
    ),
    "aliased-values": (aliased_values, 1_000_000, 1_000_001, ALIASES, 160),
    "aliased-bytes": (aliased_mib, 62, 65, ALIASES, 160),
    "aliases-together": (partial(aliased_mib, files=20), 43, 1000, TOGETHER, 160),
    "aliases-of-aliases": (alias_levels, 5, 30, ALIASES, 320),
    "anchors": (anchors, 100_000, 100_001, "more than 100000 anchors", 64),
    "yaml-empties": (partial(empty_items, frame=YAML), 200_000, 200_001, EMPTIES, 160),
    "json-empties": (partial(empty_items, frame=JSON_FILE), 200_000, 200_001, EMPTIES, 160),
    "kubeconfig": (kubeconfig_bytes, 16 * MIB, 16 * MIB + 1, "the limit of 16384 KiB", 64),
    "certificate": (certificate_bytes, 4 * MIB, 4 * MIB + 1, "the limit of 4096 KiB", 128),
    "token": (token_bytes, 64 * KIB, 64 * KIB + 1, "the limit of 64 KiB", 16),
    "plugin": (plugin_bytes, MIB, MIB + 1, "it printed more than 1024 KiB", 16),
    "object": (object_bytes, 16 * MIB, 16 * MIB + 1, "an object is over 16 MiB", 64),
    "list-envelope": (
        partial(reply_bytes, path=kinds.POD.path("")),
        MIB,
        MIB + 1,
        "over 1 MiB outside its items",
        16,
    ),
    "reply": (
        partial(reply_bytes, path="/apis"),
        64 * MIB,
        64 * MIB + 1,
        "larger than 64 MiB",
        160,
    ),
    "reply-headers": (reply_header_kib, 255, 260, "headers are larger than 256 KiB", 32),
    "request-headers": (request_header_kib, 30, 32, " 431 ", 16),
    "probe-body": (probe_body_bytes, 0, 1, " 413 ", 16),
    "connections": (connections, 64, 65, "the oldest is cut off", 16),
    "review": (review_bytes, 8 * MIB, 8 * MIB + 1, "413 the body is longer than 8388608", 48),
    "review-uid": (review_uid_bytes, 256, 257, "must be a string of 1 to 256 bytes", 16),
}


@pytest.mark.parametrize("name", LIMITS)
def test_limit(name, tmp_path):
    attempt, within, beyond, complaint, memory_mib = LIMITS[name]
    with StandIn(tmp_path) as server:
        trial = Trial(server, memory_mib)

        assert attempt(trial, within) == ""
        assert complaint in attempt(trial, beyond)


# How a file starts, what fills it, and the complaint.
FLOODS = {
    "json-array": ("[", "{},", EMPTIES),
    "json-stream": ("", "{}", EMPTIES),
    "json-list": (
        '{"apiVersion": "v1", "kind": "List", "items": [',
        "\n" + " " * 40 + "{},",
        EMPTIES,
    ),
    "yaml-items": ("items:\n", "- {}\n", EMPTIES),
    "yaml-documents": ("", "{}\n---\n", EMPTIES),
    "aliases": ("a: &a {}\nb:\n", "- *a\n", EMPTIES),
    "aliases-under-keys": ("a: &a {}\nb:\n", "- a: *a\n", ALIASES),
    "under-keys": ('{"items": [', '{"a": {}},', TOO_MANY),
}


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[] if name == "yaml-items" else pytest.mark.slow) for name in FLOODS],
)
def test_a_flood_of_empty_mappings_is_refused_in_little_memory(name, tmp_path):
    """The text alone takes 64 MiB."""
    start, filler, complaint = FLOODS[name]

    def flood(mib):
        return start + filler * ((mib * MIB - len(start)) // len(filler))

    with StandIn(tmp_path) as server:
        trial = Trial(server, memory_mib=96)
        kubeconfig = tmp_path / "flood"
        kubeconfig.write_text(flood(16))

        assert complaint in trial.run("render", "-f-", stdin=flood(64))
        if complaint != TOO_MANY:
            assert complaint in trial.look(kubeconfig)
