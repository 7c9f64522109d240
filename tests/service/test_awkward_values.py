"""Requests that are right but for one value. Random ones seldom get past the first check, and these do."""

import itertools
import json
import re
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from groundscore_service.openapi import document
from groundscore_service.route_table import handlers
from tests.support.populated import address, query_for, with_real_runs

TYPED = ["", "a\x00b", "-1", "²", "9" * 30, "NaN", "1e-400", "0001-01-01T00:00:00+23:00", "9999-12-31", "%\\'{0}"]
# Too long for an index, even compressed.
TYPED.append("".join(chr(0x4E00 + n * n % 20_000) for n in range(1_500)))
VALUES = [*TYPED, "\ud800", None, 0, -1, 2**31, 2**70, 1e-320, 1e308, [], [None], {}]

OPERATIONS = [(method, path) for path, methods in document()["paths"].items() for method in methods]
PAGES = [
    path
    for _, handler in handlers()
    for path in handler.paths
    if path.startswith("/console") and "GET" in handler.http_methods and handler.opt["permission"]
]


def variations(value, schema):
    """`value` with one of its parts, or one optional field, replaced."""
    yield from VALUES
    if isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in variations(value[0], schema.get("items", {})))
        yield value + value
    elif isinstance(value, dict):
        fields = document()["components"]["schemas"].get(schema.get("$ref", "").rpartition("/")[2], {})
        for name, field in ({name: {} for name in value} | fields.get("properties", {})).items():
            yield from (value | {name: changed} for changed in variations(value.get(name), field))


def renamed(body, numbers):
    """Otherwise all but the first would stop at "already exists"."""
    return body | {"name": f"{body['name']}{next(numbers)}"} if isinstance(body, dict) and "name" in body else body


def crashes(responses):
    return [f"{each.request.url} {each.request.read()[:600]}"[:900] for each in responses if each.is_server_error]


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_an_operation_never_fails_on_one_awkward_value(populated, method, path):
    project, ids = populated
    api, operation, url, numbers = (
        project.client(),
        document()["paths"][path][method],
        address(path, ids),
        itertools.count(),
    )
    content = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    example, query = with_real_runs(content.get("example"), ids), query_for(path, ids) or {}
    responses = [
        api.request(method, url, params=query | {parameter["name"]: value}, json=example)
        for parameter in operation.get("parameters", ())
        for value in TYPED * (parameter["in"] == "query")
    ]
    for body in variations(example, content["schema"]) if example else ():
        is_name_varied = isinstance(body, dict) and body.get("name") != example.get("name")
        responses.append(
            api.request(method, url, content=json.dumps(body if is_name_varied else renamed(body, numbers)))
        )
    assert crashes(responses) == []


class Forms(HTMLParser):
    """A page's forms with their first values, and its links that have a query, each as (method, path, fields)."""

    def __init__(self, page):
        super().__init__()
        self.path, self.found, self._fields, self._select = page.url.path, [], {}, None
        self.feed(page.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self._fields = {}
            self.found.append((given.get("method", "get").upper(), given.get("action") or self.path, self._fields))
        elif tag == "a" and re.match(r"(/console[^?]*)?\?", given.get("href") or ""):
            link = urlsplit(given["href"])
            self.found.append(("GET", link.path or self.path, dict(parse_qsl(link.query))))
        elif tag == "option" and self._select:
            self._fields[self._select], self._select = given.get("value") or "", None
        elif tag in ("input", "select", "textarea", "button") and "name" in given:
            self._select = given["name"] if tag == "select" else None
            self._fields.setdefault(given["name"], given.get("value") or "5" * ("required" in given))


def test_no_form_or_link_of_the_console_fails_on_one_awkward_value(populated):
    project, ids = populated
    api, forms = project.client(), {}
    for path in PAGES:
        page = api.get(address(path, ids), params=query_for(path, ids), follow_redirects=True)
        for method, target, fields in Forms(page).found if "html" in page.headers["content-type"] else ():
            forms.setdefault((method, re.sub(r"\d", "", target), *fields), (method, target, fields))
    assert len(forms) > 15
    responses = [
        api.request(method, target, **{"params" if method == "GET" else "content": urlencode(fields | {name: value})})
        for method, target, fields in forms.values()
        for name in fields.keys() - {"token"}
        for value in TYPED
    ]
    assert crashes(responses) == []
