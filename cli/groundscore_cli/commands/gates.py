"""List and show the gate decisions on record, and waive their conditions."""

from itertools import islice
from typing import Any

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.gating import output_options, show_decision, waive_option, waivers_of
from groundscore_cli.output import err, json_option, print_json, print_table
from groundscore_core.decisions.summaries import changes
from groundscore_core.display import clip
from groundscore_schemas import limits
from groundscore_schemas.common import Page
from groundscore_schemas.gates import GateDecision, GateEntry, WaiverRequest, WorseAnswer
from groundscore_schemas.scorecards import ItemDetail


@click.group(help=__doc__)
def gates() -> None:
    pass


@gates.command("list")
@click.option("--system", help="Only this system's decisions.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True)
@json_option
def list_decisions(system: str | None, limit: int, as_json: bool) -> None:
    """List decisions, newest first."""
    with connect() as api:
        found = list(islice(api.each("/v1/gates", GateEntry, system=system), limit))
    if as_json:
        print_json({"data": found})
        return
    rows = ((e.id, e.created_at.date(), e.decision, e.system or e.run_id, e.policy, " ".join(e.waived)) for e in found)
    print_table(None, ("Gate", "Date", "Decision", "Of", "Policy", "Waived"), rows)


@gates.command()
@click.argument("gate_id")
@output_options
def show(gate_id: str, **outputs: Any) -> None:
    """Show a decision."""
    with connect() as api:
        show_decision(api.get(f"/v1/gates/{segment(gate_id)}", GateDecision), **outputs)


@gates.command()
@click.argument("gate_id")
@click.option("--limit", type=click.IntRange(1, limits.PAGE_SIZE), default=20, show_default=True)
@click.option("--after", type=click.IntRange(0), default=0, metavar="RANK", help="The last of the page before.")
@json_option
def worse(gate_id: str, limit: int, after: int, as_json: bool) -> None:
    """Show the answers that got worse, each beside the baseline's."""
    with connect() as api:
        page = api.get(f"/v1/gates/{segment(gate_id)}/worse", Page[WorseAnswer], limit=limit, after=after)
    if as_json:
        print_json(page)
        return
    rows = ((e.rank, e.run.result.id, changes(e), _answer(e.baseline), _answer(e.run)) for e in page.data)
    print_table(None, ("Rank", "Item", "Change", "Baseline", "Run"), rows)
    if not page.data:
        err.print("There are none.")
    elif page.has_more:
        err.print(f"For the next page, add --after {page.data[-1].rank}")


@gates.command()
@click.argument("gate_id")
@waive_option
@output_options
def waive(gate_id: str, waive: tuple[str, ...], **outputs: Any) -> None:
    """Decide a gate again with more waivers. Exits as `gate` does."""
    if not waive:
        raise click.UsageError("Give --waive CONDITION=REASON.")
    request = WaiverRequest(waivers_of(waive))
    with connect() as api:
        decision = api.post(f"/v1/gates/{segment(gate_id)}/waivers", request, GateDecision)
    show_decision(decision, **outputs)
    raise click.exceptions.Exit(decision.exit_code)


def _answer(detail: ItemDetail) -> str:
    return clip(detail.item.answer, 400) if detail.item else "(erased)"
