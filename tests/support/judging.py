"""Chosen verdicts in place of the `rule` judge's, for tests of what is done with a verdict."""

import contextlib
from unittest.mock import patch


@contextlib.contextmanager
def judging_as(verdict):
    """Takes a Verdict, or a function from a Claim to one. Gives the list of the claims that the judge is shown."""
    shown = []

    def judge(case):
        shown.extend(case.claims)
        return [verdict(case.claims[check.claim]) if callable(verdict) else verdict for check in case.checks]

    with patch("groundscore_workers.judges.rule.judge_by_overlap", judge):
        yield shown
