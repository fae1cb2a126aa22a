"""The scripts in hack/."""

import hashlib
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from harness.paths import CORACLE, ROOT

PROGRAMS = ["kube-apiserver", "kube-controller-manager", "kubectl"]


@pytest.fixture
def mirror():
    """Serves stand-ins for a Kubernetes release. Tests may change `files` first."""
    files = {name: f"program {name}".encode() for name in PROGRAMS}
    files |= {f"{name}.sha256": hashlib.sha256(files[name]).hexdigest().encode() for name in files}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(Path(self.path).name) if self.path.startswith("/release/v1.") else None
            self.send_response(200 if body else 404)
            self.end_headers()
            self.wfile.write(body or b"")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = files
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def download(mirror, folder):
    script = 'set -euo pipefail; source hack/lib.sh; download_kubernetes "$1"'
    env = {"PATH": os.defpath, "HOME": str(folder)}
    env["KUBERNETES_MIRROR"] = f"http://127.0.0.1:{mirror.server_port}"
    return subprocess.run(
        ["bash", "-c", script, "-", folder], cwd=ROOT, env=env, capture_output=True, text=True
    )


def executables(folder):
    return sorted(path.name for path in folder.iterdir() if os.access(path, os.X_OK))


def test_the_official_release_is_downloaded(mirror, tmp_path):
    assert download(mirror, tmp_path).returncode == 0

    assert executables(tmp_path) == PROGRAMS
    assert (tmp_path / "kubectl").read_bytes() == b"program kubectl"


@pytest.mark.parametrize(
    ("file", "content", "complaint"),
    [("kubectl", b"damaged", "checksum"), ("kubectl.sha256", None, "cannot download")],
)
def test_an_unverified_download_cannot_be_run(mirror, tmp_path, file, content, complaint):
    mirror.files[file] = content

    result = download(mirror, tmp_path)

    assert result.returncode == 1
    assert complaint in result.stderr
    assert "kubectl" not in executables(tmp_path)


def test_the_demo_runs_to_its_end_and_cleans_up():
    result = subprocess.run(
        [ROOT / "hack/demo"],
        env=os.environ | {"CORACLE_RELEASE": str(CORACLE)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert "created Deployment" in result.stdout
    (kubeconfig,) = (word for word in result.stdout.split() if word.startswith("KUBECONFIG="))
    assert not Path(kubeconfig.removeprefix("KUBECONFIG=")).parent.exists()
