import json
import logging
import subprocess

import pytest
from msgspec.structs import replace
from standardwebhooks import Webhook, WebhookVerificationError

from groundscore_application.audit.signing import key_path, rotate_key
from groundscore_application.webhooks import endpoints
from groundscore_service.duties import webhooks as sender
from tests.support.service import GROUNDSCORE, Client, Service, environment, eventually
from tests.support.tables import tables_holding
from tests.webhooks.receiver import Receiver

ITEM = {
    "question": "When?",
    "answer": "The marmot ferry leaves hourly [1].",
    "sources": ["The marmot ferry leaves hourly."],
}


def register(api, receiver, **fields):
    return api.post("/v1/webhooks", json={"url": receiver.url, **fields}).raise_for_status().json()


def ping(api, hook):
    return api.post(f"/v1/webhooks/{hook['id']}/test").raise_for_status().json()


def log(api, hook, **query):
    return api.get(f"/v1/webhooks/{hook['id']}/deliveries", params=query).raise_for_status().json()["data"]


def attempts(api, hook):
    return eventually(lambda: log(api, hook)[0]["attempts"])


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(sender, "RETRY_DELAYS", (0.01, 0.01))


def test_runs_and_gate_decisions_arrive_signed_with_a_checkpoint_and_without_text(api):
    with Receiver() as receiver:
        hook = register(api, receiver)
        run = api.score([ITEM])["run"]["id"]
        gate = api.post("/v1/gates", json={"run": run, "baseline": run}).raise_for_status().json()
        eventually(lambda: len(log(api, hook, status="delivered")) == 2)
    messages = {message["type"]: message for message in receiver.messages(hook["secret"])}
    assert (messages["run.finished"]["subject"], messages["run.finished"]["data"]["status"]) == (run, "completed")
    assert messages["gate.decided"]["data"]["decision"] == gate["decision"]
    assert all("\n\n— " in message["checkpoint"] for message in messages.values())
    body, headers = receiver.requests[0]
    assert b"marmot" not in b"".join(body for body, _ in receiver.requests)
    with pytest.raises(WebhookVerificationError):
        Webhook(hook["secret"]).verify(body + b" ", headers)


def test_only_the_projects_own_chosen_events_are_queued(service, api):
    with Receiver() as receiver, service.new_project() as other:
        stranger = other.client()
        theirs, alerts_only = register(stranger, receiver), register(api, receiver, events=["monitor.alerted"])
        api.score([ITEM])
        assert log(stranger, theirs) == log(api, alerts_only) == []
        assert api.get(f"/v1/webhooks/{theirs['id']}/deliveries").status_code == 404


def test_only_admins_see_webhooks_and_the_secret_is_shown_once(project, api):
    with Receiver() as receiver:
        register(api, receiver)
    assert "whsec_" not in api.get("/v1/webhooks").text
    assert project.client("submitter").get("/v1/webhooks").status_code == 403


def test_secrets_and_a_urls_token_are_in_no_table_and_no_log(service, api, caplog, quick_retries):
    with caplog.at_level(logging.DEBUG), Receiver([500]) as receiver:
        request = {"url": f"{receiver.url}?token=marmalade"}
        hook = api.post("/v1/webhooks", json=request, headers={"Idempotency-Key": "create"}).json()
        rotated = api.post(f"/v1/webhooks/{hook['id']}/rotate", headers={"Idempotency-Key": "rotate"}).json()
        ping(api, hook)
        eventually(lambda: log(api, hook, status="delivered"))
    hidden = ["marmalade", *(each["secret"].removeprefix("whsec_") for each in (hook, rotated))]
    assert tables_holding(service, *hidden) == []
    assert caplog.text
    assert not [text for text in hidden if text in caplog.text]


def test_webhooks_outlive_a_change_of_the_signing_key_but_not_its_loss(fresh_settings):
    with Receiver() as receiver, Service(fresh_settings, workers=0) as service, service.new_project() as project:
        api = project.client()
        hook = register(api, receiver)
        service.run(rotate_key(service.backend.db, fresh_settings))
        ping(api, hook)
        eventually(lambda: receiver.messages(hook["secret"]))
        assert [each["url"] for each in api.get("/v1/webhooks").json()["data"]] == [receiver.url]

        key_path(fresh_settings).unlink()
        assert "GROUNDSCORE_SIGNING_KEY_FILE" in api.get("/v1/webhooks").json()["detail"]
        service.run(rotate_key(service.backend.db, fresh_settings, lost=True))
        assert api.get("/v1/webhooks").json()["data"] == []
        assert service.sql("SELECT subject FROM events WHERE type = 'webhook.deleted'")[0][0] == hook["id"]


def test_a_message_waits_for_an_api_process_that_has_the_key(fresh_settings, tmp_path):
    keyless = replace(fresh_settings, signing_key_file=str(tmp_path / "none"))
    with Receiver() as receiver:
        with Service(fresh_settings, workers=0) as service, service.new_project() as project:
            hook, key = register(project.client(), receiver), project.key()
        with Service(keyless) as service, Client(service.url, key) as api:
            ping(api, hook)
            api.score([ITEM])
            assert [each["attempts"] for each in log(api, hook)] == [[], []]
        with Service(fresh_settings, workers=0):
            eventually(lambda: len(receiver.messages(hook["secret"])) == 2)


