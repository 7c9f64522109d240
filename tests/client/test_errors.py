import pickle
import traceback

import pytest

import groundscore
from groundscore import calls
from groundscore_cli.exits import failure_of
from tests.client.proxy import Proxy, problem

KEY = "gs_never_to_be_shown"


@pytest.mark.parametrize(
    ("status", "code", "kind"),
    [
        (409, "budget_exhausted", groundscore.BudgetExhausted),
        (409, "a_code_of_a_later_release", groundscore.Conflict),
        (403, "", groundscore.Forbidden),
        (500, "", groundscore.Unavailable),
        (418, "", groundscore.GroundscoreError),
        (302, "", groundscore.UnexpectedReply),
    ],
)
def test_an_error_goes_by_its_code_and_then_by_its_status(client, proxy, status, code, kind):
    proxy.faults = [(status, problem(status, code=code, values={"usd": "5"}))]
    with pytest.raises(kind) as raised:
        client.list_monitors()
    error = pickle.loads(pickle.dumps(raised.value))  # As a task queue would.
    assert (type(error), error.status, error.code, error.values, str(error)) == (
        kind,
        status,
        code,
        {"usd": "5"},
        "No.",
    )


def test_the_key_is_in_no_repr_and_no_error(proxy):
    with Proxy("") as closed:
        pass
    proxy.faults = [(400, f"Bad header: Bearer {KEY}")]
    attempts = [
        (proxy.url, KEY, groundscore.Invalid),
        (proxy.url, KEY, groundscore.Unauthenticated),
        (closed.url.replace("//", f"//user:{KEY}@"), KEY, groundscore.Unreachable),
        (KEY, proxy.url, groundscore.BadConfiguration),
        (proxy.url, f"{KEY}\nmore", groundscore.BadConfiguration),
        (None, KEY, groundscore.BadConfiguration),
    ]
    for url, key, kind in attempts:
        with pytest.raises(kind) as raised, groundscore.Client(url, key) as client:
            assert KEY not in repr(client) + repr(vars(client))
            client.list_monitors()
        assert KEY not in "".join(traceback.format_exception(raised.value)) + repr(vars(raised.value))


def test_an_outage_is_waited_out_only_for_so_long(client, proxy):
    client.retry_seconds, proxy.faults = 0.05, [(502, "Bad gateway")] * 10_000
    with pytest.raises(groundscore.Unavailable, match="502") as raised:
        client.list_monitors()
    assert (len(proxy.seen) > 1, failure_of(raised.value).exit_code) == (True, 3)


def test_a_full_queue_is_waited_for_only_while_it_moves(client, proxy, monkeypatch):
    monkeypatch.setattr(calls, "STALLED_SECONDS", 3)
    proxy.faults = [(429, problem(429, f"{waiting} waiting.")) for waiting in (9, 9, 9, 8, 8, 8, 7, 7, 7, 7, 7)]
    with pytest.raises(groundscore.Stalled, match="7 waiting") as raised:
        client.request("POST", "/v1/runs")
    assert (len(proxy.seen), failure_of(raised.value).exit_code) == (10, 3)
