import pytest

from tests.audit.trail import check, items, ok, validate_judge


@pytest.fixture(scope="session")
def audited(service, tmp_path_factory):
    """A project, its admin's client, and the id of a signed-off run whose judge is validated."""
    with service.new_project() as project:
        api = project.client()
        validate_judge(project, tmp_path_factory.mktemp("gold"))
        run_id = api.score(items())["run"]["id"]
        ok(api.post("/v1/signoffs", json={"subject": run_id, "name": "Head of quality"}))
        project.key()
        assert check(api)["problems"] == []
        yield project, api, run_id
