"""Samples for people to label: their progress, sheets, disputes and corrected scores."""

from collections.abc import Sequence

from groundscore_cli.output import counted, interval, percent, print_table, say, warn
from groundscore_cli.views.gold import ANNOTATORS_DISAGREED
from groundscore_cli.views.meta_evaluation import with_interval
from groundscore_core.display import clip, in_context
from groundscore_schemas.common import Metric, Page
from groundscore_schemas.samples import (
    Advice,
    Corrected,
    Dispute,
    Effort,
    Needed,
    NextStep,
    Progress,
    Sample,
    SheetReport,
)

_FLAGGED = f"{ANNOTATORS_DISAGREED}. Improve the guideline, and label a new sample."
_TASKS_LISTED = 20
_NEXT_STEPS: dict[NextStep, str] = {
    "reopen": "It was closed unfinished. To go on, reopen it with `samples change --reopen`.",
    "transfer": "A revoked key has unfinished labels. Give them to its owner's new key with `samples transfer`.",
    "label": "Have each annotator label the tasks and hand them in: in the console, "
    "or in a spreadsheet with `samples sheet` and then `samples label`.",
    "settle": "Have a reviewer or an admin settle the tasks on which the annotators disagree: in the console, "
    "or with `samples disputes` and then `samples settle`.",
    "follow_extension": "Go on with {advice.latest_sample_id}, which extends it.",
    "improve_guideline": "The annotators disagreed too often. Improve the guideline, and draw a new sample.",
    "freeze": "Save the labels as a gold set with `samples freeze`, so that they can measure the judge.",
    "measure": "Measure the run's judge with `meta-eval --gold {advice.gold_version_id}`.",
    "label_more": "The labels cannot yet validate the judge. Add answers with `samples draw --extends`.",
    "ask_people": "A model gave these labels. Draw a sample for people to label.",
    "change_judge": "The judge disagrees with people too often. Score with another, or fit one with `judges fit`.",
    "done": "Nothing is left to do. The judge is validated.",
}


def print_effort(effort: Effort) -> None:
    hours, minutes = divmod(effort.minutes, 60)
    time = f"{hours} h {minutes} min" if hours else f"{minutes} min"
    say(
        f"{effort.answers:,} answers make about {effort.pairs:,} pairs of a statement and its sources to label, "
        f"and {effort.words:,} words to read: some {time} for each annotator. "
        "A sheet may have more rows, which its `skip if` column lets them skip."
    )


def print_samples(page: Page[Sample]) -> None:
    rows = ((each.id, each.name, each.run_id, _status(each), each.random_items, each.tasks) for each in page.data)
    headings = ("Sample", "Name", "Run", "Status", "Random answers", "Tasks")
    print_table(None, headings, rows, if_empty="No samples yet. Start with `groundscore samples draw RUN`.")


def print_sample(sample: Sample) -> None:
    title = f"{sample.id} ({sample.name})" if sample.name else sample.id
    say(f"{title}: {_status(sample)}", style="bold")
    hard = f", and {counted(sample.hard_items, 'hard case')}" if sample.hard_items else ""
    say(f"It has {counted(sample.random_items, 'answer')} drawn at random (seed {sample.seed}){hard}.")
    say(
        f"They make {counted(sample.tasks, 'task')}, each asking whether some source text supports one statement. "
        f"Each needs a label from {counted(sample.labels_per_task, 'annotator')}."
    )
    say(f"Tasks with all their labels handed in: {sample.tasks - sample.tasks_short_of_labels} of {sample.tasks}.")
    say()
    names = {each.id: each.name or each.key_name or each.actor for each in sample.annotators}
    rows = ((names[each.id], each.labelled, each.left, _handed_in(each)) for each in sample.annotators)
    print_table(None, ("Annotator", "Labelled", "Still to label", "Handed in"), rows)
    if agreement := sample.agreement:
        between = (
            (
                f"{names[pair.first]}, {names[pair.second]}",
                pair.tasks,
                with_interval(pair.kappa),
                with_interval(pair.binary_kappa),
            )
            for pair in agreement.between
        )
        headings = ("Annotators", "Tasks", "Kappa on three labels", "Kappa on SUPPORTED or not")
        print_table("Agreement, with 95% intervals: 0 is chance, and 1 is perfect", headings, between)
        if agreement.alpha is not None:
            say(f"Agreement of all annotators (Krippendorff's alpha): {agreement.alpha:.2f}.")
        say(f"Disagreements still to settle: {sample.open_disputes}.")
        if agreement.flagged:
            warn(_FLAGGED)


