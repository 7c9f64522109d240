"""The OpenAPI document, made from the route table.

Litestar's own generator drops descriptions, discriminators and constraints, so the schemas come from msgspec.
"""

import functools
import inspect
import re
import types
import typing
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any

import msgspec
import yaml
from litestar import Response
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from litestar.params import ParameterKwarg

from groundscore_schemas.errors import Problem
from groundscore_service import problems
from groundscore_service.route_table import handlers

Json = dict[str, Any]

_DESCRIPTION = """\
Measures whether a RAG system's citations hold, and how far that measure can be trusted.

Send an API key as `Authorization: Bearer KEY`. Errors are RFC 9457 problems, each with a stable `code` and its
`values`. Every response has an `X-Request-Id`.
Request bodies may be gzipped. A list gives `{data, has_more}`: for the next page, pass its last id as `after`.
The main lists also take `before`, `search`, `sort` and `count`."""
_BINARY = "application/octet-stream"  # The one binary type that every client generator knows.
_CONSTRAINTS = ("ge", "gt", "le", "lt", "min_length", "max_length", "pattern")


class _Schemas:
    """Hands out empty schemas, and fills them in once every type is known, so that they share components."""

    def __init__(self) -> None:
        self._wanted: list[tuple[Any, Json]] = []

    def of(self, shape: Any) -> Json:
        schema: Json = {}
        self._wanted.append((shape, schema))
        return schema

    def components(self) -> Json:
        shapes = [shape for shape, _ in self._wanted]
        made, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
        for (_, empty), schema in zip(self._wanted, made, strict=True):
            empty.update(schema)
        for name, component in components.items():
            component["title"] = _plain_name(name)
            for field in component.get("properties", {}).values():
                _describe_default(field)
        return dict(sorted((_plain_name(name), component) for name, component in components.items()))


def _plain_name(name: str) -> str:
    """A generic type's name as generated clients should have it: `RunPage` for msgspec's `Page_Run_`."""
    outer, _, inner = name.rstrip("_").partition("_")
    return f"{inner}Page" if outer == "Page" else outer


def _describe_default(field: Json) -> None:
    """Move a field's `default` into its description, since TypeScript generators would make it required."""
    if (default := field.pop("default", None)) not in (None, [], {}):
        field["description"] = (
            f"{field.get('description', '')} Default: `{msgspec.json.encode(default).decode()}`.".lstrip()
        )


@functools.cache
def document() -> Json:
    schemas, paths, tags = _Schemas(), dict[str, Json](), dict[str, str]()
    for module, handler in handlers():
        if handler.include_in_schema is False:
            continue
        tag = module.__name__.rpartition(".")[2].replace("_", " ")
        tags[tag] = inspect.getdoc(module) or ""
        for path in sorted(handler.paths):
            for method in sorted(handler.http_methods):
                paths.setdefault(re.sub(r":\w+}", "}", path), {})[method.lower()] = _operation(handler, tag, schemas)
    failure = {"description": "A problem.", "content": {problems.MEDIA_TYPE: {"schema": schemas.of(Problem)}}}
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "groundscore", "version": version("groundscore"), "description": _DESCRIPTION},
        "servers": [{"url": "/"}],
        "security": [{"apiKey": []}],
        "tags": [{"name": name, "description": description} for name, description in tags.items()],
        "paths": paths,
        "components": {
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
            "responses": {"Problem": failure},
            "schemas": schemas.components(),
        },
    }
    text = re.sub(
        r"(?<=#/components/schemas/)\w+", lambda name: _plain_name(name[0]), msgspec.json.encode(whole).decode()
    )
    return msgspec.json.decode(text, type=Json)


def as_yaml() -> str:
    return yaml.safe_dump(document(), sort_keys=False, allow_unicode=True, width=120)


