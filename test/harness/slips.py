"""The shipped examples with one mistake each, and what `render` and a server say of them."""

import json
import re
import string
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

import yaml

from harness.api import Api, ApiError
from harness.daemon import coracle
from harness.kinds import Object
from harness.paths import CRDS, EXAMPLES, ROOT

BATCH = 250
FINDING = re.compile(r"^(error|warning): <stdin>:(\d+): (.*)", re.MULTILINE)
OTHER_VALUES: tuple[Any, ...] = (None, True, 0, -1, 2**31, 1.5, "", "a", [], ["a"], {}, {"a": "b"})

_serials = count()


@dataclass(frozen=True)
class Mistake:
    """One YAML document. `key` is the right spelling, if the mistake is in a key on `line`."""

    text: str
    what: str
    line: int = 0
    key: str = ""


@dataclass(frozen=True)
class Finding:
    severity: str
    line: int
    message: str


def _load(text: str) -> Any:
    return yaml.load(text, yaml.CSafeLoader)


def custom_kinds() -> set[str]:
    return {
        crd["spec"]["names"]["kind"]
        for path in CRDS.rglob("*.yaml")
        if (crd := _load(path.read_text()))["kind"] == "CustomResourceDefinition"
    }


_EXAMPLE_BLOCK = re.compile(r"^```yaml\n(?:# \S+\.yaml\n)?(apiVersion:.*?)^```", re.M | re.S)


@cache
def _kinds_by_example() -> dict[str, str]:
    texts = [path.read_text() for path in sorted(EXAMPLES.rglob("*.yaml"))]
    for page in sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")]):
        if page.name != "preview.md":  # its file is wrong on purpose
            texts += _EXAMPLE_BLOCK.findall(page.read_text())
    documents = (each for text in texts for each in re.split(r"^---\n", text, flags=re.M))
    return {each: (_load(each) or {}).get("kind", "") for each in documents}


def examples(kinds: set[str]) -> list[str]:
    """The documents of those kinds in manifests/examples, and in the manual."""
    return [text for text, kind in _kinds_by_example().items() if kind in kinds]


def misspellings(word: str) -> Iterator[str]:
    """Each character dropped, doubled, swapped with the next, in the other case, and replaced."""
    for at, char in enumerate(word):
        if char.isspace() or char in "'\"":
            continue
        before, after = word[:at], word[at + 1 :]
        yield before + after
        yield before + char + char + after
        if after[:1].strip(string.whitespace + "'\""):
            yield before + after[0] + char + after[1:]
        yield before + char.swapcase() + after
        yield before + ("o" if char.isdigit() else "y" if char == "x" else "x") + after


def _scalars(node: yaml.Node, path: str = "") -> Iterator[tuple[str, bool, yaml.Node]]:
    """The path of each key and scalar value, whether it is a key, and its node."""
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield f"{path}.{key.value}", True, key
            yield from _scalars(value, f"{path}.{key.value}")
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from _scalars(item, f"{path}[{index}]")
    else:
        yield path, False, node


def _span(node: yaml.Node) -> tuple[int, int]:
    return node.start_mark.index, node.end_mark.index


