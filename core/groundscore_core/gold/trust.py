"""From a judge version's meta-evaluations to the trust shown on a scorecard."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from groundscore_schemas.trust import Bars, Marks, Measurement, Trust

# A stray pair or two says nothing of how a judge does in a language.
LANGUAGE_PAIRS = 10
_LANGUAGE_NAMES = {"en": "English", "zh": "Chinese", "other": "a language other than English and Chinese"}

NEVER_MEASURED = Trust(
    "unvalidated",
    "never_measured",
    "This judge version has not been measured against people's labels.",
    "Label 50 or more pairs, and run `groundscore meta-eval FILE` with this judge.",
)


def decide_trust(
    history: Sequence[Measurement], bars: Bars, languages: Mapping[str, int], strata: Mapping[str, Sequence[str]]
) -> Trust:
    """How far a judge version can be trusted on one run.

    `history` is oldest first, without retired sets. `languages` and `strata` describe the run.
    """
    if not history:
        return NEVER_MEASURED
    failures, passes = _open_failures_and_passes(history, bars)
    if failures:
        chosen = failures[-1]
    elif passes:
        chosen = min(reversed(passes), key=lambda each: _distance(each, languages, strata))
    else:
        chosen = history[-1]
    missing = _missing_languages([*passes, chosen], languages)
    trust = replace(verdict_of(chosen, bars), missing_strata=_missing_strata(chosen, strata), missing_languages=missing)
    if trust.status != "validated":
        return trust
    if _largely_in(missing, languages):
        return replace(
            trust,
            status="unvalidated",
            code="language_missing",
            reason=f"The judge passed on {_title(chosen)}, but this run is largely in {_names(missing)}, which that "
            "set lacks.",
            next_step=f"Label a sample of this run, or pairs in {_names(missing)}, and measure the judge on those.",
        )
    for measured in {each.gold_set: each for each in passes}.values():
        if _largely_in(weak := _weak_languages(measured, bars, languages), languages):
            return replace(
                verdict_of(measured, bars),
                status="unvalidated",
                code="weak_in_language",
                reason=f"The judge passed on {_title(measured)} as a whole, but clearly missed the bars on its pairs "
                f"in {_names(weak)}, which this run is largely in.",
                next_step=f"Use a judge that does better in {_names(weak)}.",
                missing_strata=_missing_strata(measured, strata),
            )
    return trust


def verdict_of(measured: Measurement, bars: Bars) -> Trust:
    """What one meta-evaluation shows, taken alone."""
    return replace(
        _inconclusive(measured, bars) or _against_bars(measured, bars),
        gold_set=measured.gold_set,
        gold_version=measured.gold_version,
        gold_version_id=measured.gold_version_id,
        meta_evaluation_id=measured.meta_evaluation_id,
        pairs=measured.pairs,
        f1=measured.f1,
        kappa=measured.kappa,
        bars=bars,
    )


def _open_failures_and_passes(
    history: Sequence[Measurement], bars: Bars
) -> tuple[list[Measurement], list[Measurement]]:
    """The failures that no later pass has ended, and the passes: the last of each on a gold version."""
    failures: dict[str, Measurement] = {}
    passes: dict[str, Measurement] = {}
    for measured in history:
        status = verdict_of(measured, bars).status
        if status == "failed":
            failures[measured.gold_version_id] = measured
        elif status == "validated":
            passes[measured.gold_version_id] = measured
            for version_id, marks in measured.marks.items():
                if _clears(marks, bars):
                    failures.pop(version_id, None)
    return list(failures.values()), list(passes.values())


def _inconclusive(measured: Measurement, bars: Bars) -> Trust | None:
    """Why this meta-evaluation can neither pass nor fail a judge."""
    title = _title(measured)
    if measured.labelled_by != "people":
        reason = f"The judge was measured on {title}, which a model labelled."
        step = (
            "Measure it on pairs labelled by people. If people did give these labels, have an admin retire the set "
            "and then import them again as people's. Importing them again without that does not count."
        )
        return Trust("unvalidated", "model_labelled", reason, step)
    if measured.flagged:
        reason = f"The annotators of {title} agreed too little with each other (kappa under 0.6)."
        return Trust(
            "unvalidated", "flagged_set", reason, "Improve the guideline, label again, and measure the judge anew."
        )
    failure_stands = measured.pairs >= _pairs_to_fail(bars) and _against_bars(measured, bars).status == "failed"
    if measured.pairs < bars.pairs and not failure_stands:
        reason = f"The judge was measured on {measured.pairs} distinct pairs of {title}; {bars.pairs} are needed."
        step = f"Measure it on at least {bars.pairs - measured.pairs} more labelled pairs."
        return Trust("unvalidated", "too_few_pairs", reason, step)
    if measured.one_sided:
        reason = (
            f"The pairs of {title} are all SUPPORTED, or none is, so they cannot show that a judge tells them apart."
        )
        return Trust(
            "unvalidated", "one_sided_set", reason, "Add pairs of the missing kind, and measure the judge again."
        )
    return None


def _against_bars(measured: Measurement, bars: Bars) -> Trust:
    judged = Marks(measured.f1.value or 0, measured.kappa.value or 0)
    figures = f"F1 {judged.f1:.3f} and kappa {judged.kappa:.3f} on {measured.pairs} pairs of {_title(measured)}"
    if _clears(measured.marks[measured.gold_version_id], bars):
        return Trust("validated", "passed", f"The judge reached {figures}, labelled by people.")
    if _clears(judged, bars) or (measured.unjudged and measured.pairs - measured.unjudged < _pairs_to_fail(bars)):
        reason = f"{measured.unjudged} pairs of {_title(measured)} went unjudged, enough to change the outcome."
        return Trust("unvalidated", "incomplete", reason, "Mend what kept them from being judged, and measure again.")
    reason = f"The judge reached {figures}; it needs F1 {bars.f1:g} and kappa {bars.kappa:g}."
    step = "Use a better judge. The failure stands until this one passes on those pairs, or an admin retires the set."
    return Trust("failed", "below_bars", reason, step)


def _pairs_to_fail(bars: Bars) -> int:
    """How many pairs it takes to fail a judge. Asking for more pairs than usual must not end a failure."""
    return min(bars.pairs, Bars().pairs)


def _clears(marks: Marks, bars: Bars) -> bool:
    return marks.f1 >= bars.f1 and marks.kappa >= bars.kappa


def _title(measured: Measurement) -> str:
    return f'gold set "{measured.gold_set}" v{measured.gold_version}'


def _distance(
    measured: Measurement, languages: Mapping[str, int], strata: Mapping[str, Sequence[str]]
) -> tuple[int, int]:
    """How unlike the run a gold set is: by the items in languages that it lacks, and then by missing strata."""
    uncovered = sum(languages[each] for each in _missing_languages([measured], languages))
    return uncovered, sum(map(len, _missing_strata(measured, strata).values()))


def _missing_languages(sets: Sequence[Measurement], languages: Mapping[str, int]) -> list[str]:
    covered = {language for each in sets for language, pairs in each.languages.items() if pairs >= LANGUAGE_PAIRS}
    return sorted(language for language, items in languages.items() if items and language not in covered)


def _weak_languages(measured: Measurement, bars: Bars, languages: Mapping[str, int]) -> list[str]:
    """The run's languages in which even the top of an interval is under its bar."""
    tested = (each for each, pairs in measured.languages.items() if pairs >= LANGUAGE_PAIRS and languages.get(each))
    return [language for language in tested if not _clears(measured.ceilings[language], bars)]


def _largely_in(some: Sequence[str], languages: Mapping[str, int]) -> bool:
    return bool(some) and 2 * sum(languages[each] for each in some) >= sum(languages.values())


def _names(languages: Sequence[str]) -> str:
    return " and ".join(_LANGUAGE_NAMES[each] for each in languages)


def _missing_strata(measured: Measurement, strata: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    missing = {tag: sorted(set(strata[tag]).difference(measured.strata.get(tag, ()))) for tag in sorted(strata)}
    return {tag: values for tag, values in missing.items() if values}
