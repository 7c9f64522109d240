"""Samples, returned sheets and advice, for the terminal."""

from collections.abc import Sequence

from groundscore_cli.views.gold import figure
from groundscore_cli.output import interval, out, percent, print_table, warn
from groundscore_schemas.samples import Advice, NextStep, Progress, Sample, SheetReport

FLAGGED = "The annotators' kappa is under 0.6. Improve the guideline, and label a new sample."

_TASKS_LISTED = 20
_STEPS: dict[NextStep, str] = {
    "reopen": "It was closed unfinished. To go on, reopen it with `samples change --reopen`.",
    "transfer": "A revoked key has unfinished labels. Give them to its owner's new key with `samples transfer`.",
    "label": "Have the annotators label it and hand in.",
    "settle": "Have a reviewer or an admin settle the disputes.",
    "follow_extension": "Go on with {advice.latest_sample_id}, which extends it.",
    "improve_guideline": "The annotators disagreed too often. Improve the guideline, and draw a new sample.",
    "freeze": "Freeze it as a gold set with `samples freeze`.",
    "measure": "Measure the run's judge with `meta-eval --gold {advice.gold_version_id}`.",
    "label_more": "The labels cannot yet validate the judge. Add answers with `samples draw --extends`.",
    "ask_people": "A model gave these labels. Draw a sample for people to label.",
    "change_judge": "The judge disagrees with people too often. Score with another, or fit one with `judges fit`.",
    "done": "Nothing: the judge is validated.",
}


def print_sample(sample: Sample) -> None:
    title = f"{sample.id} ({sample.name})" if sample.name else sample.id
    out.print(f"{title}: {sample.status}{', closed' * sample.closed}", style="bold")
    out.print(f"{sample.random_items} random answers (seed {sample.seed}) and {sample.hard_items} hard cases.")
    out.print(
        f"{sample.tasks_short_of_labels} of {sample.tasks} tasks lack their {sample.labels_per_task} final labels."
    )
    names = {each.id: each.name or each.actor for each in sample.annotators}
    rows = ((names[each.id], each.labelled, each.left, _handed_in(each)) for each in sample.annotators)
    print_table(None, ("Annotator", "Labels", "Left", "Handed in"), rows)
    if agreement := sample.agreement:
        between = (
            (f"{names[pair.first]}, {names[pair.second]}", pair.tasks, figure(pair.kappa), figure(pair.binary_kappa))
            for pair in agreement.between
        )
        print_table(None, ("Annotators", "Tasks", "Kappa", "Kappa, SUPPORTED or not"), between)
        out.print(f"Krippendorff's alpha: {agreement.alpha}. Open disputes: {sample.open_disputes}.")
        if agreement.flagged:
            warn(FLAGGED)


def print_advice(advice: Advice) -> None:
    out.print(f"Next: {_STEPS[advice.next_step].format(advice=advice)}")
    if score := advice.faithfulness:
        whose = "the corrected" if advice.quote == "corrected" else "the validated judge's"
        out.print(f"Quote {whose} scores: faithfulness {percent(score.value)} ({interval(score)}).")
    else:
        out.print("Quote no score yet: people have neither validated the judge nor soundly corrected its scores.")


def print_sheet_report(report: SheetReport) -> None:
    state = "Handed in." if report.final else "They count once handed in: finish the sheet, or use --final."
    out.print(f"{report.labelled} of {report.tasks} tasks are labelled. {state}")
    for name, tasks in {"New labels": report.added, "Changed": report.changed, "Missing": report.missing}.items():
        if tasks:
            out.print(f"{name}: {_listed(tasks)}")
    if report.kept:
        warn(f"Labels newer than the sheet were kept: {_listed(report.kept)}. To replace them, use --overwrite.")
    if report.late:
        warn("Every task already had its labels, so these are kept but not counted.")


def _handed_in(progress: Progress) -> str:
    if progress.final:
        return "too late to count" if progress.late else "yes"
    return "no, and the key is revoked" if progress.key_revoked else "no"


def _listed(tasks: Sequence[int]) -> str:
    return f"{len(tasks)} (task {', '.join(map(str, tasks[:_TASKS_LISTED]))}{', ...' * (len(tasks) > _TASKS_LISTED)})"
