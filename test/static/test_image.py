"""What hack/image builds, and what it refuses to."""

import filecmp
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from harness import kinds
from harness.image import dockerfile_config
from harness.paths import ROOT, STATIC

pytestmark = pytest.mark.xdist_group("installed")

CA_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"


def hack_image(*args, build=STATIC, **options):
    env = os.environ | {"CORACLE_STATIC": str(build)}
    argv = [ROOT / "hack/image", *args]
    return subprocess.run(argv, env=env, capture_output=True, text=True, **options)


def coracle_in(image, *args, wrapper=(), **sandbox):
    argv = image.sandbox([*image.config["Entrypoint"], *args], **sandbox)
    return subprocess.run([*wrapper, *argv], capture_output=True, text=True, timeout=60)


def mountable(image, name, text):
    path = image.folder / name
    path.write_text(text)
    path.chmod(0o644)
    return path


def get_appservices(image, server, token="none", mounts=None, **how):
    """Runs `coracle get` with a kubeconfig that names no certificate authority."""
    config = {
        "clusters": [{"name": "a", "cluster": {"server": server}}],
        "users": [{"name": "a", "user": {"token": token}}],
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "current-context": "a",
    }
    mounts = {"/kubeconfig": mountable(image, "kubeconfig", json.dumps(config)), **(mounts or {})}
    args = ("get", "appservices", "--kubeconfig=/kubeconfig")
    return coracle_in(image, *args, mounts=mounts, **how)


def certificates(text):
    return set(re.findall(r"-----BEGIN CERTIFICATE-----[^-]+", text))


def test_containerd_will_know_it_by_the_name_in_the_manifests(image, local_cluster):
    (deployment,) = local_cluster.api.list(kinds.DEPLOYMENT, "coracle-system")
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    with tarfile.open(image.archive) as archive:
        (manifest,) = json.load(archive.extractfile("index.json"))["manifests"]

    name = manifest["annotations"]["org.opencontainers.image.ref.name"]
    assert name == f"docker.io/library/{container['image']}"
    assert container["image"] == ":".join(coracle_in(image, "version").stdout.split())
    assert container["imagePullPolicy"] == "IfNotPresent"


def test_it_holds_one_program_and_nothing_that_others_can_change(image):
    programs = [path for path in image.files if path.stat().st_mode & 0o111]

    assert programs == [image.root / "usr/bin/coracle"]
    assert [path for path in image.files if path.stat().st_mode & 0o7022] == []
    assert b".symtab" not in programs[0].read_bytes()


def test_each_package_comes_with_its_notice_and_its_version(image):
    records = {path.name: path.read_text() for path in image.root.glob("var/lib/dpkg/status.d/*")}
    notices = {path.parent.name for path in image.root.glob("usr/share/doc/*/copyright")}

    assert {"libc6", "libcurl4", "libssl3", "libjansson4", "ca-certificates"} <= set(records)
    assert notices == {"coracle", *records}
    assert all("\nVersion: " in record for record in records.values())


def test_the_listed_version_is_the_one_in_the_program(image):
    """Of the libraries only OpenSSL leaves its version there. The machine's own may be older."""
    record = (image.root / "var/lib/dpkg/status.d/libssl3").read_text()
    version = re.search(r"^Version: ([\d.]+)-", record, re.M)[1]

    assert version.encode() in (image.root / "usr/bin/coracle").read_bytes()


def test_the_roots_are_those_of_the_distribution(image):
    shipped = Path("/usr/share/ca-certificates/mozilla").glob("*.crt")

    roots = certificates((image.root / CA_BUNDLE.lstrip("/")).read_text())

    assert roots == certificates("".join(path.read_text() for path in shipped))
    assert len(roots) > 100


def test_the_roots_are_where_the_program_looks(image, local_cluster):
    login = (local_cluster.server, local_cluster.tokens["admin"])
    ours = mountable(image, "roots", local_cluster.authority.certificate.read_text())

    assert "certificate" in get_appservices(image, *login).stderr
    trusting = get_appservices(image, *login, mounts={CA_BUNDLE: ours})
    assert trusting.returncode == 0, trusting.stderr


def test_it_resolves_names(image):
    hosts = {"/etc/hosts": mountable(image, "hosts", "127.0.0.1 known.test\n")}

    def complaint(host):
        alone = ["--unshare-net"]
        return get_appservices(image, f"https://{host}", mounts=hosts, options=alone).stderr

    assert "does not resolve" in complaint("unknown.test")
    assert "Connection refused" in complaint("known.test")


@pytest.mark.skipif(os.geteuid() != 0, reason="a network namespace needs root")
def test_it_asks_dns_whatever_modules_the_host_names(image):
    """In a network of its own, whose one name server answers 127.0.0.1 to everything."""
    mounts = {
        "/etc/nsswitch.conf": mountable(image, "nsswitch", "hosts: resolve [UNAVAIL=return]\n"),
        "/etc/resolv.conf": mountable(image, "resolv", "nameserver 127.0.0.1\nsearch svc.test\n"),
    }
    alone = ["unshare", "--net", sys.executable, ROOT / "test/static/with_name_server.py"]

    result = get_appservices(image, "https://kubernetes", mounts=mounts, wrapper=alone)

    assert "kubernetes.svc.test" in result.stdout
    assert "Connection refused" in result.stderr


def test_the_same_input_gives_the_same_bytes(image, tmp_path):
    result = hack_image("--output", "again.tar", cwd=tmp_path, umask=0o077)

    assert result.returncode == 0, result.stderr
    assert filecmp.cmp(tmp_path / "again.tar", image.archive, shallow=False)


def test_the_dockerfile_gives_the_same_files_and_settings(image, tmp_path):
    dockerfile, config = (ROOT / "Dockerfile").read_text(), dockerfile_config()

    assert "hack/image --root /rootfs\n\nFROM scratch\nCOPY --from=build /rootfs /\n" in dockerfile
    assert config == {key: image.config[key] for key in image.config if key != "Labels"}

    root = tmp_path / "rootfs"
    assert hack_image("--root", root).returncode == 0
    files = {path.relative_to(root) for path in root.rglob("*") if not path.is_dir()}
    assert files == {path.relative_to(image.root) for path in image.files}
    assert filecmp.cmpfiles(root, image.root, files, shallow=False)[1:] == ([], [])


def test_an_image_over_the_limit_is_not_written(image, tmp_path):
    for name in ("licenses", "packages"):
        shutil.copytree(STATIC / name, tmp_path / name)
    ballast = os.urandom(3_520_000 - image.archive.stat().st_size)
    (tmp_path / "coracle").write_bytes((STATIC / "coracle").read_bytes() + ballast)

    result = hack_image("--output", tmp_path / "big.tar", build=tmp_path)

    assert result.returncode == 1
    assert "the limit is 3500000" in result.stderr
    assert not (tmp_path / "big.tar").exists()


def test_a_folder_that_exists_is_not_filled(tmp_path):
    result = hack_image("--root", tmp_path)

    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "new folder" in result.stderr
