"""Causing trouble for pods, and seeing it without the help of Coracle's status."""

from harness import kinds
from harness.wait import eventually, eventually_equal


def _refuse_by_quota(kubectl, namespace):
    kubectl("create", "quota", "no-pods", "--hard=pods=0", "-n", namespace)
    return "exceeded quota"


def _refuse_by_pod_security(kubectl, namespace):
    kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
    return "violates PodSecurity"


REFUSERS = {"quota": _refuse_by_quota, "pod-security": _refuse_by_pod_security}


def refuse_pods(kubectl, namespace, refuser):
    """Has the server refuse pods there, and waits until it does. Returns words of its refusal."""
    words = REFUSERS[refuser](kubectl, namespace)
    trial = ("run", "trial", "--image=app:1", "--dry-run=server", "-n", namespace)
    eventually(lambda: words in kubectl.run(*trial).stderr, "pods to be refused")
    return words


def wait_for_refusal(api, namespace, words):
    """Waits until a workload has tried to create a pod, and was refused with these words."""

    def is_refused():
        events = api.list(kinds.EVENT, namespace, fieldSelector="reason=FailedCreate")
        return any(words in each["message"] for each in events)

    eventually(is_refused, "a FailedCreate Event")


def wait_for_pods(api, namespace, image, count=1):
    """Waits until the kubelet has reported on that many pods with that image. Returns them."""

    def reported():
        return [
            pod
            for pod in api.list(kinds.POD, namespace)
            if any(each["image"] == image for each in pod["status"].get("containerStatuses", []))
        ]

    eventually_equal(lambda: len(reported()), count)
    return reported()
