"""The kinds of work that share the one queue, and how they differ.

Each is stored as a run, whose `purpose` names its kind. Other modules ask this table, and never test the name.
"""

from dataclasses import dataclass
from typing import Literal

from groundscore_schemas.runs import Purpose


@dataclass(frozen=True, kw_only=True)
class RunKind:
    # Answers are read for statements and markers, so they can be sampled for labelling and scored for relevance.
    # Claims are judged as they stand. Pairs of answers are compared, under a prompt that is not the judge's own.
    items: Literal["answers", "claims", "pairs"]
    # A standalone run is posted for its own sake. Only those are listed, gated, compared, judged again and part of a
    # system's history. The others are the work of a monitor, a meta-evaluation or a pairwise comparison.
    is_standalone: bool
    # The text of such a run is a copy of a gold set's. So it does not expire, and is in no system's evidence bundle.
    copies_gold_set: bool
    # What does the work again once an upgrade has outdated the run. A monitor goes on by itself, and no upgrade
    # outdates a pairwise run.
    command_to_repeat: str | None


_REJUDGE = "groundscore rejudge {run} --judge {judge}"
_META_EVAL = "groundscore meta-eval --gold GOLD --judge {judge}"

RUN_KINDS: dict[Purpose, RunKind] = {
    "scoring": RunKind(items="answers", is_standalone=True, copies_gold_set=False, command_to_repeat=_REJUDGE),
    "monitor": RunKind(items="answers", is_standalone=False, copies_gold_set=False, command_to_repeat=None),
    "meta_eval": RunKind(items="claims", is_standalone=False, copies_gold_set=True, command_to_repeat=_META_EVAL),
    "pairwise": RunKind(items="pairs", is_standalone=False, copies_gold_set=False, command_to_repeat=None),
}
