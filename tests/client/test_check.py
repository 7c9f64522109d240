import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

import groundscore
from tests.client.proxy import problem

SOURCE = "The ferry leaves every forty minutes."
GOOD = "The ferry leaves every forty minutes [1]."
BAD = f"{GOOD} Dogs travel free on Sundays [1]."


class Dumps:
    """Writes itself as LangChain's and LlamaIndex's objects do."""

    def __init__(self, **fields):
        self.model_dump = lambda: fields


@dataclass
class HaystackDocument:
    content: str
    meta: dict = field(default_factory=dict)

    def to_dict(self, flatten=True):
        own = {"content": self.content, "blob": None, "sparse_embedding": {"indices": [7], "values": [0.125]}}
        return own | (self.meta if flatten else {"meta": self.meta})


def test_a_check_gives_its_verdict_and_is_true_only_if_it_passed(either):
    good, bad = (either.check(answer, [SOURCE], "How often?", judge="rule") for answer in (GOOD, BAD))
    assert (bool(good), good.passed, good.checked, good.score, good.repaired) == (True, True, True, 1, GOOD)
    assert (bool(bad), bad.passed, bad.checked, bad.score, bad.repaired) == (False, False, True, 0.5, GOOD)
    assert [failure.diagnosis for failure in bad.failures] == ["in_no_source"]


@pytest.mark.parametrize(
    "sources",
    [
        SOURCE,
        (each for each in [SOURCE]),
        np.array([SOURCE]),
        Dumps(page_content=SOURCE, metadata={"source": Path("ferry.md"), "loader": object()}, type="Document"),
        [(Dumps(page_content=SOURCE, metadata={"embedding": np.full(3, 0.125)}), np.float32(0.5))],
        [Dumps(node={"id_": "n1", "text": SOURCE, "embedding": [0.125], "metadata": {}}, score=np.float64(0.5))],
        [HaystackDocument(SOURCE, {"content": "A word in the metadata"})],
    ],
)
def test_documents_and_messages_are_taken_as_they_are_without_embeddings(client, proxy, sources):
    result = client.check(Dumps(type="ai", content=BAD), sources, judge="rule")
    assert (result.repaired, b"0.125" in proxy.seen[0][2]) == (GOOD, False)


def test_a_records_field_is_kept_though_it_is_named_like_an_embedding(client, proxy):
    record = {"disease": "malaria", "vector": ["mosquito"], "embedding": 3}
    client.check("Malaria is carried by the mosquito.", [record], judge="rule")
    assert json.loads(proxy.seen[0][2])["sources"] == [record]


def test_what_has_no_plain_form_is_refused_and_not_judged_as_its_repr(client, proxy):
    loop = []
    loop.append(loop)
    for sources in ([object()], [SOURCE.encode()], loop, ["\ud83d"]):
        with pytest.raises(groundscore.Invalid):
            client.check(GOOD, sources, fail_open=True)
    assert proxy.seen == []


@pytest.mark.parametrize(
    ("fault", "kind"),
    [("hang", groundscore.Timeout), ("cut", groundscore.Unreachable), ((503, problem(503)), groundscore.Unavailable)],
)
def test_an_outage_raises_unless_the_caller_chose_to_fail_open(either, proxy, caplog, fault, kind):
    proxy.faults, options = [fault] * 2, {"judge": "rule", "timeout": 0.1 if fault == "hang" else None}
    with pytest.raises(kind):
        either.check(BAD, [SOURCE], **options)
    message = {"role": "assistant", "content": [{"type": "reasoning", "text": "Hm."}, {"type": "text", "text": BAD}]}
    result = either.check(message, [SOURCE], fail_open=True, **options)
    assert (bool(result), result.checked, result.passed, result.score) == (True, False, False, None)
    assert (result.repaired, "unchecked" in caplog.text, len(proxy.seen) <= 2) == (BAD, True, True)


def test_failing_open_hides_no_fault_of_the_callers(client, proxy):
    with groundscore.Client(proxy.url, "gs_wrong", fail_open=True) as stranger:
        with pytest.raises(groundscore.Unauthenticated):
            stranger.check(GOOD, [SOURCE])
        for reply, kind in (
            ((429, problem(429)), groundscore.Overloaded),
            ((200, "Log in"), groundscore.UnexpectedReply),
        ):
            proxy.faults = [reply]
            with pytest.raises(kind):
                stranger.check(GOOD, [SOURCE])
        proxy.faults = [(503, problem(503))] * 2
        assert not stranger.check(GOOD, [SOURCE]).checked
        with pytest.raises(groundscore.Unavailable):
            stranger.assert_grounded(GOOD, [SOURCE])


def test_a_failed_assertion_shows_the_statement_its_reason_its_words_and_its_evidence(project, proxy, monkeypatch):
    monkeypatch.setenv("GROUNDSCORE_URL", proxy.url)
    monkeypatch.setenv("GROUNDSCORE_API_KEY", project.key("submitter"))
    assert groundscore.assert_grounded(GOOD, [SOURCE], judge="rule").passed
    answer, found = "The ferry leaves every 15 minutes [1].", {}

    def with_words(reply):
        """The `rule` judge names no words, as the others do."""
        found.update(reply["failures"][0], unsupported=[{"text": "15 minutes", "start": 23, "end": 33}])
        return reply | {"failures": [found]}

    proxy.faults = [with_words]
    with pytest.raises(AssertionError) as raised:
        groundscore.assert_grounded(answer, [SOURCE], judge="rule")
    for shown in (answer, found["reason"], "words: '15 minutes'", f"Source 1 says: {SOURCE!r}"):
        assert shown in str(raised.value)
