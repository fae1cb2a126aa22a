"""Faults for a trial to suffer.

Each edits the workload while it lasts, asserts that it really struck, and returns as it ends.
"""

import random
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from harness import kinds, rbac
from harness.api import ApiError
from harness.audit import DAEMON_USER
from harness.kinds import Kind
from harness.trial import Trial
from harness.wait import eventually, eventually_passes

Fault = Callable[[Trial, float], None]  # Takes the least number of seconds that it is to last.

API_SERVICES = "/apis/apiregistration.k8s.io/v1/apiservices"
BEYOND_64_BITS = 10**20
UNWATCHED_WRITES = 300  # Far more than a server's start and one edit make.


def _edit_and_wait(trial: Trial, seconds: float) -> None:
    """The edit comes first, since a later one would cut short the waits that are on trial."""
    end = time.monotonic() + seconds
    trial.workload.edit()
    time.sleep(max(0, end - time.monotonic()))


def _refusals(trial: Trial, code: int) -> int:
    return sum(each.code == code for each in trial.workload.writes())


def _complaints(trial: Trial, text: str) -> int:
    """Those about the Lease do not count, since they show nothing of the controllers."""
    return sum(text in each.get("error", "") for each in trial.daemon.logs() if "lease" not in each)


def kills(trial: Trial, seconds: float) -> None:
    """Each daemon is killed after a random few of the writes that it has to make.

    With leader election, each first waits for the Lease of the one before to expire.
    """
    end, interrupted = time.monotonic() + seconds, 0
    trial.daemon.stop(signal.SIGKILL)
    while time.monotonic() < end or interrupted < 10:
        trial.workload.edit()
        last = trial.daemon.output().count('"why"') + random.randint(1, 12)
        trial.start_daemon()
        while trial.daemon.output().count('"why"') < last:
            trial.daemon.require_running()
            assert time.monotonic() < end + 300, "too few kills came in the middle of work"
            time.sleep(0.005)
        trial.daemon.stop(signal.SIGKILL)
        interrupted += not trial.is_converged()
    assert not trial.elects or trial.daemon.logs("standing by"), "nobody waited for the Lease"
    trial.start_daemon()


def cut_lines(trial: Trial, seconds: float) -> None:
    before = trial.relay.cuts
    trial.relay.cuts_events = True
    _edit_and_wait(trial, seconds)
    eventually(lambda: trial.relay.cuts > before, "a cut")
    trial.relay.heal()


def lost_replies(trial: Trial, seconds: float) -> None:
    """Late events keep the daemon from seeing what it has made."""
    before = trial.relay.dropped
    trial.relay.watch_delay_s, trial.relay.loses_replies_to = 3, b'"generateName"'
    _edit_and_wait(trial, seconds)
    eventually(lambda: trial.relay.dropped > before, "a lost reply")
    trial.relay.heal()


def outage(trial: Trial, seconds: float) -> None:
    """No list may follow. On a shared server, others' changes could use up a watch's history."""
    before = trial.relay.refused
    trial.forbid_lists()
    trial.relay.is_down = True
    trial.relay.cut()
    _edit_and_wait(trial, seconds)
    eventually(lambda: trial.relay.refused > before, "a refused connection")
    trial.relay.heal()


def silence(watches: bool = True, others: bool = True) -> Fault:
    """Those connections stay silent after its end, and so do all that were opened meanwhile."""

    def fault(trial: Trial, seconds: float) -> None:
        before = trial.relay.swallowed
        trial.relay.is_silent = seconds > 0
        trial.relay.silence(watches, others)
        _edit_and_wait(trial, seconds)
        eventually(lambda: trial.relay.swallowed > before, "swallowed bytes")
        trial.relay.heal()

    return fault


def refusal(code: int, of_watches: bool = True) -> Fault:
    """The relay answers for the server. Watches that it spares go on waking the controllers."""

    def fault(trial: Trial, seconds: float) -> None:
        def count() -> int:
            return trial.relay.refused if of_watches else trial.relay.refused_writes

        before = count()
        trial.relay.refusal = code
        trial.relay.cut(watches=of_watches)
        _edit_and_wait(trial, seconds)
        eventually(lambda: count() > before, "a refusal")
        trial.relay.heal()

    return fault


def bad_token(trial: Trial, seconds: float) -> None:
    """The daemon reads the file once a minute, but at once after it has failed to connect."""
    before, refused = trial.relay.unauthorized, trial.relay.refused
    trial.token_file.write_text("expired")
    trial.relay.is_down = True
    trial.relay.cut()
    eventually(lambda: trial.relay.refused > refused, "a refused connection")
    trial.relay.heal()
    eventually(lambda: trial.relay.unauthorized > before, "a 401")
    _edit_and_wait(trial, seconds)
    assert not trial.is_converged(), "the daemon got by with a token that is not valid"
    trial.token_file.write_text(trial.cluster.tokens[DAEMON_USER])


