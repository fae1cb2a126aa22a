"""The container image, unpacked, and bubblewrap as a stand-in for a container runtime."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.kinds import Object
from harness.wait import TIMEOUT_S


def _run(*argv: str | Path) -> str:
    result = subprocess.run(argv, capture_output=True, text=True, timeout=TIMEOUT_S)
    assert result.returncode == 0, f"{argv[0]}: {result.stderr}"
    return result.stdout


def sandbox_refusal() -> str:
    """Why bubblewrap cannot work on this machine, whatever the image; "" if it can."""
    argv = ["bwrap", "--unshare-user", "--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc"]
    result = subprocess.run([*argv, "true"], capture_output=True, text=True, timeout=TIMEOUT_S)
    return result.stderr.strip() if result.returncode else ""


class Image:
    """An OCI archive, unpacked for the length of a `with` block.

    `config` is the image's own account of how to run it, and `files` what it holds. What is to be
    mounted into a container must be under `folder`, which the container's user can enter.
    """

    def __init__(self, archive: Path) -> None:
        self.archive = archive
        source = f"oci-archive:{archive}"
        self.config: Object = json.loads(_run("skopeo", "inspect", "--config", source))["config"]
        self.uid, self.gid = self.config["User"].split(":")
        self.folder = Path(tempfile.mkdtemp(prefix="coracle-image-"))
        self.root = self.folder / "root"

    def __enter__(self) -> "Image":
        layout = f"{self.folder / 'layout'}:image"
        try:
            _run("skopeo", "copy", f"oci-archive:{self.archive}", f"oci:{layout}")
            _run("umoci", "raw", "unpack", "--rootless", "--image", layout, self.root)
        except BaseException:
            shutil.rmtree(self.folder)
            raise
        if os.geteuid() == 0:
            shutil.chown(self.folder, int(self.uid))
        self.files = [path for path in self.root.rglob("*") if not path.is_dir()]
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder)

    def sandbox(
        self,
        command: Sequence[str],
        mounts: Mapping[str, Path] = {},
        env: Mapping[str, str] = {},
        options: Sequence[str] = (),
    ) -> list[str | Path]:
        """The command line that runs `command` as process 1 of a container.

        It has the image's user, no capabilities, and nothing to write to. `mounts` maps paths in
        the container to ours. Unless bubblewrap's `options` say otherwise, it shares our network.
        """
        argv: list[str | Path] = [*self._leave_root(), "bwrap", "--die-with-parent", *options]
        argv += ["--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--as-pid-1"]
        argv += ["--uid", self.uid, "--gid", self.gid, "--cap-drop", "ALL", "--clearenv"]
        for name, value in (
            dict(each.split("=", 1) for each in self.config["Env"]) | {**env}
        ).items():
            argv += ["--setenv", name, value]

        argv += ["--ro-bind", self.root, "/", "--chdir", "/"]
        argv += ["--proc", self._mount_point("/proc"), "--dev", self._mount_point("/dev")]
        argv += ["--remount-ro", "/dev"]
        for target, source in mounts.items():
            argv += ["--ro-bind", source, self._mount_point(target, source.is_dir())]
        return [*argv, "--", *command]

    def _leave_root(self) -> list[str]:
        """Mapped to our root, the container's user would own every file, whatever its mode."""
        if os.geteuid() != 0:
            return []
        ids = [f"--reuid={self.uid}", f"--regid={self.gid}", "--clear-groups"]
        return ["setpriv", *ids, "--pdeathsig=KILL"]

    def _mount_point(self, target: str, is_folder: bool = True) -> str:
        """Creates it, as a runtime does before it makes the root read-only."""
        path = self.root / target.lstrip("/")
        for folder in [*reversed(path.parents), *([path] if is_folder else [])]:
            if not folder.exists():
                folder.mkdir()
                folder.chmod(0o755)
        if not path.exists():
            path.touch()
        return target
