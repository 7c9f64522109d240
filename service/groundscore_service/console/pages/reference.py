"""The API reference, drawn from the OpenAPI document."""

import asyncio
import functools
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup, escape

from groundscore_service.console.examples import read_examples
from groundscore_service.console.rendering import Html, render, templates
from groundscore_service.console.routing import page
from groundscore_service.context import AnyRequest

Json = dict[str, Any]

# What a newcomer wants first. Other sections follow in the document's order.
_FIRST = ("runs", "items", "checks", "uploads", "preview", "gates", "history", "monitors", "traces")
_BOUNDS = {
    "minimum": "≥ {}",
    "exclusiveMinimum": "> {}",
    "maximum": "≤ {}",
    "exclusiveMaximum": "< {}",
    "maxLength": "at most {} characters",
    "maxItems": "at most {} entries",
    "format": "{}",
}


@page("/docs", None)
async def console_reference(request: AnyRequest) -> Html:
    return render(request, "reference.html", reference=await asyncio.to_thread(_reference))


@functools.cache
def _reference() -> Markup:
    # The document is made from the route table, which holds this page.
    from groundscore_service.openapi import document

    api = document()
    operations = defaultdict[str, list[Json]](list)
    for path, methods in sorted(api["paths"].items()):
        # Making a record comes before reading it.
        for method, operation in sorted(methods.items(), key=lambda each: each[0] != "post"):
            operations[operation["tags"][0]].append(operation | {"path": path, "method": method.upper()})
    helpers = {"shape": _shape, "bounds": _bounds, "pretty": _pretty}
    tags = sorted(api["tags"], key=lambda tag: _FIRST.index(tag["name"]) if tag["name"] in _FIRST else len(_FIRST))
    values = {"api": api, "tags": tags, "operations": operations, "examples": read_examples()}
    return Markup(templates("en").get_template("parts/reference.html").render(helpers | values))


def _shape(schema: Json) -> Markup:
    if name := schema.get("$ref", "").rpartition("/")[2]:
        return Markup('<a href="#schema-{0}">{0}</a>').format(name)
    if "anyOf" in schema:
        return Markup(" | ").join(map(_shape, schema["anyOf"]))
    if "enum" in schema:
        return escape(" | ".join(map(_pretty, schema["enum"])))
    if isinstance(items := schema.get("items"), dict):
        return Markup("[{}]").format(_shape(items))
    if isinstance(values := schema.get("additionalProperties"), dict):
        return Markup("{{string: {}}}").format(_shape(values))
    return escape(schema.get("type", "any"))


def _bounds(schema: Json) -> Iterator[str]:
    for part in (schema, *schema.get("anyOf", ())):
        yield from (wording.format(part[name]) for name, wording in _BOUNDS.items() if name in part)
    if schema.get("default") not in (None, [], {}):
        yield f"default {_pretty(schema['default'])}"


def _pretty(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
