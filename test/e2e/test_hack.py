"""How the scripts in hack/ get a control plane."""

import hashlib
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from harness.paths import ROOT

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


def fake_control_plane(folder, version):
    """Makes programs that only print their version, and returns their folder."""
    folder.mkdir(parents=True)
    for name in ("etcd", *PROGRAMS):
        (folder / name).write_text(f"#!/bin/sh\necho Kubernetes v{version}\n")
        (folder / name).chmod(0o755)
    return folder


def choose_control_plane(cache, calls, **env):
    """Runs `calls`. Returns the folder that the harness would look in first, and what was said."""
    script = f'set -euo pipefail; source hack/lib.sh; {calls}; echo "$KUBEBUILDER_ASSETS"'
    env = {"PATH": os.defpath, "CORACLE_CACHE": str(cache)} | env
    result = subprocess.run(
        ["bash", "-c", script], cwd=ROOT, env=env, capture_output=True, text=True, check=True
    )
    return Path(result.stdout.strip()), result.stderr


def test_a_control_plane_of_another_version_is_used_with_a_notice(tmp_path):
    own = fake_control_plane(tmp_path / "own", "1.31.0")

    chosen, said = choose_control_plane(tmp_path, "need_control_plane", KUBEBUILDER_ASSETS=own)

    assert chosen == own
    assert "Using Kubernetes v1.31.0" in said


def test_an_exact_control_plane_wins_over_those_at_hand(tmp_path):
    own = fake_control_plane(tmp_path / "own", "1.31.0")
    cached = fake_control_plane(tmp_path / "kubernetes-1.29.4/bin", "1.29.4")
    (cached.parent / "complete").touch()
    calls = "need_exact_control_plane 1.29.4; need_control_plane"

    env = {"KUBEBUILDER_ASSETS": own, "PATH": f"{own}:{os.defpath}"}

    assert choose_control_plane(tmp_path, calls, **env) == (cached, "")
