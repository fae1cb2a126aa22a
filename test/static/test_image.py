"""What hack/image builds, and what it refuses to."""

import filecmp
import json
import os
import re
import subprocess
import tarfile
from pathlib import Path

import pytest

from harness import kinds
from harness.paths import CORACLE_RELEASE, ROOT

pytestmark = pytest.mark.xdist_group("installed")

CA_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"


def hack_image(*args, program=CORACLE_RELEASE, **options):
    env = os.environ | {"CORACLE_RELEASE": str(program)}
    argv = [ROOT / "hack/image", *args]
    return subprocess.run(argv, env=env, capture_output=True, text=True, **options)


def coracle_in(image, *args, **sandbox):
    argv = image.sandbox([*image.config["Entrypoint"], *args], **sandbox)
    return subprocess.run(argv, capture_output=True, text=True, timeout=60)


def mountable(image, name, text):
    path = image.folder / name
    path.write_text(text)
    path.chmod(0o644)
    return path


def get_appservices(image, server, token="none", mounts=None, options=()):
    """Runs `coracle get` with a kubeconfig that names no certificate authority."""
    config = {
        "clusters": [{"name": "a", "cluster": {"server": server}}],
        "users": [{"name": "a", "user": {"token": token}}],
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "current-context": "a",
    }
    mounts = {"/kubeconfig": mountable(image, "kubeconfig", json.dumps(config)), **(mounts or {})}
    args = ("get", "appservices", "--kubeconfig=/kubeconfig")
    return coracle_in(image, *args, mounts=mounts, options=options)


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
    executables = [path for path in image.files if path.stat().st_mode & 0o111]
    programs = [path for path in executables if not re.search(r"\.so(\.\d+)*$", path.name)]

    assert programs == [image.root / "usr/bin/coracle"]
    assert [path for path in image.files if path.stat().st_mode & 0o7022] == []
    assert b".symtab" not in programs[0].read_bytes()


def test_each_package_comes_with_its_notice_and_its_version(image):
    records = {path.name: path.read_text() for path in image.root.glob("var/lib/dpkg/status.d/*")}
    notices = {path.parent.name for path in image.root.glob("usr/share/doc/*/copyright")}

    assert {"libc6", "libjansson4", "ca-certificates"} <= set(records)
    assert notices == {"coracle", *records}
    assert all("\nVersion: " in record for record in records.values())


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


def test_the_same_input_gives_the_same_bytes(image, tmp_path):
    result = hack_image("--output", "again.tar", cwd=tmp_path, umask=0o077)

    assert result.returncode == 0, result.stderr
    assert filecmp.cmp(tmp_path / "again.tar", image.archive, shallow=False)


def test_the_dockerfile_gives_the_same_files_and_settings(image, tmp_path):
    build, final = (ROOT / "Dockerfile").read_text().split("FROM scratch\n")
    settings = dict(line.split(" ", 1) for line in final.splitlines())

    assert "hack/image --root /rootfs\n" in build
    assert settings == {
        "COPY": "--from=build /rootfs /",
        "USER": image.config["User"],
        "ENV": " ".join(image.config["Env"]),
        "ENTRYPOINT": json.dumps(image.config["Entrypoint"]),
        "CMD": json.dumps(image.config["Cmd"]),
    }

    root = tmp_path / "rootfs"
    assert hack_image("--root", root).returncode == 0
    files = {path.relative_to(root) for path in root.rglob("*") if not path.is_dir()}
    assert files == {path.relative_to(image.root) for path in image.files}
    assert filecmp.cmpfiles(root, image.root, files, shallow=False)[1:] == ([], [])


def test_an_image_over_the_limit_is_not_written(image, tmp_path):
    ballast, program = tmp_path / "ballast", tmp_path / "coracle"
    ballast.write_bytes(os.urandom(10_020_000 - image.archive.stat().st_size))
    grow = ["objcopy", f"--add-section=.ballast={ballast}", CORACLE_RELEASE, program]
    subprocess.run(grow, check=True)

    result = hack_image("--output", tmp_path / "big.tar", program=program)

    assert result.returncode == 1
    assert "the limit is 10000000" in result.stderr
    assert not (tmp_path / "big.tar").exists()


def test_a_folder_that_exists_is_not_filled(tmp_path):
    result = hack_image("--root", tmp_path)

    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "new folder" in result.stderr
