"""Examples of what failed in a run, and of what was set aside, to print under its scorecard."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from groundscore_cli.client import Api
from groundscore_cli.output import print_table, say
from groundscore_cli.views.item import (
    OUTSIDE_STATEMENTS,
    cited_with_verdict,
    set_aside_rows,
    statement_line,
    statement_verdict,
    unsupported_words,
    where_supported,
)
from groundscore_schemas.common import Label, Page
from groundscore_schemas.results import CitationResult, Diagnosis, Finding, ItemResult, StatementResult
from groundscore_schemas.scorecards import ItemDetail, Scorecard

_FAILURES_SHOWN = 12
_SET_ASIDE_SHOWN = 8
_ITEMS_OF_EACH_KIND = 8
# No finding selects the answers that have neither a statement nor a refusal, so they are sought among the first.
_ITEMS_SEARCHED = 100
# The kinds of failure, in the order in which their examples are listed.
_KINDS = (
    Finding.IN_NO_SOURCE,
    Finding.FAITHFUL_TO_WRONG_SOURCE,
    Finding.HALLUCINATED_CITATION,
    Finding.UNSUPPORTED_CITATION,
    Finding.UNCITED,
)


class _Example(NamedTuple):
    kind: Finding
    item_id: str
    problem: str
    statement: str


def print_failures(api: Api, card: Scorecard) -> None:
    results = _items_to_show(api, card)
    examples = _some_of_each_kind([example for result in results for example in _failures_in(result)])
    rows = ((each.item_id, each.problem, each.statement) for each in examples)
    print_table("Examples of what failed", ("Item", "Problem", "Statement"), rows)
    without_statements_first = sorted(results, key=lambda result: bool(result.statements))
    set_aside = [(result.id, *row) for result in without_statements_first for row in set_aside_rows(result.set_aside)]
    title = "Examples of text that was set aside, and not scored"
    print_table(title, ("Item", "Text", "Read as"), set_aside[:_SET_ASIDE_SHOWN])
    if results:
        say(f"To see an answer in full: groundscore runs item {card.run_id} ITEM")


def _items_to_show(api: Api, card: Scorecard) -> list[ItemResult]:
    """The worst items, then some with each kind of failure, then some without statements."""
    path = f"/v1/runs/{card.run_id}"
    worst = card.worst.item_ids[:_ITEMS_OF_EACH_KIND]
    results = [api.get(f"{path}/item", ItemDetail, id=item_id).result for item_id in worst]
    for finding in (*_KINDS, Finding.REFUSAL):
        results += api.get(f"{path}/items", Page[ItemResult], finding=finding.value, limit=_ITEMS_OF_EACH_KIND).data
    if card.counts.empty_answers:
        first_items = api.get(f"{path}/items", Page[ItemResult], limit=_ITEMS_SEARCHED).data
        results += [each for each in first_items if each.empty]
    return list({result.id: result for result in results}.values())


def _failures_in(result: ItemResult) -> Iterator[_Example]:
    for statement in result.statements:
        if kind := _kind_of_failure(statement):
            yield _Example(kind, result.id, _problem(statement), statement_line(statement))
    for citation in filter(_is_hallucinated, result.stray_citations):
        yield _Example(Finding.HALLUCINATED_CITATION, result.id, _citing(citation), OUTSIDE_STATEMENTS)


def _some_of_each_kind(examples: list[_Example]) -> list[_Example]:
    """Choose from each kind in turn, so that a common kind of failure does not hide a rare one."""
    by_kind = [[each for each in examples if each.kind == kind] for kind in _KINDS]
    in_turn = [each for each in chain.from_iterable(zip_longest(*by_kind)) if each]
    return sorted(in_turn[:_FAILURES_SHOWN], key=lambda each: _KINDS.index(each.kind))


def _kind_of_failure(statement: StatementResult) -> Finding | None:
    if any(map(_is_hallucinated, statement.citations)):
        return Finding.HALLUCINATED_CITATION
    if statement.diagnosis in (Diagnosis.IN_NO_SOURCE, Diagnosis.FAITHFUL_TO_WRONG_SOURCE, Diagnosis.UNCITED):
        return Finding(statement.diagnosis)
    if statement.diagnosis or any(_has_failed(statement, citation) for citation in statement.citations):
        return Finding.UNSUPPORTED_CITATION
    return None


def _problem(statement: StatementResult) -> str:
    if statement.diagnosis == Diagnosis.IN_NO_SOURCE:
        verdict = statement_verdict(statement)
        # Otherwise none of it is supported, and the words would only repeat the statement.
        is_wrong_in_part = statement.contradicted or statement.faithfulness == Label.PARTIAL
        if is_wrong_in_part and (words := unsupported_words(statement)):
            verdict += f" (unsupported: {words})"
        # No source supports it, so saying the same of each cited one would add nothing.
        return "; ".join([verdict, *map(_citing, filter(_is_hallucinated, statement.citations))])
    problems = [_citing(citation) for citation in statement.citations if _has_failed(statement, citation)]
    if not problems:
        return statement_verdict(statement)
    return "; ".join(problems) + where_supported(statement)


def _citing(citation: CitationResult) -> str:
    return f"cites {cited_with_verdict(citation)}"


def _is_hallucinated(citation: CitationResult) -> bool:
    return citation.status in ("unknown_source", "dead_url")


def _has_failed(statement: StatementResult, citation: CitationResult) -> bool:
    if _is_hallucinated(citation) or citation.label == Label.NOT_SUPPORTED:
        return True
    return citation.label == Label.PARTIAL and statement.citation_support != Label.SUPPORTED
