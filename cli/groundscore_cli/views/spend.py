"""What LLM calls have cost."""

from collections.abc import Iterable

from groundscore_cli.output import print_table, say
from groundscore_schemas.spend import Budget, CallRecord, Cost, CostLine, CostReport, Grouping, cost_in_words, dollars

_COST_HEADINGS = ("Calls", "Failed", "Cache hits", "Tokens in", "(cached)", "Tokens out", "(reasoning)", "Cost")


def print_cost_report(report: CostReport, by: Grouping) -> None:
    rows = [(_line_name(line), *_cost_cells(line.cost)) for line in report.lines]
    rows.append(("Total", *_cost_cells(report.total)))
    print_table(f"{report.since} to {report.until}", (by.capitalize(), *_COST_HEADINGS), rows)
    if report.total.unknown_calls:
        say(f"In all: {cost_in_words(report.total)}.")


def print_budget(budget: Budget) -> None:
    limit = "no budget" if budget.monthly_usd is None else f"a budget of {dollars(budget.monthly_usd)}"
    say(f"{budget.month}: {dollars(budget.used_usd)} used, with {limit}.")


def print_calls(calls: Iterable[CallRecord]) -> None:
    rows = (
        (
            call.position,
            f"{call.provider}:{call.model}",
            call.outcome,
            call.status,
            call.input_tokens,
            call.output_tokens,
            dollars(call.usd),
        )
        for call in calls
    )
    headings = ("Item's position", "Model", "Outcome", "HTTP status", "Tokens in", "Tokens out", "Cost")
    print_table(None, headings, rows, if_empty="The run made no call to an LLM provider.")


def _line_name(line: CostLine) -> str:
    about = [line.run.monitor, line.name, f"({line.run.created_at:%Y-%m-%d %H:%M})"] if line.run else [line.name]
    return " ".join(filter(None, [line.key, *about]))


def _cost_cells(cost: Cost) -> list[str]:
    tokens = (cost.input_tokens, cost.cached_input_tokens, cost.output_tokens, cost.reasoning_tokens)
    usd = dollars(cost.known)
    if cost.unknown_calls and cost.known:
        usd += f" + {cost.unknown_calls:,} unknown"
    return [*(f"{count:,}" for count in (cost.calls, cost.failed_calls, cost.cache_hits, *tokens)), usd]
