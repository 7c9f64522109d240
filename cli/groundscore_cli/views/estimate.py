"""What `score --dry-run` prints."""

from decimal import Decimal

from groundscore_cli.client import Api
from groundscore_cli.output import out, print_json, printable
from groundscore_cli.scoring import PreparedFile
from groundscore_schemas.spend import Estimate, dollars


def print_estimate(api: Api, prepared: PreparedFile, as_json: bool) -> None:
    parts = [api.post("/v1/estimates", body, Estimate) for body in prepared.bodies()]
    total = Estimate(
        judge=parts[0].judge,
        items=sum(part.items for part in parts),
        calls=sum(part.calls for part in parts),
        cache_hits=sum(part.cache_hits for part in parts),
        input_tokens=sum(part.input_tokens for part in parts),
        output_tokens=sum(part.output_tokens for part in parts),
        usd=_sum([part.usd for part in parts]),
        least_usd=_sum([part.least_usd for part in parts]),
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
        coded_notes=list(dict.fromkeys(note for part in parts for note in part.coded_notes)),
    )
    if as_json:
        print_json(total)
        return
    cost = dollars(total.usd) if total.least_usd is None else f"{dollars(total.least_usd)} to {dollars(total.usd)}"
    lines = [
        f"Estimated cost: {cost}, for {total.items:,} items with {total.judge}. Nothing was judged.",
        f"{total.calls:,} calls ({total.cache_hits:,} more are cached), "
        f"about {total.input_tokens:,} input and {total.output_tokens:,} output tokens.",
    ]
    for line in (*lines, *total.notes):
        out.print(printable(line))


def _sum(amounts: list[Decimal | None]) -> Decimal | None:
    return None if None in amounts else sum(filter(None, amounts), Decimal(0))