def revoked_roles(of_watches: bool) -> Fault:
    """A watch outlives its permission, so only writes are refused unless it is cut.

    The right to the Lease goes only with the watches, so that otherwise a leader goes on trying.
    """

    def fault(trial: Trial, seconds: float) -> None:
        def count() -> int:
            if not of_watches:
                return _refusals(trial, 403)
            return sum(_complaints(trial, f"cannot {verb} resource") for verb in ("watch", "list"))

        before = count()
        bindings = trial.api.list(kinds.ROLE_BINDING, trial.workload.namespace)
        if of_watches:
            bindings += trial.api.list(kinds.ROLE_BINDING, trial.lease_namespace)
        for each in bindings:
            trial.api.patch(each, {"subjects": []})
        right = rbac.Permission(trial.workload.namespace, "apps", "deployments", "", "watch")
        eventually(lambda: rbac.refused(trial.cluster, DAEMON_USER, [right]), "the roles to lapse")
        if of_watches:
            trial.relay.cut()
        _edit_and_wait(trial, seconds)
        eventually(lambda: count() > before, "a 403")
        for each in bindings:
            trial.api.patch(each, {"subjects": each["subjects"]})

    return fault


def _version(trial: Trial) -> int:
    return int(trial.api.request("GET", kinds.NAMESPACE.path())["metadata"]["resourceVersion"])


def restart(trial: Trial, seconds: float) -> None:
    """The server dies in the middle of the daemon's work, with events still on their way."""
    before = trial.relay.unforwarded
    trial.workload.edit()
    trial.relay.watch_delay_s = 60
    trial.workload.edit()
    trial.cluster.stop_apiserver()
    trial.relay.heal()
    time.sleep(seconds)
    eventually(lambda: trial.relay.unforwarded > before, "an attempt to connect")
    trial.cluster.start_apiserver()


def compaction(trial: Trial, seconds: float) -> None:
    """It strikes only a server without a watch cache, which would keep a history of its own."""
    before = trial.relay.expiries
    trial.relay.watch_delay_s = seconds + 60
    _edit_and_wait(trial, seconds)
    trial.cluster.compact_etcd()
    trial.relay.cut()
    trial.relay.heal()
    eventually(lambda: trial.relay.expiries > before, "a 410")


def _advance_version(trial: Trial, past: int) -> None:
    """Changes nothing that the daemon watches."""
    filler = trial.api.create(kinds.CONFIG_MAP.new("default", "filler"))
    while int(filler["metadata"]["resourceVersion"]) <= past:
        filler = trial.api.patch(filler, {"data": {"n": filler["metadata"]["resourceVersion"]}})


def _edit_thrice(trial: Trial) -> None:
    for _ in range(3):
        trial.workload.edit()
        trial.converge()


def _advance_unwatched(trial: Trial) -> None:
    """The new daemon's lists give it the later version, which a bookmark might not for minutes."""
    _advance_version(trial, _version(trial) + UNWATCHED_WRITES)
    trial.restart_daemon()


def restore(is_overtaken: bool, loses_edits: bool = True) -> Fault:
    """If `is_overtaken`, the server's versions are past the daemon's by the time they meet.

    Unless it `loses_edits`, the backup has all that the daemon has cached, just as it is cached.
    Either way the workload is edited after the restore, at versions that the daemon has passed.
    """

    def fault(trial: Trial, seconds: float) -> None:
        workload = trial.workload
        trial.cluster.back_up_etcd()
        saved = dict(workload.values)
        (_edit_thrice if loses_edits else _advance_unwatched)(trial)
        reached = _version(trial)

        trial.relay.is_down = True
        trial.cluster.restore_etcd()
        workload.values = saved
        _edit_and_wait(trial, seconds)
        assert _version(trial) < reached, "the server did not go back in time"
        if is_overtaken:
            _advance_version(trial, reached)
        trial.relay.heal()

    return fault


