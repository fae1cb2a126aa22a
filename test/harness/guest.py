"""The virtual machine that is the real node. test/node/guest has what runs inside it."""

import json
import shutil
import subprocess
from pathlib import Path

from harness.network import NODE_ADDRESS, POD_RANGE, TAP
from harness.paths import ROOT, asset
from harness.pki import Authority
from harness.process import Process

NODE_NAME = "guest"

# An empty file system of 64 MiB in the guest.
LOCAL_VOLUME = "/mnt/volume"

CNI_CONFIG = {
    "cniVersion": "1.0.0",
    "name": "pods",
    "plugins": [
        {
            "type": "bridge",
            "isDefaultGateway": True,
            "hairpinMode": True,
            "ipam": {"type": "host-local", "subnet": POD_RANGE},
        }
    ],
}


def build_node_disk(
    folder: Path, authority: Authority, kubeconfig: Path, images: list[Path]
) -> Path:
    """Makes, in `folder`, the disk that the guest mounts at /node: all that varies between runs."""
    tree, disk = folder / "node", folder / "node.ext4"
    serving = authority.issue(f"/CN={NODE_NAME}", f"IP:{NODE_ADDRESS}")
    files = {
        "kubelet": Path(asset("kubelet")),
        "kube-proxy": Path(asset("kube-proxy")),
        "kubeconfig": kubeconfig,
        "ca.crt": authority.certificate,
        "kubelet.crt": serving.certificate,
        "kubelet.key": serving.key,
        **{f"images/{number}.tar": image for number, image in enumerate(images)},
    }

    shutil.copytree(ROOT / "test/node/guest", tree)
    (tree / "images").mkdir()
    for name, source in files.items():
        shutil.copy(source, tree / name)
    (tree / "cni").mkdir()
    (tree / "cni/pods.conflist").write_text(json.dumps(CNI_CONFIG))
    subprocess.run(["mkfs.ext4", "-q", "-d", tree, disk, "512M"], check=True, capture_output=True)
    shutil.rmtree(tree)
    return disk


def start_guest(boot_files: Path, node_disk: Path, console: Path) -> Process:
    """Boots from the folder that hack/node built, which stays as it is."""
    # The kernel hands the settings that it does not know to init, as environment variables.
    command_line = (
        f"console=ttyS0 quiet panic=-1 NODE_NAME={NODE_NAME} NODE_ADDRESS={NODE_ADDRESS}"
        f" POD_RANGE={POD_RANGE} LOCAL_VOLUME={LOCAL_VOLUME}"
    )
    argv: list[str | Path] = ["qemu-system-x86_64", "-nodefaults", "-no-reboot"]
    # Emulated, so that it runs the same where there is no KVM, as on most CI machines.
    argv += ["-accel", "tcg", "-cpu", "qemu64,+rdrand", "-smp", "1", "-m", "2048"]
    argv += ["-display", "none", "-serial", "stdio"]
    argv += ["-kernel", boot_files / "kernel", "-initrd", boot_files / "initramfs"]
    argv += ["-append", command_line]
    argv += ["-drive", f"file={boot_files / 'root.ext4'},format=raw,if=virtio,snapshot=on"]
    argv += ["-drive", f"file={node_disk},format=raw,if=virtio,readonly=on"]
    argv += ["-netdev", f"tap,id=tap,ifname={TAP},script=no,downscript=no"]
    argv += ["-device", "virtio-net-pci,netdev=tap,romfile="]
    return Process(argv, console)
