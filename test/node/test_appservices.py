"""The manual's AppService example, and the repair of a StatefulSet, with real containers."""

import base64

from harness import kinds
from harness.appservice import LiveService
from harness.node import BUSYBOX_IMAGE, NODE_TIMEOUT_S, create_local_volume
from harness.paths import EXAMPLES
from harness.wait import eventually_passes


def test_the_guides_example_runs_in_a_restricted_namespace(api, kubectl, namespace):
    def run(*args, **options):
        return kubectl("-n", namespace, *args, **options)

    run("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
    create_local_volume(api, namespace, claim="board")
    # The node has no registry to pull from.
    example = (
        (EXAMPLES / "restricted/board.yaml").read_text().replace("busybox:1.37", BUSYBOX_IMAGE)
    )

    run("apply", "-f", "-", stdin=example)
    for name in ("board", "writer"):
        LiveService.all_in(api, namespace)[name].wait_for("Ready", "Running", NODE_TIMEOUT_S)

    address = api.find(kinds.SERVICE, namespace, "board")["spec"]["clusterIP"]
    login = base64.b64encode(b"reader:change-me").decode()

    def fetch(path):
        request = f"GET {path} HTTP/1.0\\r\\nAuthorization: Basic {login}\\r\\n\\r\\n"
        script = f"(printf '{request}'; sleep 2) | nc {address} 80"
        return run("exec", "deploy/writer", "--", "sh", "-c", script)

    def check():
        assert "harbour-office: " in fetch("/")
        assert fetch("/version").endswith("\n2\n")
        assert "url:/version" in run("logs", "deploy/board", "-c", "access-log")

    eventually_passes(check, NODE_TIMEOUT_S)
    assert run("exec", "deploy/board", "--", "sh", "-c", "id -u") == "1000\n"


def test_correcting_the_image_replaces_a_stuck_pod(api, namespace):
    # Nothing listens on the node's own loopback port, so the pull fails at once.
    db = LiveService.create(api, namespace, "db", type="StatefulSet", image="localhost:5000/db:1")
    db.wait_for("Ready", "PodsFailing", NODE_TIMEOUT_S)

    db.edit(image=BUSYBOX_IMAGE)

    db.wait_for("Ready", "Running", NODE_TIMEOUT_S)