def print_advice(advice: Advice) -> None:
    """Print the next step, and which of the run's scores can be quoted."""
    say(f"Next: {_NEXT_STEPS[advice.next_step].format(advice=advice)}")
    if score := advice.faithfulness:
        whose = "the corrected" if advice.quote == "corrected" else "the validated judge's"
        say(f"Quote {whose} scores: faithfulness {percent(score.value)} ({interval(score)}).")
    else:
        say("Don't quote the run's scores yet: the judge is not validated, and no reliable labels correct them.")


def print_sheet_report(report: SheetReport) -> None:
    """Print what a returned spreadsheet changed, and what it still lacks."""
    state = "Handed in." if report.final else "They count once handed in: finish the sheet, or use --final."
    say(f"{report.labelled} of {report.tasks} tasks are labelled. {state}")
    for name, tasks in {"New labels": report.added, "Changed": report.changed, "Missing": report.missing}.items():
        if tasks:
            say(f"{name}: {_listed(tasks)}")
    if report.kept:
        warn(f"Labels newer than the sheet were kept: {_listed(report.kept)}. To replace them, use --overwrite.")
    if report.late:
        warn("Every task already had its labels, so these are kept but not counted.")


def print_disputes(page: Page[Dispute]) -> None:
    rows = (
        (
            each.id,
            each.task.claim and in_context(each.task.context, each.task.claim),
            clip(" | ".join(source.text or "" for source in each.task.sources), 600),
            ", ".join(f"{vote.name or vote.key_name or vote.actor}: {vote.label}" for vote in each.votes),
            _ruling(each),
        )
        for each in page.data
    )
    headings = ("Task", "Statement", "Start of the source", "Labels", "Settled")
    print_table(None, headings, rows, if_empty="No disputes.")


def print_correction(corrected: Corrected) -> None:
    metrics: dict[str, Metric] = {name: getattr(corrected, name) for name in corrected.needed}
    rows = (
        (name, percent(metric.value), interval(metric), _labels_needed(metric, corrected.needed[name]))
        for name, metric in metrics.items()
    )
    title = f"Scores corrected by people's labels on {corrected.labelled_answers} of {corrected.answers} answers"
    goal = f"To narrow the interval to {corrected.width * 100:g} points"
    print_table(title, ("Metric", "Corrected score", "95% interval", goal), rows)
    if corrected.flagged:
        warn(_FLAGGED)


def _status(sample: Sample) -> str:
    return f"{sample.status}, closed" if sample.closed else sample.status


def _handed_in(progress: Progress) -> str:
    if progress.final:
        return "too late to count" if progress.late else "yes"
    return "no, and the key is revoked" if progress.key_revoked else "no"


def _listed(tasks: Sequence[int]) -> str:
    """How many tasks there are, with the numbers of the first few."""
    numbers = ", ".join(map(str, tasks[:_TASKS_LISTED]))
    more = ", ..." if len(tasks) > _TASKS_LISTED else ""
    return f"{len(tasks)} (task {numbers}{more})"


def _labels_needed(metric: Metric, needed: Needed | None) -> str:
    if metric.value is None:
        return "nothing to measure"
    if needed is None:
        return "not possible: the run has too few answers"
    if not needed.answers:
        return "it is that narrow already"
    return f"label {needed.answers} more answers (about {needed.labels} labels for each annotator)"


def _ruling(dispute: Dispute) -> str | None:
    if dispute.implied_by:
        return f"SUPPORTED, as follows from task {dispute.implied_by}"
    ruling = dispute.settlement
    return f"{ruling.label} by {ruling.name or ruling.actor}" if ruling else None
