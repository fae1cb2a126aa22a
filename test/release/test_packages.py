"""What hack/package makes, unpacked outside the checkout."""

import functools
import re
import shlex
from pathlib import Path

import pytest

from harness import replicator
from harness.cluster import Cluster
from harness.consumer import (
    EXAMPLES,
    SAMPLE,
    build_example,
    operate_sample,
    reconcile_examples,
    run,
)
from harness.lamps import DEVICE_OPERATOR, installed_lamps, operate_lamps
from harness.paths import PACKAGES, ROOT

pytestmark = pytest.mark.xdist_group("packages")


def package(name):
    (path,) = PACKAGES.glob(f"{name}_*.deb")
    return path


def dependencies(name):
    return set(re.findall(r"(?:^|, )([\w.+-]+)", run("dpkg-deb", "-f", package(name), "Depends")))


@pytest.fixture(scope="module")
def usr(tmp_path_factory):
    root = tmp_path_factory.mktemp("debs")
    for name in ("coracle", "libcoracle1", "libcoracle-dev"):
        run("dpkg-deb", "--extract", package(name), root)
    return root / "usr"


@pytest.fixture(scope="module")
def library(usr):
    (path,) = usr.rglob("libcoracle.so.1")
    return path


def test_the_packaged_program_reconciles_the_examples(usr, tmp_path):
    reconcile_examples(usr / "bin/coracle", tmp_path)


def test_the_packaged_manifests_are_those_of_the_checkout(usr):
    run("diff", "-r", ROOT / "manifests", usr / "share/coracle/manifests")


def test_each_package_depends_on_the_libraries_that_it_loads(usr, library):
    for name, path in {"coracle": usr / "bin/coracle", "libcoracle1": library}.items():
        needed = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", path))
        found = run("dpkg-query", "--search", *(f"*-linux-gnu/{each}" for each in needed))
        owners = {line.partition(":")[0] for line in found.splitlines()}
        assert len(owners) > 5
        assert owners <= dependencies(name)

    assert dependencies("libcoracle-dev") == {"libcoracle1", "libjansson-dev", "pkg-config"}


def test_the_tarball_has_the_same_files_and_runs_where_it_is_unpacked(usr, tmp_path):
    (tarball,) = PACKAGES.glob("*.tar.gz")
    run("sha256sum", "--check", f"{tarball.name}.sha256", cwd=PACKAGES)

    listed = [each for each in run("tar", "tf", tarball).split() if not each.endswith("/")]
    files = {each.relative_to(usr) for each in usr.rglob("*") if not each.is_dir()}
    assert {Path(*Path(each).parts[1:]) for each in listed} == files
    run("tar", "xf", tarball, "--strip-components=1", cwd=tmp_path)
    assert run(tmp_path / "bin/coracle", "version").startswith("coracle ")


def exported(library):
    lines = run("nm", "--dynamic", "--defined-only", library).splitlines()
    return sorted(line.split()[-1] for line in lines if " A " not in line)


def test_the_library_exports_what_it_always_has(library):
    """A symbol may be added to the golden file, under a new version. None may go or change."""
    assert re.search(r"SONAME +libcoracle\.so\.1\n", run("objdump", "-p", library))
    assert exported(library) == (ROOT / "test/golden/symbols.txt").read_text().split()


def test_it_exports_what_the_headers_declare_and_each_header_stands_alone(usr, library):
    declared = set()
    for header in (usr / "include/coracle").iterdir():
        strictly = ("-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{usr}/include")
        run("cc", *strictly, "-xc", header)
        code = re.sub(
            r"/\*(.|\n)*?\*/|^#(.*\\\n)*.*|^typedef.*", "", header.read_text(), flags=re.M
        )
        declared |= set(re.findall(r"\b(cor_\w+)\(", code))
        declared |= set(re.findall(r"^extern .* (cor_\w+);", code, re.M))

    assert {each.partition("@")[0] for each in exported(library)} == declared