def _edited(text: str, edits: dict[tuple[int, int], str]) -> str:
    for (start, end), new in sorted(edits.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def slips(example: str) -> Iterator[Mistake]:
    """Every one-letter slip in a key or a value.

    Unless the slip is there, the object gets a name of its own, so that `render` takes no slip for
    an edit of another, and the namespace `default`, which every server has.
    """
    scalars = list(_scalars(yaml.compose(example)))
    values = {path: node for path, is_key, node in scalars if not is_key}
    name, namespace = values[".metadata.name"], values.get(".metadata.namespace")
    for path, is_key, node in scalars:
        word = example[slice(*_span(node))]
        for slip in sorted(set(misspellings(word)) - {word}):
            edits = {_span(name): f"{name.value}-{next(_serials)}"}
            edits |= {_span(namespace): "default"} if namespace else {}
            text = _edited(example, edits | {_span(node): slip})
            yield Mistake(text, f"{path}: {slip}", node.start_mark.line + 1, word * is_key)


def _places(value: Any) -> Iterator[list[Any]]:
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    for step, part in parts:
        yield [step]
        if isinstance(part, dict | list):
            yield from ([step, *rest] for rest in _places(part))


def replacements(example: str) -> Iterator[Mistake]:
    """Every field and element left out, and with a value of every type in its place."""
    original = _load(example)
    original["metadata"].pop("namespace", None)
    for *path, last in _places(original):
        for value in (..., *OTHER_VALUES):
            if value == "a" and [*path, last] in (["kind"], ["metadata", "name"]):
                continue  # That makes it another object, and not a wrong one.
            part = obj = deepcopy(original)
            obj["metadata"]["name"] += f"-{next(_serials)}"
            for step in path:
                part = part[step]
            if value is ...:
                del part[last]
            else:
                part[last] = value
            yield Mistake(json.dumps(obj) + "\n", f"{[*path, last]}: {value!r}")


def _object_in(mistake: Mistake) -> Object | None:
    """None if kubectl cannot tell where to send it. Such a document ends `render` too."""
    try:
        obj = _load(mistake.text)
    except yaml.YAMLError:
        return None
    names = (obj.get("kind"), obj.get("apiVersion"))
    return obj if all(isinstance(each, str) and each for each in names) else None


@cache
def _resources(api: Api, api_version: str) -> list[Object]:
    if not re.fullmatch(r"[\w.-]+/\w+", api_version):
        return []
    try:
        return list(api.request("GET", f"/apis/{api_version}")["resources"])
    except ApiError as error:
        assert error.code == 404, error
        return []


def _dry_run(api: Api, collection: str, text: str) -> str:
    url = f"{collection}?dryRun=All&fieldValidation=Strict"
    try:
        api.request("POST", url, text.encode(), "application/yaml")
    except ApiError as error:
        assert error.code in (400, 409, 422), error
        return "" if error.code == 409 else error.server_message
    return ""


def server_refusal(api: Api, mistake: Mistake) -> str:
    """Why the server would not create it under strict validation, or ""."""
    obj = _object_in(mistake)
    resources = _resources(api, obj["apiVersion"]) if obj else []
    served = [each for each in resources if obj and each["kind"] == obj["kind"]]
    if not obj or not served:
        return "no such kind is served"

    # That a namespace does not exist is no fault of the file, but a name that none can have is.
    if re.match(r"\.metadata\.namespace: ", mistake.what) and not mistake.key:
        name = json.dumps(obj["metadata"]["namespace"])
        return _dry_run(api, "/api/v1/namespaces", f"metadata: {{name: {name}}}")
    scope = "namespaces/default/" if served[0]["namespaced"] else ""
    return _dry_run(api, f"/apis/{obj['apiVersion']}/{scope}{served[0]['name']}", mistake.text)


def _render_together(mistakes: Sequence[Mistake]) -> Iterator[list[Finding]]:
    stderr = coracle("render", "-f-", stdin="".join(f"---\n{m.text}" for m in mistakes)).stderr
    assert not re.search(r"<stdin>:\d+:\d+: ", stderr), stderr
    found = [(severity, int(line), message) for severity, line, message in FINDING.findall(stderr)]
    start = 1
    for mistake in mistakes:
        end = start + mistake.text.count("\n")
        yield [Finding(a, line - start, b) for a, line, b in found if start < line <= end]
        start = end + 1


def _render_alone(mistake: Mistake) -> list[Finding]:
    result = coracle("render", "-f-", stdin=mistake.text)
    places = re.findall(r"^error: <stdin>:(\d+):(.*)", result.stderr, re.MULTILINE)
    return [Finding("error", int(line), message) for line, message in places]


def render_findings(mistakes: Sequence[Mistake]) -> dict[Mistake, list[Finding]]:
    """What `render` says of each at a line of its input, which is counted from its own start.

    A controller's complaints have no line, and are left out. They are about objects that the
    server stores, and that would get the condition InvalidSpec there.
    """
    findings = {each: _render_alone(each) for each in mistakes if not _object_in(each)}
    readable = [each for each in mistakes if each not in findings]
    for start in range(0, len(readable), BATCH):
        batch = readable[start : start + BATCH]
        findings |= zip(batch, _render_together(batch), strict=True)
    return findings
