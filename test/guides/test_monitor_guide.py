"""docs/guides/monitor.md"""

import socket

import yaml

from harness import kinds
from harness.guide import Reader
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import INSTALL, asset

PAGE = "docs/guides/monitor.md"
NAMESPACE = "coracle-system"


def test_the_page_names_the_installs_ports_and_service():
    objects = yaml.safe_load_all((INSTALL / "operator.yaml").read_text())
    by_kind = {each["kind"]: each for each in objects}
    (container,) = by_kind["Deployment"]["spec"]["template"]["spec"]["containers"]
    service = by_kind["Service"]

    flags = {"--metrics-bind-address=:8080", "--health-probe-bind-address=:8081"}
    assert flags <= set(container["args"])
    assert (service["metadata"]["name"], service["spec"]["clusterIP"]) == ("coracle", "None")


def test_the_guide(private_cluster, start_daemon, tmp_path):
    private_cluster.install_crds()
    private_cluster.start_workload_controllers()
    private_cluster.api.create(kinds.NAMESPACE.new("", NAMESPACE))
    flags = ["--leader-elect", f"--leader-election-namespace={NAMESPACE}", *MONITOR_FLAGS]
    leader = Monitor(start_daemon(private_cluster.daemon_kubeconfig, *flags))
    leader.daemon.wait_for_log("leading")

    with Reader(PAGE, tmp_path, {"home": private_cluster}) as reader:
        (reader.programs / "promtool").symlink_to(asset("promtool"))
        # This stands in for `kubectl port-forward`.
        (reader.folder / ".curlrc").write_text(
            f"connect-to = 127.0.0.1:8080:{leader.metrics_address}\n"
            f"connect-to = 127.0.0.1:8081:{leader.probe_address}\n"
        )
        reader.read(until="Check the probes")
        assert reader.run('echo "$LEADER"').strip() == socket.gethostname()

        reader.read()