@pytest.fixture(scope="module")
def built(usr, tmp_path_factory):
    """Gives an example's program, built once on the installed library."""
    folder = tmp_path_factory.mktemp("examples")
    return functools.cache(
        lambda example: build_example(example, folder, f"-DCMAKE_PREFIX_PATH={usr}")
    )


each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)


@each_example
def test_an_example_passes_its_tests_on_the_installed_library(usr, built, example):
    assert str(usr) in run("ldd", built(example))


def test_the_sample_controller_works_on_the_installed_library(built):
    operate_sample(built(SAMPLE))


def test_the_other_examples_work_on_the_installed_library(built, tmp_path):
    lamps = built(DEVICE_OPERATOR)
    with Cluster() as cluster:
        replicator.operate_replicator(cluster, built(replicator.SOURCE), tmp_path)
        with installed_lamps(cluster, lamps) as kubeconfig:
            operate_lamps(lamps, cluster, kubeconfig)


def test_pkg_config_has_all_that_a_build_needs(library, tmp_path):
    folder = str(library.parent)
    flags = run(
        "pkg-config", "--cflags", "--libs", "coracle", PKG_CONFIG_PATH=f"{folder}/pkgconfig"
    )

    run("cc", SAMPLE / "site.c", *shlex.split(flags), cwd=tmp_path)

    assert run(tmp_path / "a.out", "version", LD_LIBRARY_PATH=folder) == "sites 1.0.0\n"


def test_the_man_page_is_sound_and_has_every_flag(usr):
    page = usr / "share/man/man1/coracle.1"
    run("mandoc", "-Tlint", "-Werror", page)

    text = re.sub(".\b", "", run("mandoc", "-Tascii", page))
    for command in ("run", "plan", "get", "rbac"):
        for line in run(usr / "bin/coracle", command, "--help").splitlines():
            assert line.strip() in text


SUBJECTS = "applications appservices assemblers clusters deployables tenants volumes yurtappsets"

# Each prints what completes the line in $LINE. zsh's own functions need a terminal.
SHELLS = {
    "bash": (
        "bash-completion/completions/coracle",
        'source "$SCRIPT"; COMP_LINE=$LINE; COMP_POINT=${#LINE}\n'
        'eval "$(complete -p coracle | grep -o "_coracle") coracle"\n'
        'printf "%s\\n" "${COMPREPLY[@]}"',
    ),
    "zsh": (
        "zsh/vendor-completions/_coracle",
        "fpath=(${SCRIPT:h}); autoload _coracle; _describe() { print -l -- ${(P)2} }\n"
        'words=("${(@s: :)LINE}"); CURRENT=$#words; _coracle',
    ),
    "fish": ("fish/vendor_completions.d/coracle.fish", 'source $SCRIPT; complete -C "$LINE"'),
}


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("coracle re", {"render"}),
        ("coracle help re", {"render"}),
        ("coracle run --log-", {"--log-format", "--log-level"}),
        ("coracle run --log-format ", {"text", "json"}),
        ("coracle get -o wi", {"wide"}),
        ("coracle version --output=j", {"json"}),
        ("coracle plan --controllers volumes,yu", {"volumes,yurtappset"}),
        ("coracle get ", set(SUBJECTS.split())),
    ],
)
def test_completion(usr, tmp_path, shell, line, offers):
    path, script = SHELLS[shell]
    env = {"SCRIPT": f"{usr}/share/{path}", "LINE": line, "PATH": f"{usr}/bin:/usr/bin:/bin"}

    printed = run(shell, "-c", script, cwd=tmp_path, HOME=str(tmp_path), **env)

    words = {re.split("[\t:]", each)[0] for each in printed.splitlines()}
    flag = "" if shell == "bash" else "".join(re.findall(r"\S+=", line))  # bash breaks words at =
    assert words == {flag + each for each in offers}
