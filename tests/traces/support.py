from tests.support.service import eventually
from tests.traces.payloads import export


def create(api, **settings):
    monitor = {"name": "bot", "judge": "rule", "thresholds": {"faithfulness": 0.8}, **settings}
    return api.post("/v1/monitors", json=monitor).raise_for_status().json()


def send(api, spans):
    assert api.post("/v1/traces", json=export(spans)).raise_for_status().json() == {}


def state(api):
    return api.get("/v1/monitors/bot/state").raise_for_status().json()


def results(project, api, count):
    """The monitor's results, once it has taken in that many."""
    eventually(lambda: (today := state(api)["today"])["scored"] + today["unjudged"] >= count)
    runs = project.service.sql("SELECT id FROM runs WHERE project_id = $1 AND purpose = 'monitor'", project.id)
    return [item for (run,) in runs for item in api.get(f"/v1/runs/{run}/items").json()["data"]]
