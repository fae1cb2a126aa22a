"""Checks on a CRD's schema."""

from collections.abc import Callable, Iterator

from harness.api import ApiError
from harness.kinds import Object


def refusal(call: Callable[..., object], *args: object) -> str:
    """Why the server finds the request invalid, or ""."""
    try:
        call(*args)
    except ApiError as error:
        assert error.code in (400, 422), error
        return str(error)
    return ""


def undescribed(schema: Object, path: str) -> Iterator[str]:
    """The paths of the fields that `kubectl explain` has no words for."""
    for name, field in schema.get("items", schema).get("properties", {}).items():
        if name != "metadata":
            yield from [] if "description" in field else [f"{path}.{name}"]
            yield from undescribed(field, f"{path}.{name}")
