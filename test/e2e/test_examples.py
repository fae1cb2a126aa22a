"""The example operators stay short, and the guides quote them truly."""

import re

import pytest

from harness.consumer import EXAMPLES, program_sources
from harness.paths import ROOT


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_is_short(example):
    lines = sum(len(each.read_text().splitlines()) for each in program_sources(example))

    assert 0 < lines <= EXAMPLES[example]


@pytest.mark.parametrize("name", ["writing-a-controller", "calling-the-outside"])
def test_a_guide_quotes_the_examples_as_they_are(name):
    guide = (ROOT / f"docs/guides/{name}.md").read_text()
    sources = "".join(each.read_text() for example in EXAMPLES for each in example.glob("*.c"))

    quotes = re.findall(r"```c\n(.*?)```", guide, re.S)
    assert quotes
    assert [each for each in quotes if each not in sources] == []
