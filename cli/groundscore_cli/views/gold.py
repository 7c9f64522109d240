"""Gold sets: their versions, and what changed between two."""

from collections.abc import Iterable, Mapping
from textwrap import shorten

import msgspec

from groundscore_cli.output import counted, percent, print_table, say, warn
from groundscore_schemas.common import Page
from groundscore_schemas.gold import GoldDiff, GoldSet, GoldVersion

ANNOTATORS_DISAGREED = "The annotators disagreed too often (their kappa is under 0.6)"


def print_gold_sets(page: Page[GoldSet]) -> None:
    _print_versions(version for gold_set in page.data for version in gold_set.versions)


def print_version(version: GoldVersion) -> None:
    _print_versions([version])
    contents = version.contents
    breakdowns: list[tuple[str, Mapping[str, int]]] = [
        ("label", {label.value: pairs for label, pairs in contents.labels.items()}),
        ("language", contents.languages),
        *contents.strata.items(),
    ]
    rows = (
        (name, shorten(", ".join(f"{value}: {pairs}" for value, pairs in counts.items()), 400))
        for name, counts in breakdowns
    )
    print_table(None, ("By", "Pairs"), rows)
    if version.flagged:
        warn(f"{ANNOTATORS_DISAGREED}, so this version can validate no judge. Improve the guideline first.")


def print_diff(diff: GoldDiff) -> None:
    say(
        f"Pairs: {len(diff.added)} added, {len(diff.removed)} removed, {len(diff.changed_labels)} relabelled, "
        f"{diff.unchanged} unchanged."
    )
    if diff.guideline_changed:
        say("The guideline changed.")
    print_table(None, ("Hard case removed, or no longer marked hard",), ([pair_id] for pair_id in diff.removed_hard))
    print_table(None, ("Label changed", "From", "To"), map(msgspec.structs.astuple, diff.changed_labels))


def _print_versions(versions: Iterable[GoldVersion]) -> None:
    rows = (
        (
            f"{version.gold_set}@{version.number}",
            version.contents.pairs,
            percent(version.contents.hard_share),
            version.labelled_by,
            counted(version.age_days, "day"),
            version.uses,
            version.content_hash[:12],
            _status(version),
        )
        for version in versions
    )
    headings = ("Gold set", "Pairs", "Hard cases", "Labelled by", "Age", "Times used", "Content hash", "")
    print_table(None, headings, rows, if_empty="No gold sets yet. Start with `groundscore meta-eval FILE`.")


def _status(version: GoldVersion) -> str | None:
    if version.retired:
        return "retired"
    return "flagged: annotators disagreed" if version.flagged else None
