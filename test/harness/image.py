"""The container image, unpacked, and bubblewrap as a stand-in for a container runtime."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.kinds import Object
from harness.paths import ROOT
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


class Container(ABC):
    """A root file system to run a program in, for the length of a `with` block.

    `config` says how to run it, in the words of an image. What is to be mounted into the container
    must be under `folder`, which the container's user can enter.
    """

    def __init__(self, config: Object) -> None:
        self.config = config
        self.uid, self.gid = self.config["User"].split(":")
        self.folder = Path(tempfile.mkdtemp(prefix="coracle-image-"))
        self.root = self.folder / "root"

    def __enter__(self) -> "Container":
        try:
            self._fill_root()
        except BaseException:
            shutil.rmtree(self.folder)
            raise
        if os.geteuid() == 0:
            shutil.chown(self.folder, int(self.uid))
        self.files = [path for path in self.root.rglob("*") if not path.is_dir()]
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder)

    @abstractmethod
    def _fill_root(self) -> None: ...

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


class Image(Container):
    """An OCI archive, unpacked."""

    def __init__(self, archive: Path) -> None:
        self.archive = archive
        self._source = f"oci-archive:{archive}"
        super().__init__(json.loads(_run("skopeo", "inspect", "--config", self._source))["config"])

    def _fill_root(self) -> None:
        layout = f"{self.folder / 'layout'}:image"
        _run("skopeo", "copy", self._source, f"oci:{layout}")
        _run("umoci", "raw", "unpack", "--rootless", "--image", layout, self.root)


class StandInImage(Container):
    """A dynamic program and its libraries, with the image's settings. It needs no static build."""

    def __init__(self, program: Path) -> None:
        self._program = program
        super().__init__(dockerfile_config())

    def _fill_root(self) -> None:
        libraries = {path: path for path in re.findall(r"/\S+", _run("ldd", self._program))}
        for target, source in (libraries | {self.config["Entrypoint"][0]: self._program}).items():
            _run("install", "-D", source, f"{self.root}{target}")


def dockerfile_config() -> Object:
    final_stage = (ROOT / "Dockerfile").read_text().partition("FROM scratch\n")[2]
    settings = dict(line.split(" ", 1) for line in final_stage.splitlines())
    return {
        "User": settings["USER"],
        "Env": settings["ENV"].split(),
        "Entrypoint": json.loads(settings["ENTRYPOINT"]),
        "Cmd": json.loads(settings["CMD"]),
    }
