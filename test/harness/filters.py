"""kubectl and the library as filters over text. Neither needs a server."""

import json
import os
import subprocess
from typing import Any

from harness.paths import ROOT, asset

OBJECT_TOOL = os.environ.get("CORACLE_OBJECT_TOOL", ROOT / "out/sanitize/test/tools/object_tool")


class Refused(Exception):
    """The program rejected its input, with this message."""


class Panicked(Exception):
    """kubectl crashed."""


def _run(argv: list[Any], stdin: bytes, **env: str) -> bytes:
    result = subprocess.run(
        argv, input=stdin, capture_output=True, env=os.environ | env, timeout=120
    )
    message = result.stderr.decode(errors="replace")
    if message.startswith("panic: "):
        raise Panicked(message)
    # A sanitizer exits with 1 too.
    assert result.returncode in (0, 1) and "Sanitizer" not in message, message
    assert "runtime error" not in message, message
    if result.returncode:
        raise Refused(message)
    return result.stdout


def _values(output: bytes) -> list[Any]:
    text, values = output.decode(), []
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        values.append(value)
        text = text[end:]
    return values


def kubectl_patch(text: bytes, patch: Any, patch_type: str) -> list[Any]:
    """The objects in `text`, each patched."""
    argv = [asset("kubectl"), "patch", "--local", "-f-", "-ojson", f"--type={patch_type}"]
    # Starting up is all that kubectl does here, and that is quicker with no garbage collector.
    return _values(_run([*argv, "-p", json.dumps(patch)], text, KUBECONFIG=os.devnull, GOGC="off"))


def kubectl_read(text: bytes) -> list[Any]:
    return kubectl_patch(text, {}, "merge")


def coracle_read(text: bytes) -> list[Any]:
    return _values(_run([OBJECT_TOOL, "json"], text))


def coracle_yaml(text: bytes) -> bytes:
    return _run([OBJECT_TOOL, "yaml"], text)


def coracle_patch(cases: list[dict[str, Any]]) -> list[Any]:
    """For each `target` and `patch`, strategic or (a list) JSON, a `result` or an `error`."""
    return _values(_run([OBJECT_TOOL, "patch"], "".join(map(json.dumps, cases)).encode()))


def coracle_builtin(objects: list[dict[str, Any]]) -> list[Any]:
    """For each object, what the tables of built-in kinds say of it and of its kind."""
    return _values(_run([OBJECT_TOOL, "builtin"], "".join(map(json.dumps, objects)).encode()))
