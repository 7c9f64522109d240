"""A pairwise run's report."""

from msgspec import structs

from groundscore_cli.client import Api
from groundscore_cli.output import interval, percent, print_json, print_table, say
from groundscore_cli.views.runs import warn_and_require_complete
from groundscore_schemas.common import Metric
from groundscore_schemas.pairwise_runs import Contest, JudgedPair, PairwiseResult
from groundscore_schemas.spend import cost_in_words

_WIN_RATE_HEADINGS = ("A's win rate", "95% interval", "Better")
_CONTEST_HEADINGS = ("A wins", "B wins", "Ties", *_WIN_RATE_HEADINGS, "Position bias")


def report_pairwise(api: Api, run_id: str, as_json: bool) -> None:
    """Print the report, and exit with 3 if it is incomplete. As JSON, it comes with every pair and its reasons."""
    result = api.get(f"/v1/pairwise/{run_id}", PairwiseResult)
    if as_json:
        print_json(structs.asdict(result) | {"pairs": list(api.each(f"/v1/pairwise/{run_id}/pairs", JudgedPair))})
    else:
        _print_report(result)
    warn_and_require_complete(result.run, result.report.complete)


def _print_report(result: PairwiseResult) -> None:
    report, cost = result.report, result.cost
    say(f"Pairwise run {result.id}, {result.run.status}, judged by {result.run.judge}", style="bold")
    if result.run_a:
        say(f"A is {result.run_a}, and B is {result.run_b}.")
    say(f"{report.judged:,} of {report.pairs:,} pairs judged, in {cost.calls:,} calls: {cost_in_words(cost)}.")
    say("Each pair is judged in both orders. Position bias is the share where the two disagree, which count as ties.")
    say()
    print_table(
        None,
        ("Criterion", *_CONTEST_HEADINGS),
        ((name, *_contest_cells(each)) for name, each in report.criteria.items()),
    )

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
    print_table(None, ("", "Share", "95% interval", "Pairs"), (_share_cells(*each) for each in shares.items()))
    if people and people.kappa.value is not None:
        say(f"Cohen's kappa with people: {people.kappa.value:.2f} (0 is chance, and 1 is perfect agreement)")
        say()
    slices = (
        (f"{tag}={value}", *_win_rate_cells(part.overall), *([percent(part.agreement.value)] if people else []))
        for tag, parts in report.slices.items()
        for value, part in parts.items()
        if len(parts) > 1
    )
    print_table("Overall, by tag", ("Tag", *_WIN_RATE_HEADINGS, *(["Agrees with people"] if people else [])), slices)


def _contest_cells(contest: Contest) -> tuple[object, ...]:
    return contest.a_wins, contest.b_wins, contest.ties, *_win_rate_cells(contest), percent(contest.position_bias.value)


def _win_rate_cells(contest: Contest) -> tuple[str, str, str]:
    return percent(contest.win_rate.value), interval(contest.win_rate), contest.better


def _share_cells(name: str, metric: Metric) -> tuple[object, ...]:
    return name, percent(metric.value), interval(metric), f"{metric.numerator} of {metric.denominator}"
