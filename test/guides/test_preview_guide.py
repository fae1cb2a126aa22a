"""docs/guides/preview.md"""

from harness import kinds
from harness.guide import Reader
from harness.yurtappset import image_of


def test_the_guide(installed, tmp_path):
    with Reader("docs/guides/preview.md", tmp_path, {"edge": installed}) as reader:
        reader.read(until="coracle plan -f")
        # `rollout status` can end before the daemon has written the last of the set's status.
        installed.audit.mark_when_quiet("default")

        reader.read(until="Clean up")
        images = {image_of(each) for each in installed.api.list(kinds.DEPLOYMENT)}
        assert images == {"nginx:1.27", "nginx:1.28"}

        reader.read()
