"""Running behind a proxy that answers by itself while it is offline, as yurthub does."""

import time

import pytest

from harness import kinds
from harness.audit import DAEMON_USER
from harness.election import election_flags
from harness.wait import eventually
from harness.yurtappset import LiveSet, new_set
from harness.yurthub import Yurthub

PROXY_ANSWERED = "a proxy answered in place of the API server"


def wait_for_failure(daemon, verb):
    def errors():
        return [line["error"] for line in daemon.logs("failed; retrying")]

    eventually(lambda: any(verb in each and PROXY_ANSWERED in each for each in errors()))


def test_an_echoed_create_is_no_success(cluster, api, namespace, start_daemon):
    with Yurthub(cluster) as hub:
        daemon = start_daemon(
            hub.kubeconfig, "--controllers=yurtappset", f"--namespace={namespace}"
        )
        daemon.wait_until_started("yurtappset")

        hub.go_offline_at_next_write()
        web = LiveSet.create(api, new_set(namespace, "web", {"north": 1}))
        wait_for_failure(daemon, "cannot create")
        assert not daemon.logs("created")

        hub.go_online()
        web.converge()
        assert len(api.list(kinds.DEPLOYMENT, namespace)) == 1


@pytest.mark.parametrize("caches", [True, False], ids=["cached", "uncached"])
def test_a_patch_that_the_proxy_answers_is_sent_again(
    cluster, api, audit, namespace, start_daemon, caches
):
    with Yurthub(cluster, caches) as hub:
        daemon = start_daemon(
            hub.kubeconfig, "--controllers=yurtappset", f"--namespace={namespace}"
        )
        web = LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()
        audit.mark_when_quiet(namespace)

        hub.go_offline_at_next_write()
        (deployment,) = api.list(kinds.DEPLOYMENT, namespace)
        api.patch(deployment, {"spec": {"replicas": 5}})
        wait_for_failure(daemon, "cannot update")
        assert not daemon.logs("updated")

        hub.go_online()
        eventually(lambda: api.refresh(deployment)["spec"]["replicas"] == 1)
        web.converge()


@pytest.mark.slow
def test_an_outage_is_waited_out_without_a_list(cluster, api, audit, namespace, start_daemon):
    with Yurthub(cluster, caches=False) as hub:
        daemon = start_daemon(
            hub.kubeconfig, "--controllers=yurtappset", f"--namespace={namespace}"
        )
        daemon.wait_until_started("yurtappset")
        began = time.time()

        hub.go_offline()
        eventually(lambda: daemon.logs("the API server is down; waiting for it"), timeout_s=90)
        web = LiveSet.create(api, new_set(namespace, "web", {"north": 1}))
        hub.go_online()
        web.converge()
        assert not [read for read in audit.reads(began, DAEMON_USER) if read.is_full_list]


def test_a_cached_lease_keeps_nobody_leading(cluster, api, namespace, start_daemon):
    periods = ("--leader-elect-renew-deadline=3s", "--leader-elect-retry-period=200ms")
    with Yurthub(cluster) as hub:
        flags = (*election_flags(namespace), *periods, "--leader-elect-on-loss=standby")
        daemon = start_daemon(hub.kubeconfig, *flags).wait_until_started("yurtappset")

        hub.go_offline()
        daemon.wait_for_log("leadership lost; standing by")
        assert "PUT" in dict(hub.answered)

        hub.go_online()
        LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()
