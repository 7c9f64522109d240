"""Finds the obstacles: conditions that keep a gate from passing, whatever the scores."""

from collections.abc import Collection, Iterator, Sequence

from groundscore_core.decisions.answers import size_of
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.sides import ComparedTallies
from groundscore_core.decisions.wording import cause_in_words
from groundscore_core.scoring.metric_table import METRICS
from groundscore_schemas.gates import Cause, Condition, Obstacle, Policy


def find_obstacles(matching: Matching, policy: Policy, waived: Collection[Condition]) -> list[Obstacle]:
    """Find the obstacles in a matching of the baseline and then the run."""
    baseline, run = matching.sides
    found = {
        Condition.INCOMPLETE_RUN: list(_incomplete(baseline, run)),
        Condition.DIFFERENT_JUDGES: [*unlike_scoring(matching.sides), *_command_to_align(baseline, run)],
        Condition.DROPPED_QUESTIONS: list(_dropped(matching, policy)),
        Condition.UNVALIDATED_JUDGE: _doubted(run) or _doubted(baseline),
    }
    return [
        Obstacle(condition, " ".join(map(cause_in_words, causes)), condition in waived, causes=causes)
        for condition, causes in found.items()
        if causes
    ]


def unlike_scoring(sides: Sequence[ComparedTallies]) -> Iterator[Cause]:
    """Each way in which the runs were scored differently. A gap between them may then be the scoring's doing."""
    runs = [side.run for side in sides]
    if len({run.judge_version_id for run in runs}) > 1:
        judges = dict.fromkeys(f"{run.judge} ({run.judge_version_id})" for run in runs)
        yield Cause("judge_versions", {"judges": ", ".join(judges)})
    if len(readers := sorted({run.reader_version for run in runs})) > 1:
        yield Cause("reader_versions", {"versions": ", ".join(map(str, readers))})
    if len({run.links_checked for run in runs}) > 1:
        yield Cause("link_checks")
    if len({run.marker_scope for run in runs}) > 1:
        yield Cause("marker_scopes")
    if len(styles := dict.fromkeys(str(run.markers) for run in runs)) > 1:
        yield Cause("marker_styles", {"styles": ", ".join(styles)})
    if len(bases := dict.fromkeys("unset" if run.index_base is None else str(run.index_base) for run in runs)) > 1:
        yield Cause("index_bases", {"bases": ", ".join(bases)})
    if len({side.run.embedding_model for side in sides if side.tallies.column("relevance_checked").any()}) > 1:
        yield Cause("embedding_models")


def _command_to_align(baseline: ComparedTallies, run: ComparedTallies) -> Iterator[Cause]:
    """The command that would give both runs the same judge and reader, if they differ.

    It judges the older run again, since an upgrade may have replaced that run's judge. Ids sort by age.
    """
    older, newer = sorted((baseline.run, run.run), key=lambda each: each.id)
    if (older.judge_version_id, older.reader_version) != (newer.judge_version_id, newer.reader_version):
        values: dict[str, str | int] = {"run": older.id, "judge": newer.judge_version_id}
        yield Cause("rejudge_run" if older is run.run else "rejudge_baseline", values)


def _incomplete(baseline: ComparedTallies, run: ComparedTallies) -> Iterator[Cause]:
    if not run.run.complete:
        yield Cause("run_incomplete", {"scored": len(run.scored), "n": run.run.items})
    if not baseline.run.complete:
        yield Cause("baseline_incomplete", {"scored": len(baseline.scored), "n": baseline.run.items})


def _dropped(matching: Matching, policy: Policy) -> Iterator[Cause]:
    """The ways in which the run dropped questions. One that lost what a rule needs, such as its reference, counts."""
    if dropped := matching.dropped():
        yield Cause("set_questions_dropped" if matching.within else "baseline_questions_dropped", {"n": dropped})
    if thinned := matching.thinned():
        yield Cause("fewer_answers", {"n": thinned})
    if not matching.paired:
        return
    for required in dict.fromkeys(filter(None, (METRICS[rule.metric].requires for rule in policy.rules))):
        before, after = (answers.having(required.shown_by) for answers in matching.whole)
        # Where it is gone from every question, the rule itself says so.
        if after.any() and (lost := size_of(before & ~after)):
            yield Cause("field_dropped", {"field": required.field, "n": lost})


def _doubted(side: ComparedTallies) -> list[Cause]:
    trust = side.run.trust
    if trust.status == "validated":
        return []
    values: dict[str, str | int] = {"judge": side.run.judge, "trust_code": trust.code, "trust_reason": trust.reason}
    return [Cause("judge_failed" if trust.status == "failed" else "judge_unvalidated", values)]
