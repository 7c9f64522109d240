"""A pairwise run's report in the terminal."""

from msgspec import structs

from groundscore_cli.client import Api
from groundscore_cli.exits import INCOMPLETE, Failure
from groundscore_cli.output import interval, out, percent, print_json, print_table, printable, warn, why_incomplete
from groundscore_schemas.common import Metric
from groundscore_schemas.pairwise_runs import Contest, JudgedPair, PairwiseResult
from groundscore_schemas.spend import cost_in_words

_WIN_RATE = ("A's win rate", "95% interval", "Better")
_CONTEST = ("A wins", "B wins", "Ties", *_WIN_RATE, "Position bias")


def finish_pairwise(api: Api, run_id: str, as_json: bool) -> None:
    """Print the report, and exit with 3 if it is incomplete. As JSON, it comes with every pair and its reasons."""
    result = api.get(f"/v1/pairwise/{run_id}", PairwiseResult)
    if as_json:
        print_json(structs.asdict(result) | {"pairs": list(api.each(f"/v1/pairwise/{run_id}/pairs", JudgedPair))})
    else:
        _print_report(result)
    for warning in result.run.warnings:
        warn(warning)
    if not result.report.complete:
        raise Failure(printable(why_incomplete(result.run)), INCOMPLETE)


def _print_report(result: PairwiseResult) -> None:
    report, cost = result.report, result.cost
    out.print(f"\nPairwise run {result.id}, {result.run.status}, judged by {printable(result.run.judge)}", style="bold")
    if result.run_a:
        out.print(f"A is {result.run_a}, and B is {result.run_b}.")
    out.print(f"{report.judged:,} of {report.pairs:,} pairs judged, in {cost.calls:,} calls: {cost_in_words(cost)}.")
    print_table(None, ("Criterion", *_CONTEST), ((name, *_cells(each)) for name, each in report.criteria.items()))

    shares = {
        "The longer answer wins": report.longer_wins,
        "A passes safety": report.safety_pass_a,
        "B passes safety": report.safety_pass_b,
    }
    if people := report.people:
        shares |= {
            "Agrees with people": people.accuracy,
            "Agrees where people chose a side": people.accuracy_where_people_chose,
            "People prefer the longer answer": people.people_prefer_longer,
        }
    print_table(None, ("", "Share", "95% interval", "Pairs"), (_share(*each) for each in shares.items()))
    if people and people.kappa.value is not None:
        out.print(f"Cohen's kappa with people: {people.kappa.value:.2f}\n")
    slices = (
        (f"{tag}={value}", *_win_rate(part.overall), *([percent(part.agreement.value)] if people else []))
        for tag, parts in report.slices.items()
        for value, part in parts.items()
        if len(parts) > 1
    )
    print_table("Overall, by slice", ("Slice", *_WIN_RATE, *(["Agrees with people"] if people else [])), slices)


def _cells(contest: Contest) -> tuple[object, ...]:
    return contest.a_wins, contest.b_wins, contest.ties, *_win_rate(contest), percent(contest.position_bias.value)


def _win_rate(contest: Contest) -> tuple[str, str, str]:
    return percent(contest.win_rate.value), interval(contest.win_rate), contest.better


def _share(name: str, metric: Metric) -> tuple[object, ...]:
    return name, percent(metric.value), interval(metric), f"{metric.numerator} of {metric.denominator}"
