"""What `hack/static --package` makes, unpacked outside the checkout."""

import re

import pytest

from harness.consumer import reconcile_examples, run
from harness.paths import ROOT, STATIC

pytestmark = pytest.mark.xdist_group("tarball")


def unpack(pattern, folder):
    (tarball,) = STATIC.glob(pattern)
    run("sha256sum", "--check", f"{tarball.name}.sha256", cwd=STATIC)
    run("tar", "xf", tarball, "--strip-components=1", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return unpack("*64.tar.gz", tmp_path_factory.mktemp("release"))


def test_the_program_needs_no_other_file_and_is_hardened(release):
    headers = run("readelf", "--wide", "--segments", "--dynamic", release / "coracle")

    assert "INTERP" not in headers and "NEEDED" not in headers
    assert "Position-Independent" in headers and "GNU_RELRO" in headers
    assert re.search(r"GNU_STACK .* RW ", headers)


def test_it_has_one_tls_library_and_nothing_of_the_build_machine(release):
    program = (release / "coracle").read_bytes()

    assert b"OpenSSL 3." in program
    assert [each for each in (b"gnutls_", b"/.cache/", bytes(ROOT)) if each in program] == []


def test_it_reconciles_the_examples(release, tmp_path):
    run("diff", "-r", ROOT / "manifests", release / "manifests")
    reconcile_examples(release / "coracle", tmp_path)


def test_each_library_has_its_licence(release):
    packages = {each.name for each in (release / "packages").iterdir()}

    assert {"libc6", "libssl3"} < packages
    assert all((release / "licenses" / package).read_text() for package in packages)
    assert "LESSER GENERAL PUBLIC" in (release / "licenses/common/LGPL-2.1").read_text()


@pytest.mark.parametrize("package", ["libc6", "libmicrohttpd12"])
def test_the_source_of_an_lgpl_library_is_that_of_its_version(release, tmp_path, package):
    sources = unpack("*-sources.tar.gz", tmp_path)
    fields = dict(re.findall(r"^(\w+): (.*)$", (release / "packages" / package).read_text(), re.M))

    # A package that was only built again gives its source's version in brackets.
    name, version = re.findall(r"[^ ()]+", f"{fields['Source']} {fields['Version']}")[:2]
    assert (sources / f"{name}_{version}.dsc").exists()
    assert list(sources.glob(f"{name}_*.orig.tar.*"))
