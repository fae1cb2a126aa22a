"""`coracle render` refuses just those mistakes in the examples that the real server refuses."""

import re

import pytest

from harness import rbac
from harness.paths import CRDS
from harness.slips import (
    Mistake,
    custom_kinds,
    examples,
    render_findings,
    replacements,
    server_refusal,
    slips,
)

pytestmark = pytest.mark.xdist_group("slips")

KINDS = sorted(kind for kind in custom_kinds() if examples({kind}))


@pytest.fixture(scope="module")
def server():
    """A server with every CRD."""
    with rbac.confined_cluster() as cluster:
        for folder in (CRDS, CRDS / "optional", CRDS / "hub"):
            cluster.install_crds(folder)
        yield cluster.api


def is_pointed_out(mistake, findings):
    return any(
        each.line == mistake.line and each.message.endswith(f"did you mean '{mistake.key}'?")
        for each in findings
    )


def disagreement(mistake, refusal, findings):
    errors = [each for each in findings if each.severity == "error"]
    if bool(refusal) != bool(errors):
        return "the verdicts differ"
    # A slip that leaves two letters of a key is as near to other keys.
    is_misspelt_field = "unknown field" in refusal and len(mistake.key) > 3
    if is_misspelt_field and re.fullmatch(r".*: \w+", mistake.what):
        return "" if is_pointed_out(mistake, errors) else "the line or the spelling is missing"
    return ""


def check(api, mistakes):
    refusals = {each: server_refusal(api, each) for each in mistakes}
    findings = render_findings(mistakes)

    wrong = [
        f"{each.what}: {why}\n  server: {refusals[each]}\n  render: {findings[each]}"
        for each in mistakes
        if (why := disagreement(each, refusals[each], findings[each]))
    ]
    assert not wrong, "\n".join([f"{len(wrong)} of {len(mistakes)}", *wrong[:20]])
    print(f"{sum(map(bool, refusals.values()))} of {len(mistakes)} refused")
    assert 0 < sum(map(bool, refusals.values())) < len(mistakes)


def test_a_sample_of_the_mistakes(api):
    served = ("AppService", "NodePool", "RolloutPolicy", "YurtAppSet")
    texts = [min(examples({kind}), key=len) for kind in served]

    check(api, [each for text in texts for each in slips(text)][::23])


def test_the_examples_themselves_are_valid():
    findings = render_findings([Mistake(each, "") for each in examples({*KINDS, "Deployment"})])

    assert {each.text: found for each, found in findings.items() if found} == {}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_every_one_letter_slip(server, kind):
    check(server, [each for text in examples({kind}) for each in slips(text)])


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_every_missing_field_and_wrong_type(server, kind):
    check(server, [each for text in examples({kind}) for each in replacements(text)])


@pytest.mark.slow
def test_a_misspelt_field_of_a_workload_gets_a_warning_if_the_server_calls_it_unknown(server):
    texts = examples({"Deployment"})
    mistakes = [each for text in texts for each in slips(text) if re.match(r"\.spec\.", each.what)]
    mistakes = [each for each in mistakes if each.key]

    unknown = {each for each in mistakes if "unknown field" in server_refusal(server, each)}
    findings = render_findings(mistakes)

    warned = {each for each in mistakes if any(f.severity == "warning" for f in findings[each])}
    assert unknown and {each.what for each in warned ^ unknown} == set()
