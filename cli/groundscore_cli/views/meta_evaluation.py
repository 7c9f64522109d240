"""Meta-evaluations: how far judges agree with a gold set's labels."""

from groundscore_cli.output import ERASED, counted, print_table, say, warn
from groundscore_core.display import clip, in_context
from groundscore_schemas.common import Label, Metric, Page
from groundscore_schemas.fits import JudgeFit
from groundscore_schemas.meta import Difference, JudgeScores, MetaCost, MetaEvaluation, MetaReport, Ranking
from groundscore_schemas.trust import Trust

_MISSES_SHOWN = 5
_STYLES = {"validated": "bold green", "failed": "bold red", "unvalidated": "bold yellow"}


def with_interval(estimate: Metric | Difference | None) -> str:
    """A statistic such as kappa, with its 95% interval in brackets."""
    if estimate is None or estimate.value is None:
        return "-"
    ends = "" if estimate.low is None else f" ({estimate.low:.2f} to {estimate.high:.2f})"
    return f"{estimate.value:.3f}{ends}"


def print_report(report: MetaReport) -> None:
    evaluation = report.evaluation
    _print_agreement(report)
    confusion = ((label, *predicted.values()) for label, predicted in report.confusion.items())
    print_table("Pairs, by the gold label (rows) and the judge's (columns)", ("", *Label), confusion)
    _print_slices(report)
    tested = [probe for probe in report.probes if evaluation.probe_run_id or probe.outcome != "not_tested"]
    probes = ((probe.kind, probe.outcome.replace("_", " "), probe.detail) for probe in tested)
    print_table(None, ("Test for bias", "Bias", "Detail"), probes)
    misses = (
        (
            miss.id,
            miss.label,
            miss.predicted,
            in_context(miss.text.context, clip(miss.text.claim, 200)) if miss.text else ERASED,
        )
        for miss in report.worst_misses[:_MISSES_SHOWN]
    )
    print_table("Worst misses", ("Pair", "Gold label", "Judge's label", "Claim"), misses)
    if evaluation.left_out:
        say(f"{evaluation.left_out} pairs were not counted: the judge was fitted on them, or on pairs of their groups.")
    if report.unjudged:
        warn(f"{counted(report.unjudged, 'pair')} could not be judged. {evaluation.status_reason or ''}")
    if evaluation.verdict and evaluation.verdict.status != report.trust.status:
        _print_trust("By this measurement alone", evaluation.verdict)
    _print_trust("The judge", report.trust)


def print_evaluations(page: Page[MetaEvaluation]) -> None:
    rows = (
        (
            each.id,
            _judge(each),
            _gold(each),
            each.verdict.status if each.verdict else each.status,
            with_interval(each.verdict.kappa) if each.verdict else None,
        )
        for each in page.data
    )
    headings = ("Meta-evaluation", "Judge", "Gold set", "Verdict", "Kappa (95% interval)")
    print_table(None, headings, rows, if_empty="No meta-evaluations.")


def print_ranking(ranking: Ranking) -> None:
    rows = (
        (
            _judge(judge.evaluation),
            with_interval(judge.scores.kappa),
            with_interval(judge.behind.get("kappa")),
            with_interval(judge.scores.f1),
            _price(judge.evaluation.cost),
        )
        for judge in ranking.judges
    )
    headings = ("Judge", "Kappa (95% interval)", "Kappa's gap to the best", "F1", "Cost of 1,000 pairs")
    print_table(None, headings, rows, if_empty="No judge has been measured on it. Use `groundscore meta-eval --gold`.")


def print_fit(fit: JudgeFit) -> None:
    """Print the local judge's agreement with the gold set, before fitting and after."""
    if not (fit.comparison and fit.evaluation and fit.trust):
        return
    comparison = fit.comparison
    rows = (
        (_judge(evaluation), *map(with_interval, (scores.kappa, scores.f1, scores.balanced_accuracy)))
        for evaluation, scores in ((fit.local_evaluation, comparison.before), (fit.evaluation, comparison.after))
    )
    title = f"Fitted on {fit.fitted_pairs} pairs, and measured on the other {fit.held_out_pairs}"
    print_table(title, ("Judge", "Kappa", "F1", "Balanced accuracy"), rows)
    say(f"Gain in kappa: {with_interval(comparison.gain)}")
    say(comparison.summary, style="bold green" if comparison.outcome == "helped" else "bold yellow")
    _print_trust("The judge", fit.trust)


def _print_agreement(report: MetaReport) -> None:
    evaluation = report.evaluation
    statistics = (
        ("F1", report.f1, "precision and recall in one figure"),
        ("Kappa", report.kappa, "agreement on SUPPORTED or not: 0 is chance, and 1 is perfect"),
        ("Balanced accuracy", report.balanced_accuracy, "accuracy, with SUPPORTED and other pairs weighted equally"),
        ("Precision", report.precision, "of the pairs that the judge calls SUPPORTED, the share that are"),
        ("Recall", report.recall, "of the SUPPORTED pairs, the share that the judge finds"),
        ("Kappa on three labels", report.three_label_kappa, "kappa, with PARTIAL told apart from NOT_SUPPORTED"),
    )
    rows = [(name, with_interval(value), meaning) for name, value, meaning in statistics]
    rows.append(("Cost of 1,000 pairs", _price(report.cost), ""))
    pairs = counted(report.judged, "pair")
    title = f"The judge {_judge(evaluation)}, measured on {pairs} of the gold set {_gold(evaluation)} ({report.id})"
    print_table(title, ("Measure", "Value (95% interval)", "What it means"), rows)


def _print_slices(report: MetaReport) -> None:
    built_in: dict[str, dict[str, JudgeScores]] = {"language": report.by_language, "difficulty": report.by_difficulty}
    rows = (
        (f"{tag}={value}", scores.judged, with_interval(scores.f1), with_interval(scores.kappa))
        for tag, values in [*built_in.items(), *report.by_stratum.items()]
        if len(values) > 1
        for value, scores in values.items()
    )
    print_table("By kind of pair", ("Kind", "Pairs", "F1", "Kappa"), rows)


def _print_trust(subject: str, trust: Trust) -> None:
    say(f"{subject}: {trust.status}", style=_STYLES[trust.status])
    say(trust.reason)
    if trust.next_step:
        say(f"Next: {trust.next_step}")


def _judge(evaluation: MetaEvaluation) -> str:
    return f"{evaluation.judge} v{evaluation.judge_version}"


def _gold(evaluation: MetaEvaluation) -> str:
    return f"{evaluation.gold_set}@{evaluation.gold_version}"


def _price(cost: MetaCost | None) -> str:
    return "unknown" if cost is None or cost.usd_per_1000_pairs is None else f"${cost.usd_per_1000_pairs}"
