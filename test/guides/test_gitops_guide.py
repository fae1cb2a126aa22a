"""docs/guides/gitops.md"""

from harness import kinds
from harness.guide import Reader
from harness.yurtappset import image_of

SOAK_S = 30


def test_the_guide(installed, tmp_path):
    with Reader("docs/guides/gitops.md", tmp_path, {"edge": installed}) as reader:
        reader.timeout_s += SOAK_S
        reader.read(until="Clean up")
        images = [image_of(each) for each in installed.api.list(kinds.DEPLOYMENT)]
        assert images == ["nginx:1.28"] * 5

        reader.read()
