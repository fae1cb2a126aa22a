"""The command line, with no cluster."""

import json

import pytest

from harness.daemon import coracle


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
