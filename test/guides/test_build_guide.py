"""docs/guides/build.md. Following it takes many minutes: `hack/test guides -m slow` does that."""

import os
import platform
import shutil
from pathlib import Path

import pytest

from harness.consumer import run
from harness.guide import Reader
from harness.paths import ROOT

PAGE = "docs/guides/build.md"
BUILD_TIMEOUT_S = 3600


def from_scripts(expansion):
    return run("bash", "-c", f'source hack/lib.sh; echo "{expansion}"', cwd=ROOT).strip()


def test_the_page_installs_the_packages_that_the_scripts_build_with():
    listed = (ROOT / PAGE).read_text().split("```sh\napt-get install ")[1].split("```")[0]

    # The page leaves the generator to CMake, which takes make. build-essential brings the others.
    needed = set(from_scripts("${BUILD_PACKAGES[*]}").split()) - {"ninja-build", "gcc", "libc6-dev"}
    assert set(listed.replace("\\", "").split()) == needed


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the page shows a build on amd64")
def test_the_guide(tmp_path):
    # The builds download through the machine's proxy, and share the scripts' cache of libraries.
    env = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
    env["CORACLE_CACHE"] = from_scripts("$CACHE")

    with Reader(PAGE, tmp_path, {}, env=env) as reader:
        for name in map(Path, run("git", "ls-files", cwd=ROOT).splitlines()):
            if not (tmp_path / name).exists():
                (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, tmp_path / name, follow_symlinks=False)
        reader.timeout_s = BUILD_TIMEOUT_S

        reader.read(until="Clean up")
        assert (tmp_path / ".local/include/coracle/json.h").exists()
        reader.read()
