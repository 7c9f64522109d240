"""Examples of what went wrong in a run, and of what was set aside, to print under its scorecard."""

from groundscore_cli.client import Api
from groundscore_cli.views.item import (
    citation_verdict,
    set_aside_rows,
    statement_line,
    statement_verdict,
    unsupported_words,
    with_its_sources,
)
from groundscore_cli.output import out, print_table
from groundscore_schemas.common import Label, Page
from groundscore_schemas.results import CitationResult, Diagnosis, Finding, ItemResult, StatementResult
from groundscore_schemas.scorecards import ItemDetail, Scorecard

_ROWS = 8
# No finding selects the answers that have neither a statement nor a refusal, so they are sought among the first.
_SEARCHED = 100


def print_failures(api: Api, card: Scorecard) -> None:
    results = _examples(api, card)
    statements = [(result.id, statement) for result in results for statement in result.statements]
    citations = [
        (item_id, citation.source_id, with_its_sources(citation_verdict(citation), each), statement_line(each))
        for item_id, each in statements
        for citation in each.citations
        if _has_failed(each, citation)
    ]
    print_table("Worst citations", ("Item", "Source", "Verdict", "Statement"), citations[:_ROWS])
    unsupported = [
        (item_id, statement_verdict(each), unsupported_words(each), statement_line(each))
        for item_id, each in statements
        if each.diagnosis == Diagnosis.IN_NO_SOURCE
    ]
    print_table("Statements in no source", ("Item", "Verdict", "Unsupported words", "Statement"), unsupported[:_ROWS])
    silent_first = sorted(results, key=lambda result: bool(result.statements))
    set_aside = [(result.id, *row) for result in silent_first for row in set_aside_rows(result.set_aside)]
    print_table("Some parts that were set aside", ("Item", "Text", "Why"), set_aside[:_ROWS])
    if results:
        out.print(f"To see an answer in full: groundscore runs item {card.run_id} ITEM")


def _examples(api: Api, card: Scorecard) -> list[ItemResult]:
    """The worst items, then some with each finding, then some without statements."""
    path = f"/v1/runs/{card.run_id}"
    results = [api.get(f"{path}/item", ItemDetail, id=each).result for each in card.worst.item_ids[:_ROWS]]
    for finding in (Finding.HALLUCINATED_CITATION, Finding.UNSUPPORTED_CITATION, Finding.IN_NO_SOURCE, Finding.REFUSAL):
        results += api.get(f"{path}/items", Page[ItemResult], finding=finding.value, limit=_ROWS).data
    if card.counts.empty_answers:
        results += [each for each in api.get(f"{path}/items", Page[ItemResult], limit=_SEARCHED).data if each.empty]
    return list({result.id: result for result in results}.values())


def _has_failed(statement: StatementResult, citation: CitationResult) -> bool:
    if citation.status in ("unknown_source", "dead_url") or citation.label == Label.NOT_SUPPORTED:
        return True
    return citation.label == Label.PARTIAL and statement.citation_support != Label.SUPPORTED
