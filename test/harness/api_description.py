"""Kubernetes' discovery and OpenAPI documents, from a server or from its source tree."""

import json
from pathlib import Path
from typing import NamedTuple

from harness.api import Api
from harness.kinds import Object


class ApiDescription(NamedTuple):
    release: str  # such as "1.34"
    resource_lists: list[Object]  # one for each version of each group
    schemas: Object  # of OpenAPI 3, by name

    @staticmethod
    def of_server(api: Api) -> "ApiDescription":
        paths = ["/api/v1"] + [
            f"/apis/{version['groupVersion']}"
            for group in api.request("GET", "/apis")["groups"]
            for version in group["versions"]
        ]
        return ApiDescription(
            "{major}.{minor}".format_map(api.request("GET", "/version")),
            [api.request("GET", path) for path in paths],
            _schemas_in([api.request("GET", f"/openapi/v3{path}") for path in paths]),
        )

    @staticmethod
    def of_source(tree: Path) -> "ApiDescription":
        def read(pattern: str) -> list[Object]:
            return [json.loads(path.read_text()) for path in sorted(tree.glob(pattern))]

        minor = max(int(path.suffixes[0][1:]) for path in tree.glob("CHANGELOG/CHANGELOG-1.*.md"))
        return ApiDescription(
            f"1.{minor}",
            [each for each in read("api/discovery/*.json") if "resources" in each],
            _schemas_in(read("api/openapi-spec/v3/*.json")),
        )


def _schemas_in(documents: list[Object]) -> Object:
    return {
        name: schema
        for document in documents
        for name, schema in document["components"].get("schemas", {}).items()
    }


def type_of(field: Object) -> str:
    """The name of the schema that the field has, or each element of its list; else ""."""
    field = field.get("items", field)
    return str(field.get("allOf", [field])[0].get("$ref", "")).rpartition("/")[2]
