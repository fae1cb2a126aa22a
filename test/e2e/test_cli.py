"""The command line, with no cluster."""

import json
import subprocess
from pathlib import Path

import pytest

from harness.daemon import coracle
from harness.paths import CORACLE


def test_version_is_the_same_as_text_and_as_json():
    text, as_json = coracle("version"), coracle("version", "-o", "json")

    assert (text.returncode, as_json.returncode) == (0, 0)
    assert json.loads(as_json.stdout)["version"] in text.stdout


def test_help_lists_the_commands():
    result = coracle("--help")

    assert (result.returncode, result.stderr) == (0, "")
    assert {"run", "render", "version"} <= set(result.stdout.split())


@pytest.mark.parametrize("command", ["run", "render", "version"])
def test_help_of_a_command_shows_examples(command):
    result = coracle(command, "--help")

    assert (result.returncode, result.stderr) == (0, "")
    assert f"coracle {command}" in result.stdout.partition("Examples")[2]


@pytest.mark.parametrize(
    ("args", "mentions"),
    [
        ("", ["run"]),
        ("rendr", ["rendr", "render"]),
        ("run --kubeconfg x", ["--kubeconfg", "--kubeconfig"]),
        ("run --kubeconfig", ["--kubeconfig"]),
        ("run --log-format xml", ["xml", "json"]),
        ("run --log-level=loud", ["loud", "debug"]),
        ("run --controllers yurtapset", ["yurtapset", "yurtappset"]),
        ("run surplus", ["surplus"]),
        ("render", ["-f"]),
        ("render -f - -o toml", ["toml", "yaml"]),
    ],
)
def test_a_usage_error_exits_2_and_says_what_would_do(args, mentions):
    result = coracle(*args.split())

    assert (result.returncode, result.stdout) == (2, "")
    for word in mentions:
        assert word in result.stderr


def test_a_broken_kubeconfig_is_one_line_and_exit_1(tmp_path):
    path = tmp_path / "config"
    path.write_text("clusters: [\n")

    result = coracle("run", "--kubeconfig", path)

    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert str(path) in line


def test_output_that_cannot_be_written_is_a_failure():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([CORACLE, "version"], stdout=full, stderr=subprocess.PIPE)

    assert result.returncode == 1
    assert b"No space left" in result.stderr
