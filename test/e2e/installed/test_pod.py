"""The shipped Deployment's pods: their confinement, their rights and their tokens."""

import re
from pathlib import Path

import pytest

from harness import kinds
from harness.api import Api, ApiError
from harness.election import LEASE
from harness.wait import eventually
from harness.yurtappset import LiveSet, new_set

pytestmark = pytest.mark.xdist_group("installed")

ACCOUNT = "system:serviceaccount:coracle-system:coracle"


def lease(api):
    (held,) = api.list(LEASE, "coracle-system")
    return held["spec"]


def is_refused(cluster, token):
    try:
        Api(cluster.port, cluster.authority.certificate, token).request("GET", "/api")
    except ApiError as error:
        return error.code == 401
    return False


def test_the_program_is_not_root_and_can_write_nowhere(pods, image, api):
    process = Path(f"/proc/{pods[0].program_pid()}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    mounts = [line.split() for line in (process / "mounts").read_text().splitlines()]
    writable = [path for _, path, _, options, *_ in mounts if "rw" in options.split(",")]

    wanted = api.find(kinds.POD, "coracle-system", pods[0].hostname)["spec"]["securityContext"]
    assert [int(image.uid), int(image.gid)] == [wanted["runAsUser"], wanted["runAsGroup"]]
    assert image.config["User"] == "65532:65532"
    assert (process / "exe").samefile(image.root / "usr/bin/coracle")
    assert "0" not in status["Uid"].split()
    assert (int(status["CapEff"], 16), status["NSpid"].split()[-1]) == (0, "1")
    assert [path for path in writable if not re.match("/proc|/dev/", path)] == []


def test_the_shipped_roles_refuse_it_nothing(cluster, pods, api, namespace):
    LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()

    writes = cluster.audit.writes(user=ACCOUNT)
    assert "deployments" in {write.resource for write in writes}
    # The server also answers 403 for a namespace that is being deleted.
    alive = {
        each["metadata"]["name"]
        for each in api.list(kinds.NAMESPACE, fieldSelector="status.phase=Active")
    }
    assert [each for each in writes if each.code == 403 and each.namespace in {"", *alive}] == []
    for pod in pods:
        assert not re.search(r"cannot \w+ resource|permission", pod.output())


@pytest.mark.slow
def test_tokens_are_rotated_without_a_restart(cluster, pods, api, namespace):
    web = LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()
    programs, before = [pod.program_pid() for pod in pods], lease(api)

    revoked = [pod.rotate_token() for pod in pods]
    # The server remembers a good token for ten seconds.
    eventually(lambda: all(is_refused(cluster, token) for token in revoked), "401 for old tokens")

    renewed = lease(api)["renewTime"]
    web.edit("topology/pools/0/replicas", 2)
    assert web.converge().status()["readyReplicas"] == 2
    eventually(lambda: lease(api)["renewTime"] > renewed, "the Lease to be renewed")

    for field in ("holderIdentity", "acquireTime"):
        assert lease(api)[field] == before[field]
    assert [pod.program_pid() for pod in pods] == programs
    for pod, token in zip(pods, revoked, strict=True):
        assert pod.passes("livenessProbe") and pod.passes("readinessProbe")
        assert token not in pod.output()