def _operation(handler: HTTPRouteHandler, tag: str, schemas: _Schemas) -> Json:
    hints, opt = typing.get_type_hints(handler.fn, include_extras=True), handler.opt
    summary, _, description = (inspect.getdoc(handler.fn) or "").partition("\n\n")
    roles = f"Roles: {', '.join(opt['permission'].roles)}." if opt["permission"] else "No key is needed."
    operation: Json = {
        "operationId": re.sub(r"_(\w)", lambda letter: letter[1].upper(), handler.handler_name),
        "tags": [tag],
        "summary": summary.removesuffix("."),
        "description": f"{description}\n\n{roles}".lstrip(),
    }
    if not opt["permission"]:
        operation["security"] = []
    provided = (handler.dependencies or {}).values()
    functions = [handler.fn, *(each.dependency for each in provided if isinstance(each, Provide))]
    if parameters := [made for function in functions for made in _parameters(function, schemas)]:
        operation["parameters"] = parameters
    if body := opt["body"] or ("payload" in hints and typing.get_args(hints["payload"])[0]):
        # An uploaded file is recognised by its content, whatever type it is sent as.
        body = _BINARY if isinstance(body, list) else body
        operation["requestBody"] = {"required": True, "content": _content(body, schemas, opt["example"])}
    responses = opt["responses"] or {handler.status_code: _returned(hints["return"])}
    operation["responses"] = {
        str(status): {"description": HTTPStatus(status).phrase}
        | ({} if shape is types.NoneType else {"content": _content(shape, schemas)})
        for status, shape in responses.items()
    }
    if opt["permission"]:
        operation["responses"] |= {status: {"$ref": "#/components/responses/Problem"} for status in ("4XX", "5XX")}
    return operation


def _parameters(function: Any, schemas: _Schemas) -> list[Json]:
    hints, arguments = typing.get_type_hints(function, include_extras=True), inspect.signature(function).parameters
    return [made for name, argument in arguments.items() if (made := _parameter(argument, hints[name], schemas))]


def _parameter(argument: inspect.Parameter, hint: Any, schemas: _Schemas) -> Json | None:
    marker = next((each for each in getattr(hint, "__metadata__", ()) if isinstance(each, ParameterKwarg)), None)
    if marker is None:
        return None
    shape = typing.get_args(hint)[0]
    if typing.get_origin(shape) in (types.UnionType, typing.Union):
        (shape,) = set(typing.get_args(shape)) - {types.NoneType}
    required = argument.default is inspect.Parameter.empty
    rules = {name: value for name in _CONSTRAINTS if (value := getattr(marker, name)) is not None}
    default = None if required or argument.default is None else {"default": argument.default}
    return {
        "name": marker.name or argument.name,
        "in": marker.param_type.value,
        "required": required,
        "description": marker.description or f"The {argument.name.replace('_', ' ')}.",
        "schema": schemas.of(Annotated[shape, msgspec.Meta(**rules, extra_json_schema=default)]),
    }


def _returned(hint: Any) -> Any:
    return typing.get_args(hint)[0] if typing.get_origin(hint) is Response else hint


def _content(shape: Any, schemas: _Schemas, example: object = None) -> Json:
    if isinstance(shape, dict):
        return {
            name: _content(each, schemas, example if name == "application/json" else None)["application/json"]
            for name, each in shape.items()
        }
    if isinstance(shape, str | list):
        media_types = [shape] if isinstance(shape, str) else shape
        if not all(name.startswith(("text/", "multipart/")) for name in media_types):
            media_types = list(dict.fromkeys([*media_types, _BINARY]))
        return {name: {"schema": _stream_schema(name)} for name in media_types}
    return {"application/json": {"schema": schemas.of(shape)} | ({"example": example} if example else {})}


def _stream_schema(media_type: str) -> Json:
    if media_type == "text/event-stream":
        return {"type": "object", "properties": {"event": {"type": "string"}, "data": {"type": "string"}}}
    return {"type": "string"} if media_type.startswith("text/") else {"type": "string", "format": "binary"}


if __name__ == "__main__":
    print(as_yaml(), end="")
