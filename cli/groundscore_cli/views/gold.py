"""Gold versions and meta-evaluations, for the terminal."""

from collections.abc import Mapping, Sequence
from textwrap import shorten

from groundscore_cli.output import out, percent, print_table, printable, warn
from groundscore_core.display import in_context
from groundscore_schemas.common import Label, Metric
from groundscore_schemas.fits import JudgeFit
from groundscore_schemas.gold import GoldVersion
from groundscore_schemas.meta import Difference, JudgeScores, MetaCost, MetaEvaluation, MetaReport
from groundscore_schemas.trust import Trust

_MISSES_SHOWN = 5
_STYLES = {"validated": "bold green", "failed": "bold red", "unvalidated": "bold yellow"}


def figure(estimate: Metric | Difference | None) -> str:
    if estimate is None or estimate.value is None:
        return "-"
    ends = "" if estimate.low is None else f" ({estimate.low:.2f} to {estimate.high:.2f})"
    return f"{estimate.value:.3f}{ends}"


def judge_of(evaluation: MetaEvaluation) -> str:
    return f"{evaluation.judge} v{evaluation.judge_version}"


def price(cost: MetaCost | None) -> str:
    return "unknown" if cost is None or cost.usd_per_1000_pairs is None else f"${cost.usd_per_1000_pairs}"


def print_versions(versions: Sequence[GoldVersion]) -> None:
    rows = (
        (
            f"{version.gold_set}@{version.number}",
            version.contents.pairs,
            percent(version.contents.hard_share),
            version.labelled_by,
            f"{version.age_days} days",
            version.uses,
            version.content_hash[:12],
            "retired" if version.retired else "flagged" if version.flagged else None,
        )
        for version in versions
    )
    print_table(None, ("Gold", "Pairs", "Hard", "Labelled by", "Age", "Uses", "Content hash", ""), rows)


def print_version(version: GoldVersion) -> None:
    print_versions([version])
    contents = version.contents
    kinds: list[tuple[str, Mapping[str, int]]] = [
        ("label", {label.value: pairs for label, pairs in contents.labels.items()}),
        ("language", contents.languages),
        *contents.strata.items(),
    ]
    rows = ((kind, shorten(", ".join(f"{value}: {n}" for value, n in counts.items()), 400)) for kind, counts in kinds)
    print_table(None, ("By", "Pairs"), rows)
    if version.flagged:
        warn("Its annotators' kappa was under 0.6, so it can validate no judge. Improve the guideline first.")


def print_report(report: MetaReport) -> None:
    evaluation = report.evaluation
    title = f"{judge_of(evaluation)} on {evaluation.gold_set}@{evaluation.gold_version} ({report.id})"
    names = ("f1", "kappa", "balanced_accuracy", "precision", "recall")
    rows = [(name.replace("_", " "), figure(getattr(report, name))) for name in names]
    rows += [("kappa on three labels", figure(report.three_label_kappa)), ("cost of 1,000 pairs", price(report.cost))]
    print_table(title, (f"SUPPORTED against the rest, {report.judged} pairs", "Value (95% interval)"), rows)
    confusion = ((label, *predicted.values()) for label, predicted in report.confusion.items())
    print_table(None, ("Gold \\ judge", *Label), confusion)

    groups: dict[str, dict[str, JudgeScores]] = {"language": report.by_language, "difficulty": report.by_difficulty}
    slices = (
        (f"{tag}={value}", scores.judged, figure(scores.f1), figure(scores.kappa))
        for tag, values in [*groups.items(), *report.by_stratum.items()]
        if len(values) > 1
        for value, scores in values.items()
    )
    print_table(None, ("Slice", "Pairs", "F1", "Kappa"), slices)
    tested = [probe for probe in report.probes if evaluation.probe_run_id or probe.outcome != "not_tested"]
    print_table(None, ("Bias probe", "Outcome", ""), ((probe.kind, probe.outcome, probe.detail) for probe in tested))
    misses = (
        (
            miss.id,
            miss.label,
            miss.predicted,
            in_context(miss.text.context, miss.text.claim[:200]) if miss.text else "(erased)",
        )
        for miss in report.worst_misses[:_MISSES_SHOWN]
    )
    print_table("Worst misses", ("Pair", "Gold", "Judge", "Claim"), misses)
    if evaluation.left_out:
        out.print(f"{evaluation.left_out} pairs were left out: the judge was fitted on them, or on their groups.")
    if report.unjudged:
        warn(f"{report.unjudged} pairs went unjudged. {evaluation.status_reason or ''}")
    if evaluation.verdict and evaluation.verdict.status != report.trust.status:
        _print_trust("This measurement alone", evaluation.verdict)
    _print_trust("The judge", report.trust)


def print_fit(fit: JudgeFit) -> None:
    if not (fit.comparison and fit.evaluation and fit.trust):
        return
    found = fit.comparison
    rows = (
        (judge_of(evaluation), figure(scores.kappa), figure(scores.f1), figure(scores.balanced_accuracy))
        for evaluation, scores in ((fit.local_evaluation, found.before), (fit.evaluation, found.after))
    )
    title = f"Fitted on {fit.fitted_pairs} pairs, and measured on the other {fit.held_out_pairs}"
    print_table(title, ("Judge", "Kappa", "F1", "Balanced accuracy"), rows)
    out.print(f"Gain in kappa: {figure(found.gain)}")
    out.print(found.summary, style="bold green" if found.outcome == "helped" else "bold yellow")
    _print_trust("The judge", fit.trust)


def _print_trust(subject: str, trust: Trust) -> None:
    out.print(f"{subject}: {trust.status}", style=_STYLES[trust.status])
    out.print(printable(f"{trust.reason} {trust.next_step or ''}".rstrip()))
