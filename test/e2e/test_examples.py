"""The example operators stay short, and the manual quotes them truly."""

import re

import pytest

from harness.consumer import EXAMPLES, program_sources
from harness.paths import ROOT


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_is_short(example):
    lines = sum(len(each.read_text().splitlines()) for each in program_sources(example))

    assert 0 < lines <= EXAMPLES[example]


@pytest.mark.parametrize(
    "name", ["guides/writing-a-controller", "guides/calling-the-outside", "reference/library"]
)
def test_a_page_quotes_the_examples_as_they_are(name):
    page = (ROOT / f"docs/{name}.md").read_text()
    sources = "".join(each.read_text() for example in EXAMPLES for each in example.glob("*.c"))

    quotes = re.findall(r"```c\n(.*?)```", page, re.S)
    assert quotes
    assert [each for each in quotes if each not in sources] == []
