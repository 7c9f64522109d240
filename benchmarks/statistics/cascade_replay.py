"""Many runs of a cascade, drawn from answers on which both of its judges have given their verdicts."""

import numpy as np

from groundscore_core.llm.voting import escalation_chance
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Judgement
from groundscore_core.scoring.tally import tally
from groundscore_core.stats.intervals import pooled_ratio, unseen_variance


def outcomes(plan, screen, expert, share, escalate):
    """By the product's own code: the answer's chance of escalation, its statements, and how many of them count as
    faithful if it stays, if it goes, and for the expert alone."""
    chance = escalation_chance(plan.case, screen, share, escalate)
    judgements = Judgement(screen, [], chance), Judgement(expert, [], chance, screen), Judgement(expert)
    stays, goes, alone = (tally(assemble(plan, 0, judgement)) for judgement in judgements)
    return chance, alone.faithfulness_checked, stays.faithful, goes.faithful, alone.faithful


def replay(pool, tokens, answers, repetitions, seed=0):
    """A scorecard's interval is for the system and not for one batch, so each run draws its answers afresh too."""
    random = np.random.default_rng(seed)
    chances, statements, stays, goes, alone = np.array(pool).T
    rate, tokens, rows = alone.sum() / statements.sum(), np.asarray(tokens), []
    for _ in range(repetitions):
        run = random.integers(len(chances), size=answers)
        escalated = random.random(answers) < chances[run]
        unseen = unseen_variance((1 / chances[run] - 1).sum(), escalated[chances[run] < 1].sum())
        metric = pooled_ratio(np.where(escalated, goes[run], stays[run]), statements[run], added_variance=unseen)
        expert = pooled_ratio(alone[run], statements[run])
        sample = pooled_ratio(*(each[run[: round(answers * chances.mean())]] for each in (alone, statements)))
        widths = [each.high - each.low for each in (metric, expert, sample)]
        sent = tokens[run][escalated].sum() / tokens[run].sum()
        rows.append((sent, metric.low <= rate <= metric.high, metric.value, rate, *widths))
    names = "tokens", "coverage", "estimate", "rate", "width", "width_of_expert", "width_of_sample"
    return dict(zip(names, np.mean(rows, axis=0), strict=True))
