"""YAML means to Coracle what it means to kubectl, in both directions."""

import itertools
import json
import random

import pytest
import yaml

from harness.filters import Refused, coracle_read, coracle_yaml, kubectl_read

HEAD = "apiVersion: v1\nkind: Thing\n"

WORD_LINES = """
    y Y yes Yes YES yEs on On ON oN true True TRUE tRue n N no No NO off Off OFF false False FALSE
    +5 -5 1_000 _1 1_ 0x1F 0X1f -0x1F 0x 0xG 0b11 -0b11 0b2 0o17 0O17 0644 089 00 -0 0x1p3 1f
    .5 -.5 .5_0 ._5 1.10 1.0 1. 1e3 12e03 1E-7 1e400 1e e3 1.2.3 10.0.0.1 inf nan .iNf +.nan
    9223372036854775807 -9223372036854775808 1:30 2001-01-01 2001-01-01T10:00:00Z = 500m 1Gi
"""
WORDS = WORD_LINES.split()
NULLS = ["", "~", "null", "Null", "NULL", "nULL"]
HUGE = ["9223372036854775808", "-9223372036854775809", "0xFFFFFFFFFFFFFFFF", "0x1" + "0" * 16]


def number_lookalikes():
    for length in range(1, 5):
        for letters in itertools.product("018_.-+exo", repeat=length):
            if (word := "".join(letters)) not in ("-", "---", "..."):
                yield word


def exact(value):
    """Python holds True equal to 1. Its JSON does not."""
    return json.dumps(value, sort_keys=True, indent=0).splitlines()


def assert_read_alike(text):
    text = text if isinstance(text, bytes) else text.encode()
    expected = kubectl_read(text)
    assert expected
    assert exact(coracle_read(text)) == exact(expected)


def test_plain_values():
    words = [*WORDS, *NULLS, *HUGE, *number_lookalikes()]
    assert_read_alike(HEAD + "".join(f"'is {word}': {word}\n" for word in words))


def test_plain_keys():
    words = [*WORDS, "1e6", "123456.0", "0.00001", "3.14159265358979", "1e39"]
    assert_read_alike(HEAD + "list:\n" + "".join(f"- {word}: '{word}'\n" for word in words))


@pytest.mark.parametrize(
    "body",
    [
        "a: ['1', \"true\", '', '~']\nb: |\n  1\nc: >-\n  no\n",
        "a: [!!str 1, !!int '2', !!float 3, !!bool 'on', !!null '', !custom 4, ! 5]",
        "a: !!binary aGk=\nb: !!binary |\n  aGVs\n  bG8=\nc: !!binary /w==\nd: !!binary ''",
        'a: 1\na: 2\nb: "nul\\0inside"',
        "a: &x [1]\nb: *x\nc: &x 2\nd: *x\ne: &y [&y 3, *y]\nf: *y\n*x : 4",
        "a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc: {p: 0, <<: [*a, *b], r: 3}\nd: {'<<': *a}",
        "a: {<<: {b: 1}, c: <<}\nd: {!!merge <<: {e: 1}}",
        f"---\n# nothing\n---\nnull\n---\n{HEAD}a: 1\n...\n",
    ],
)
def test_structures(body):
    assert_read_alike(HEAD + body)


@pytest.mark.parametrize(
    "text",
    [
        (HEAD + "a: |\n  é\n  b\n").replace("\n", "\r\n").encode(),
        (HEAD + "a: é\n").encode("utf-8-sig"),
        (HEAD + "a: é\n").encode("utf-16"),
        '{"apiVersion": "v1", "kind": "A", "a": 1.0}'.encode("utf-8-sig"),
        '\t{"apiVersion": "v1", "kind": "A", "a": "\\ud83d\\ude00"}{"apiVersion":"v1","kind":"B"}',
        '{"apiVersion": "v1", "kind": "A", "a": 100000000000000000000}',
        "{apiVersion: v1, kind: A, a: yes}",
        "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: apps/v1, kind: A}",
        "apiVersion: v1\nkind: ConfigMapList\nitems:\n- data: {}",
        "apiVersion: example.com/v1\nkind: AllowList\nspec: {}",
    ],
    ids=range(10),
)
def test_file_forms(text):
    assert_read_alike(text)


@pytest.mark.parametrize(
    "body",
    [
        "a: .inf",
        "a: .NaN",
        "~: 1",
        "[a]: 1",
        "a: *unknown",
        "a: &a [*a]",
        "a: {<<: 1}",
        "a: {<<: [[]]}",
        "a: !!int one",
        "a: !!binary '%'",
        "a: b: c",
        "a:\n\tb: 1",
        "a: 'open",
        "---\na: 1",
        "---\n- a",
    ],
)
def test_refusals(body):
    text = (HEAD + body).encode()
    with pytest.raises(Refused):
        kubectl_read(text)
    with pytest.raises(Refused, match=r"^stdin:[34]:\d+: "):
        coracle_read(text)


def awkward_strings():
    pieces = [
        *"\n\n\n   \t\r\x1b\x7f\x85\xa0\u2028\u2029\ufeffé😀#:-?'\"\\|>&*!%@`[]{},a1",
        *["---", "...", "<<", ": ", " #", "word " * 30],
    ]
    generator = random.Random(1)
    for _ in range(3000):
        yield "".join(generator.choices(pieces, k=generator.randint(1, 6)))


def test_what_is_written_reads_back_the_same():
    strings = [*WORDS, *NULLS, *HUGE, ".inf", *number_lookalikes(), *awkward_strings()]
    things = [
        {"apiVersion": "v1", "kind": "Thing", **body}
        for body in [
            {"values": [*strings, "nul\0inside"], "z": "ends in blank lines\n\n"},
            {"keys": dict.fromkeys(strings, 1)},
            {"others": [None, True, -1, 2**63 - 1, 0.1, 1e-7, 1e21, [], {}, [[{"a": [{}]}]]]},
        ]
    ]

    written = coracle_yaml("".join(json.dumps(thing) for thing in things).encode())

    assert exact(kubectl_read(written)) == exact(things)
    assert exact(coracle_read(written)) == exact(things)


def test_other_yaml_readers_keep_dates_and_times_as_text():
    thing = {"apiVersion": "v1", "kind": "Thing", "values": [*WORDS, "2001-01-01 10:00:00 +1"]}

    assert yaml.safe_load(coracle_yaml(json.dumps(thing).encode())) == thing
