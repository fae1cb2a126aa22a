"""Builds of the last commit, from a git URL. `hack/test clone` runs these; they take minutes."""

import os

from harness.consumer import SAMPLE, build_example, operate_sample, reconcile_examples, run
from harness.paths import ROOT

URL = ROOT.as_uri()


def test_a_clone_builds_installs_and_reconciles_the_examples(tmp_path):
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    run("git", "clone", URL, clone)

    run("cmake", "-S", ".", "-B", "build", cwd=clone)
    run("cmake", "--build", "build", f"--parallel={os.cpu_count()}", cwd=clone)
    run("cmake", "--install", "build", "--prefix", prefix, cwd=clone)

    assert "check_FOUND" not in (clone / "build/CMakeCache.txt").read_text()
    reconcile_examples(prefix / "bin/coracle", tmp_path)


def test_the_sample_controller_builds_through_fetchcontent(tmp_path):
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()

    sites = build_example(
        SAMPLE, tmp_path, f"-DCORACLE_GIT_URL={URL}", f"-DCORACLE_GIT_TAG={commit}"
    )

    assert "libcoracle" not in run("ldd", sites)
    assert not list(sites.parent.rglob("libcoracle_controllers.a"))
    operate_sample(sites)
