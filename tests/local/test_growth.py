"""Heavy items cost in proportion to their size, and only their own project waits for them."""

import random
import sys
import threading

from hypothesis import given
from hypothesis import strategies as st

from groundscore_core.overlap.index import ClaimTerms, Index
from groundscore_core.overlap.rule import judge_by_overlap
from groundscore_core.scoring.case import Case, Check, Claim, Text
from groundscore_workers.judges import rule


def revenues(count, seed):
    draw = random.Random(seed).randrange
    return [f"Revenue was {draw(1, 900)} million in {draw(1995, 2025)}." for _ in range(count)]


def lines_run(claims):
    """A measure of work that no other process can disturb."""
    text = Text(" ".join(revenues(10 * claims, 1)))
    case = Case(None, list(map(Claim, revenues(claims, 2))), [text], [Check(at, (0,)) for at in range(claims)])
    count, earlier = 0, sys.gettrace()

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        judge_by_overlap(case)
    finally:
        sys.settrace(earlier)
    return count


def test_ten_times_the_repetitive_text_takes_about_ten_times_the_work():
    assert lines_run(100) < 13 * lines_run(10)


WORDS = st.lists(st.sampled_from(["ferry", "tram", "bridge", "north", "12", "1990"]), min_size=1, max_size=5)


@given(WORDS, st.lists(WORDS, min_size=1, max_size=8), st.integers(1, 150))
def test_distinct_hits_keep_the_first_sentence_of_each_kind_in_the_same_order(claim, sentences, repeats):
    query = ClaimTerms(" ".join(claim))
    body = "".join(f"A {' '.join(words)}.\n" for words in sentences) * repeats
    index = Index([Text("A tram.\nA ferry."), Text(body, "north")], [query])

    def firsts(hits):
        kinds = {}
        for at, bits in hits.sentences.items():
            kinds.setdefault(bits, at)
        return list(kinds.items()), hits.title, hits.anywhere

    for text in (0, 1):
        assert firsts(index.distinct_hits(query, text)) == firsts(index.hits(query, text))


def test_one_projects_heavy_items_leave_room_for_another_project(service, api, monkeypatch):
    started, release = threading.Event(), threading.Event()

    def judge(case):
        if case.question == "endless":
            started.set()
            release.wait(100)
        return judge_by_overlap(case)

    monkeypatch.setattr(rule, "judge_by_overlap", judge)
    item = {"answer": "The ferry floats [1].", "sources": ["The ferry floats. " + "x " * 25_000]}
    try:
        # More runs than Python's shared pool has threads on any machine.
        body = {"judge": "rule", "items": [item | {"question": "endless"}]}
        runs = [api.post("/v1/runs", json=body).json()["id"] for _ in range(33)]
        assert started.wait(30)
        with service.new_project() as other:
            body = {"judge": "rule", "items": [item]}
            assert other.client("admin").post("/v1/runs", json=body, headers={"Prefer": "wait=30"}).status_code == 200
    finally:
        release.set()
    assert {api.wait(run)["status"] for run in runs} == {"completed"}
