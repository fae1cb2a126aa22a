"""The roles that `coracle rbac` prints, and daemons that have no others."""

import json
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from harness import kinds
from harness.audit import DAEMON_USER
from harness.cluster import Cluster
from harness.daemon import output_of
from harness.kinds import Object
from harness.wait import eventually, eventually_equal

GROUP = "rbac.authorization.k8s.io"

# The flags of `coracle run` that call for more than the default roles.
_WIDENING_FLAG = re.compile(
    r"--(hybrid-kinds|volume-usage|leader-elect(ion-id|ion-namespace)?)(=|$)"
)

_DENIAL = re.compile(
    rf'User "{DAEMON_USER}" cannot (?P<verb>\w+) resource "(?P<resource>.*?)" '
    r'in API group "(?P<group>.*?)"'
)
_OWNER_DENIAL = re.compile(r"cannot set (blockOwnerDeletion if|an ownerRef)")

_confined: dict[Path, Cluster] = {}


class Permission(NamedTuple):
    """`namespace` and `name` are "" for all. `resource` is such as "yurtappsets/status"."""

    namespace: str
    group: str
    resource: str
    name: str
    verb: str


def printed(*flags: str) -> list[Object]:
    return list(json.loads(output_of("rbac", "--output=json", *flags))["items"])


def controllers() -> list[str]:
    roles = (each for each in printed() if each["kind"] == "ClusterRole")
    return [role["metadata"]["name"].removeprefix("coracle-") for role in roles]


def permissions(objects: Iterable[Object]) -> set[Permission]:
    """All that the roles among `objects` allow."""
    return {
        Permission(role["metadata"].get("namespace", ""), group, resource, name, verb)
        for role in objects
        for rule in role.get("rules", [])
        for group in rule["apiGroups"]
        for resource in rule["resources"]
        for name in rule.get("resourceNames", [""])
        for verb in rule["verbs"]
    }


def refused(cluster: Cluster, user: str, wanted: Iterable[Permission]) -> set[Permission]:
    """Those that the server's authorizer does not give to `user`."""
    path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    with closing(cluster.api.connect()) as connection:

        def allows(permission: Permission) -> bool:
            resource, _, subresource = permission.resource.partition("/")
            attributes = permission._asdict() | {"resource": resource, "subresource": subresource}
            review = {"spec": {"user": user, "resourceAttributes": attributes}}
            return bool(cluster.api.send(connection, "POST", path, review)["status"]["allowed"])

        return {each for each in wanted if not allows(each)}


def wait_for_effect(cluster: Cluster, user: str, objects: Iterable[Object]) -> None:
    """The authorizer learns of roles and bindings by a watch, a moment after they are stored."""
    wanted = permissions(objects)
    eventually_equal(lambda: wanted - refused(cluster, user, wanted), wanted)


def grant(cluster: Cluster, user: str, *flags: str) -> None:
    """Adds what `coracle rbac` prints for `flags` to a user's rights, and waits for that."""
    objects = printed(f"--role-prefix=granted-{secrets.token_hex(3)}", *flags)
    for each in objects:
        if "subjects" in each:
            each["subjects"] = [{"apiGroup": GROUP, "kind": "User", "name": user}]
        cluster.api.create(each)
    wait_for_effect(cluster, user, objects)


@contextmanager
def confined_cluster() -> Iterator[Cluster]:
    """A cluster whose daemon has the default roles, in place of an administrator's rights."""
    with Cluster() as cluster:
        cluster.api.delete(kinds.CLUSTER_ROLE_BINDING.new("", DAEMON_USER))
        anything = Permission("", "*", "*", "", "*")
        eventually(lambda: refused(cluster, DAEMON_USER, [anything]), "the binding to lapse")
        grant(cluster, DAEMON_USER)
        _confined[cluster.folder] = cluster
        try:
            yield cluster
        finally:
            del _confined[cluster.folder]


def prepare_for(kubeconfig: Path, run_flags: Iterable[str]) -> None:
    """If `kubeconfig` is a confined cluster's, grants what flags such as --a=b add to the roles."""
    cluster = _confined.get(kubeconfig.parent)
    flags = [flag for flag in run_flags if _WIDENING_FLAG.match(flag)]
    if cluster and flags:
        # Unless a flag names another, the Lease is in the namespace of the context.
        grant(cluster, DAEMON_USER, "--serviceaccount=default:unused", *flags)


def denials(log: str) -> list[str]:
    """The lines in which the daemon's user is refused something that the default roles lack.

    An API server that is starting refuses everyone until it has read the roles.
    """
    lines = log.replace('\\"', '"').splitlines()
    found = [match for line in lines if (match := _DENIAL.search(line))]
    granted = {(p.verb, p.resource, p.group) for p in permissions(printed())} if found else set()
    missing = [match.string for match in found if match.groups() not in granted]
    return missing + [line for line in lines if _OWNER_DENIAL.search(line)]