def broken_aggregation(trial: Trial, seconds: float) -> None:
    """The wrappers' own API is handed to a Service that does not exist, so nothing is dialled."""
    group, version = kinds.MANIFEST_WORK.api_version.split("/")
    path = f"{API_SERVICES}/{version}.{group}"
    service = trial.api.request("GET", path)
    service["metadata"]["labels"] = {}  # Or the server would put it back.
    service["spec"]["service"] = {"namespace": "default", "name": "absent"}
    trial.api.request("PUT", path, service)

    def is_served() -> bool:
        with suppress(ApiError):
            return bool(trial.api.list(kinds.MANIFEST_WORK, trial.workload.edge))
        return False

    eventually(lambda: not is_served(), "the API to break")
    trial.relay.cut()
    _edit_and_wait(trial, seconds)
    assert _complaints(trial, "service unavailable")
    for unaffected in (trial.workload.check_sets, trial.workload.check_services):
        eventually_passes(unaffected)
    trial.api.request("DELETE", path)
    eventually(is_served, "the API to return")


def _finish_deleting(trial: Trial, name: str, *held: Kind) -> None:
    """Does the namespace controller's work, once Coracle has let go of what it holds."""

    def remove(kind: Kind) -> None:
        trial.api.request("DELETE", kind.path(name))
        assert not trial.api.list(kind, name)

    for kind in held:
        eventually_passes(partial(remove, kind))
    namespace = trial.api.refresh(kinds.NAMESPACE.new("", name))
    namespace["spec"]["finalizers"] = []
    trial.api.request("PUT", kinds.NAMESPACE.path("", f"{name}/finalize"), namespace)
    eventually(lambda: not trial.api.find(kinds.NAMESPACE, "", name), "the namespace to go")


def terminating_namespace(trial: Trial, seconds: float) -> None:
    """The workload's own. All is created anew in its successor."""
    workload = trial.workload
    trial.api.delete(kinds.NAMESPACE.new("", workload.namespace))
    time.sleep(1)  # Admission hears of it by a watch.
    workload.change(max(workload.values))
    workload.store_pools("latecomer")
    eventually(lambda: _refusals(trial, 403), "a refused create")
    eventually_passes(workload.check_wrappers)
    time.sleep(seconds)

    hybrid = (kinds.ASSEMBLER, kinds.APPLICATION, kinds.HYBRID_DEPLOYABLE, kinds.HYBRID_RULE)
    others = (kinds.YURT_APP_SET, kinds.APP_SERVICE, kinds.DEPLOYMENT, kinds.CONFIG_MAP)
    trial.api.request("DELETE", kinds.CLAIM.path(workload.namespace))
    _finish_deleting(trial, workload.namespace, *hybrid, *others)
    trial.api.create(kinds.NAMESPACE.new("", workload.namespace))
    time.sleep(1)
    workload.populate()


def lost_cluster_namespace(trial: Trial, seconds: float) -> None:
    """The managed cluster's terminates, is gone for a while, and comes back empty."""
    workload = trial.workload
    trial.api.delete(kinds.NAMESPACE.new("", workload.edge))
    time.sleep(1)
    workload.edit()
    eventually(lambda: _refusals(trial, 403), "a refused create")
    _finish_deleting(trial, workload.edge, kinds.MANIFEST_WORK)
    workload.check_no_twins()
    workload.forget_wrappers()
    eventually(lambda: _refusals(trial, 404), "a create in the missing namespace")
    time.sleep(seconds)
    trial.api.create(kinds.NAMESPACE.new("", workload.edge))


def unreadable_objects(trial: Trial, seconds: float) -> None:
    """They come by watch and then by list. One has a child, which has to outlive that.

    A compaction brings the list about, so this too needs a server without a watch cache.
    """
    workload, namespace = trial.workload, trial.workload.namespace
    strangers = [
        trial.api.create(each)
        for each in (
            kinds.MANIFEST_WORK.new(namespace, "large", spec={"workload": {"n": BEYOND_64_BITS}}),
            kinds.MANIFEST_WORK.new(namespace, "nul", spec={"workload": {"a\0b": 1}}),
            kinds.CONFIG_MAP.new(namespace, "nul", data={"text": "a\0b"}),
        )
    ]
    parent = kinds.HYBRID_DEPLOYABLE.new(namespace, f"rates-{min(workload.values)}")
    spoilt = "/spec/hybridtemplates/0/template/spoilt"
    trial.api.patch(parent, [{"op": "add", "path": spoilt, "value": {"a\0b": 1}}])
    eventually(
        lambda: trial.daemon.logs("leaving an unreadable object alone", kind="Deployable"),
        "a complaint",
    )

    workload.edit()
    trial.converge()
    began = time.time()
    compaction(trial, seconds)
    trial.converge()
    assert kinds.HYBRID_DEPLOYABLE.path() in {each.path for each in trial.full_lists(began)}
    trial.api.patch(parent, [{"op": "remove", "path": spoilt}])
    for each in strangers:
        assert trial.api.refresh(each) == each
        trial.api.delete(each)
    workload.change(min(workload.values))
    workload.store_pools()
