import os
from pathlib import Path

import pytest
import schemathesis
import yaml
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from groundscore_service.openapi import document
from tests.support.populated import address, with_real_runs

PUBLISHED = Path(__file__).parents[2] / "openapi.yaml"
OPERATIONS = [(method, path) for path, methods in document()["paths"].items() for method in methods]
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))


def test_the_published_document_is_the_apps():
    assert yaml.load(PUBLISHED.read_bytes(), yaml.CSafeLoader) == document(), "Run `make openapi`."


def test_every_operation_is_named_described_and_exemplified():
    operations = [document()["paths"][path][method] for method, path in OPERATIONS]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    assert not any(name.startswith("groundscore") for name in document()["components"]["schemas"]), (
        "Two types share a name."
    )
    for operation in operations:
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        assert operation["summary"] and (body is None or "example" in body), operation["operationId"]


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(document())


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_generated_requests_get_documented_answers_and_never_a_500(populated, schema, method, path):
    project, ids = populated
    operation, api = schema[path][method.upper()], project.client()
    real = dict(zip(path.split("/"), address(path, ids).split("/"), strict=True))
    real = {name.strip("{}"): value for name, value in real.items() if name.startswith("{")}

    def check(case):
        response = case.call(base_url=project.service.url, headers={"Authorization": f"Bearer {api.key}"})
        case.validate_response(response, checks=CHECKS)

    if example := operation.definition.raw.get("requestBody", {}).get("content", {}).get("application/json"):
        check(
            operation.Case(
                path_parameters=real, body=with_real_runs(example["example"], ids), media_type="application/json"
            )
        )

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.booleans())
    def fuzz(case, keep_path):
        if not keep_path:
            case.path_parameters = real
        check(case)

    fuzz()