def test_retries_keep_the_id_then_give_up_and_can_be_sent_again(project, api, quick_retries):
    with Receiver([500, 429, 404]) as receiver:
        hook = register(api, receiver)
        queued = ping(api, hook)
        (failed,) = eventually(lambda: log(api, hook, status="failed"))
        assert [attempt["status_code"] for attempt in failed["attempts"]] == [500, 429, 404]
        assert project.cli("webhooks", "resend", hook["id"], queued["id"]).exit_code == 0
    assert [headers["webhook-id"] for _, headers in receiver.requests] == [queued["id"]] * 4


def test_a_redirect_is_not_followed_and_gone_is_final(api, quick_retries):
    with Receiver() as elsewhere, Receiver([307, 410], location=elsewhere.url) as receiver:
        hook = register(api, receiver)
        ping(api, hook)
        (failed,) = eventually(lambda: log(api, hook, status="failed"))
    assert (len(failed["attempts"]), elsewhere.requests) == (2, [])


def test_an_endpoint_that_hangs_holds_up_no_other(api):
    with Receiver([None]) as stuck, Receiver() as receiver:
        slow, quick = register(api, stuck), register(api, receiver)
        ping(api, slow)
        eventually(lambda: stuck.requests)
        ping(api, quick)
        eventually(lambda: receiver.requests)
        assert log(api, slow)[0]["attempts"] == []


def test_after_a_rotation_both_secrets_verify(api):
    with Receiver() as receiver:
        hook = register(api, receiver)
        rotated = api.post(f"/v1/webhooks/{hook['id']}/rotate").json()
        ping(api, hook)
        eventually(lambda: receiver.requests)
    assert rotated["secret"] != hook["secret"]
    assert receiver.messages(hook["secret"]) == receiver.messages(rotated["secret"])


@pytest.mark.parametrize(
    "url",
    [
        "",
        "ftp://127.0.0.1/",
        "127.0.0.1/hook",
        "http://",
        "http://127.0.0.1:99999",
        "http://[",
        "http://127.0.0.1/a\x00",
    ],
)
def test_a_bad_url_is_refused(api, url):
    response = api.post("/v1/webhooks", json={"url": url})
    assert (response.status_code, "`url`" in response.json()["detail"]) == (422, True)


def test_a_private_address_is_refused_when_registered_and_when_sent_to(fresh_settings, monkeypatch):
    closed = replace(fresh_settings, allowed_networks="")
    with Receiver() as receiver, Service(closed) as service, service.new_project() as project:
        api = project.client()
        refused = api.post("/v1/webhooks", json={"url": receiver.url})
        assert "GROUNDSCORE_ALLOWED_NETWORKS" in refused.json()["detail"]
        # As if a public name had come to point at this machine.
        monkeypatch.setattr(endpoints, "is_allowed", lambda *_: True)
        hook = api.post("/v1/webhooks", json={"url": f"http://localhost:{receiver.port}/"}).json()
        ping(api, hook)
        assert "not public" in attempts(api, hook)[0]["error"]
    assert receiver.requests == []


def test_a_message_arrives_after_the_receiver_restarts(api):
    with Receiver() as receiver:
        hook = register(api, receiver)
    ping(api, hook)
    assert attempts(api, hook)[0]["error"] == "Could not connect."
    with Receiver(port=receiver.port) as restarted:
        eventually(lambda: log(api, hook, status="delivered"))
    assert [message["type"] for message in restarted.messages(hook["secret"])] == ["webhook.tested"]


def test_a_message_arrives_after_its_sender_is_killed_in_mid_request(fresh_settings):
    with Receiver([None]) as receiver:
        with Service(fresh_settings, workers=0) as service, service.new_project() as project:
            hook, key = register(project.client(), receiver), project.key()
        command, env = [*GROUNDSCORE, "api", "--port=0"], environment(fresh_settings)
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                with Client(process.stdout.readline().split()[-1], key) as api:
                    queued = ping(api, hook)
                eventually(lambda: receiver.requests, 60)
            finally:
                process.kill()
        with Service(fresh_settings, workers=0) as service:
            # Spares the test the wait for the dead sender's lease.
            service.sql("UPDATE webhook_deliveries SET next_attempt_at = next_attempt_at - $1::interval", sender.LEASE)
            eventually(lambda: len(receiver.requests) == 2)
    first, second = receiver.messages(hook["secret"])
    assert first["event_id"] == second["event_id"]
    assert receiver.requests[1][1]["webhook-id"] == queued["id"]


def test_the_commands_register_test_and_delete(project):
    with Receiver([503]) as receiver:
        hook = json.loads(project.cli("webhooks", "create", receiver.url, "--event", "run.finished", "--json").stdout)
        failed = project.cli("webhooks", "test", hook["id"])
        assert (failed.exit_code, "answered 503" in failed.stderr) == (1, True)
        assert "webhook.tested" in project.cli("webhooks", "deliveries", hook["id"]).stdout
        assert receiver.url in project.cli("webhooks", "list").stdout
        assert project.cli("webhooks", "delete", hook["id"]).exit_code == 0
        assert project.cli("webhooks", "test", hook["id"]).exit_code == 2
