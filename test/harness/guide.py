"""Follows a page of the manual as its reader would. See docs/development/writing-tests.md."""

import base64
import json
import os
import re
import subprocess
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.cluster import ADMIN_USER, Cluster
from harness.daemon import environment
from harness.helm import HELM
from harness.paths import CORACLE, ROOT, asset
from harness.process import Process
from harness.wait import TIMEOUT_S, eventually_passes

_HEADING_OR_BLOCK = re.compile(
    r"^#+ (?P<heading>[^\n]*)"
    r"|^(?: *<!-- (?P<note>[^\n]*) -->\n)?"
    r" *```(?P<language>\w*)\n(?P<text>.*?)^ *```",
    re.M | re.S,
)
_COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n", re.M)
_FILE_NAME = re.compile(r"# ([\w./-]+\.ya?ml)\n")

# A reader runs these again until things have got as far as the page shows.
_LOOKS = re.compile(r"(coracle|kubectl)( --context \S+| -n \S+)* (get|describe|logs) |curl ")

# What differs from run to run, and what stands for it in a comparison.
_MASKS = {
    r"\d{4}-\d\d-\d\dT[\d:.]{8,}Z": "TIME",
    r"(?m)(?<=  )(\d+[smhd]){1,2}(?=  |$)": "AGE",
    r"(?m)^Waiting for .*\n": "",  # a quick rollout skips some lines of progress
    r"(?m) +$": "",
    r"(?<=\S)  +": "  ",
}

# Each command starts where the one before it left off, as in one terminal.
_SCRIPT = """\
source "$HOME/.terminal"
trap '{ export -p; printf "cd %q\\n" "$PWD"; } >"$HOME/.terminal"' EXIT
set -e -o pipefail
"""


@dataclass
class Step:
    heading: str
    text: str  # a command, or the content of `file`
    shown: str | None = None  # what the page says that it prints
    file: str = ""
    note: str = ""  # the comment above the block that it ends


def steps_of(page: str) -> Iterator[Step]:
    heading = ""
    for found in _HEADING_OR_BLOCK.finditer(page):
        heading = found["heading"] or heading
        text, note = textwrap.dedent(found["text"] or ""), found["note"] or ""
        if note.startswith("not run: "):
            continue
        if found["language"] == "sh":
            yield Step(heading, text, note=note)
        elif found["language"] == "console":
            before, *parts = _COMMAND.split(text)
            assert not before, f"a console block under {heading!r} starts with no command"
            steps = [Step(heading, *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
            steps[-1].note = note
            yield from steps
        elif named := _FILE_NAME.match(text):
            yield Step(heading, text, file=named[1])


def first_block(page: str, language: str) -> str:
    """The text of the page's first code block in that language."""
    blocks = _HEADING_OR_BLOCK.finditer((ROOT / page).read_text())
    return next(each["text"] for each in blocks if each["language"] == language)


def write_contexts(path: Path, clusters: Mapping[str, Cluster]) -> None:
    """A kubeconfig with an administrator's context for each cluster. The first is the current."""

    def address(cluster: Cluster) -> dict[str, str]:
        authority = base64.b64encode(cluster.authority.certificate.read_bytes()).decode()
        return {"server": cluster.server, "certificate-authority-data": authority}

    named = clusters.items()
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": address(each)} for name, each in named],
        "users": [{"name": name, "user": {"token": c.tokens[ADMIN_USER]}} for name, c in named],
        "contexts": [
            {"name": name, "context": {"cluster": name, "user": name}} for name, _ in named
        ],
        "current-context": next(iter(clusters), ""),
    }
    path.touch(mode=0o600)
    path.write_text(json.dumps(config))


class Reader:
    """Types the commands of `page` in order, in a `folder` that looks like the repository's root.

    Its `with` block fails unless the whole page was read. `masks` maps further patterns that differ
    between runs to what stands for them. `env` adds variables. The folder `programs` is first
    in $PATH.
    """

    def __init__(
        self,
        page: str,
        folder: Path,
        clusters: Mapping[str, Cluster],
        masks: Mapping[str, str] | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self._steps = list(steps_of((ROOT / page).read_text()))
        assert self._steps, f"{page} has nothing to run"
        self._masks = {**(masks or {}), **_MASKS}
        self._cleanup = ExitStack()
        self.running: list[Process] = []
        self.timeout_s = TIMEOUT_S

        self.folder, self.programs = folder, folder / ".bin"
        self.programs.mkdir(parents=True)
        for name, path in {"coracle": CORACLE, "kubectl": asset("kubectl"), "helm": HELM}.items():
            if path:
                (self.programs / name).symlink_to(str(path))
        subprocess.run(["cp", "-r", ROOT / "manifests", ROOT / "docs", folder], check=True)
        (folder / ".terminal").touch()
        write_contexts(folder / ".kubeconfig", clusters)
        own = {
            "PATH": f"{self.programs}:{os.defpath}",
            "HOME": str(folder),
            "KUBECONFIG": str(folder / ".kubeconfig"),
        }
        self._env = environment({**own, **(env or {})})

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._cleanup.close()
        assert failure or not self._steps, f"the page was not read from {self._steps[0]} on"

    def read(self, until: str = "") -> None:
        """Goes on to the end, or stops before the first step that has `until` as its heading or in
        its command. There the test can do what the page asks for in words, or check a claim."""
        ahead = [
            at
            for at, step in enumerate(self._steps)
            if until == step.heading or (not step.file and until in step.text)
        ]
        assert ahead or not until, f"the rest of the page does not have {until!r}"
        for _ in range(ahead[0] if until else len(self._steps)):
            self._take(self._steps.pop(0))

    def run(self, command: str) -> str:
        """What a command prints, on both streams. It must succeed."""
        result = self._type(command)
        assert result.returncode == 0, f"$ {command}\n{result.stdout}"
        return result.stdout

    def _take(self, step: Step) -> None:
        if step.file:
            (self.folder / step.file).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / step.file).write_text(step.text)
        elif step.note == "keeps running":
            self._start(step.text)
        elif step.shown is None:
            self.run(step.text)
        else:
            patience_s = self.timeout_s if _LOOKS.match(step.text) else 0
            eventually_passes(partial(self._check, step), patience_s)

    def _start(self, command: str) -> None:
        script = f'cd; source "$HOME/.terminal"; exec {command}'
        log_path = self.folder / f".terminal-{len(self.running)}.log"
        self.running.append(Process(["bash", "-c", script], log_path, self._env))
        self._cleanup.callback(self.running[-1].end)

    def _check(self, step: Step) -> None:
        result = self._type(step.text)
        shown = self._masked(step.shown or "")
        report = f"under {step.heading!r}:\n$ {step.text}\n{result.stdout}"

        pattern = re.escape(shown)
        pattern = re.sub(r"(?m)^(\\ )*(\\\.){3}\\\n", lambda _: r"(?:.*\n)*", pattern)
        pattern = pattern.replace(re.escape("..."), ".*")
        output = self._masked(result.stdout.removesuffix("\n") + "\n" if result.stdout else "")
        assert re.fullmatch(pattern, output), f"{report}\nbut the page shows:\n{step.shown}"
        usual = (1, 2) if "error: " in shown.lower() else (0,)
        statuses = (1,) if step.note == "exits 1" else usual
        assert result.returncode in statuses, f"exit {result.returncode} {report}"

    def _type(self, command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-c", _SCRIPT + command],
            cwd=self.folder,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=self.timeout_s,
        )

    def _masked(self, text: str) -> str:
        for pattern, stand_in in self._masks.items():
            text = re.sub(pattern, stand_in, text)
        return text
