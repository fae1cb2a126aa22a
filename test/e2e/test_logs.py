"""The log says what was written and why."""

import re
from datetime import datetime

from harness.wait import eventually
from harness.yurtappset import LiveSet, names_of, new_set

TEXT_LINE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\S* (DEBUG|INFO|WARN|ERROR) +\S.*")


def test_json_lines_name_each_write_and_its_cause(web, daemon, namespace):
    names = names_of(web.workloads())

    web.edit("topology/pools/0/replicas", 3)
    web.edit("topology/pools/1", None)

    for msg, kind, name in (
        ("created", "Deployment", names["north"]),
        ("updated", "Deployment", names["north"]),
        ("deleted", "Deployment", names["south"]),
        ("updated status", "YurtAppSet", "web"),
    ):
        entry = daemon.wait_for_log(msg, kind=kind, object=f"{namespace}/{name}")
        assert (entry["controller"], entry["key"]) == ("yurtappset", f"{namespace}/web")
        assert entry["why"]
    daemon.stop()
    assert len(daemon.logs()) == len(daemon.output().splitlines())
    for entry in daemon.logs():
        assert datetime.strptime(entry["time"][:19], "%Y-%m-%dT%H:%M:%S")
        assert entry["level"] in ("info", "warn", "error")
        assert all(isinstance(value, str) for value in entry.values())


def test_text_lines_stay_one_line_and_hold_no_credential(api, cluster, namespace, start_daemon):
    daemon = start_daemon(None, "--log-level=debug", log_format="text")
    bad = LiveSet.create(api, new_set(namespace, "bad", {"two\nlines\x1b[31m": 1}))
    web = LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()
    eventually(bad.status)
    daemon.stop()

    lines = daemon.output().splitlines()
    assert [line for line in lines if not TEXT_LINE.fullmatch(line)] == []
    (created,) = (line for line in lines if f"/{names_of(web.workloads())['north']}" in line)
    assert re.search(r" INFO +created .*kind=Deployment .*why=\S", created)
    assert "\x1b" not in daemon.output()
    assert cluster.tokens["coracle"] not in daemon.output()


def test_the_level_filters_lines(api, namespace, start_daemon):
    daemon = start_daemon(None, "--log-level=warn")

    LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()

    assert daemon.logs(level="info") == []
