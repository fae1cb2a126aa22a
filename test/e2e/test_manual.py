"""The manual's links lead somewhere, and no page or guide is left out."""

import re

import pytest

from harness.paths import ROOT

README = ROOT / "README.md"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def name_of(page):
    return str(page.relative_to(ROOT))


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def links_of(page):
    """Each link within the project, as a file and an anchor."""
    targets = re.findall(r"\]\(([^):\s]+)\)", prose_of(page))
    parts = (each.partition("#") for each in targets)
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, _, anchor in parts]


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_leads_somewhere(page):
    broken = [
        f"{name_of(path)}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]

    assert broken == []


def test_the_index_leads_to_every_page():
    index = ROOT / "docs/README.md"
    listed = {path for path, _ in links_of(index)}

    assert [name_of(page) for page in PAGES if page not in {*listed, index, README}] == []


def test_each_guide_has_a_test():
    guides = [ROOT / "docs/get-started.md", *ROOT.glob("docs/guides/*.md")]
    tests = {path.name for path in ROOT.glob("test/guides/test_*.py")}

    assert tests == {f"test_{page.stem.replace('-', '_')}_guide.py" for page in guides}


def test_the_pages_that_the_source_names_exist():
    folders = ("api", "cmd", "controllers", "hack", "lib", "manifests")
    files = [path for each in folders for path in (ROOT / each).rglob("*") if path.is_file()]
    named = {name for path in files for name in re.findall(rb"docs/[\w/-]+\.md", path.read_bytes())}

    assert named
    assert [name for name in named if not (ROOT / name.decode()).exists()] == []
