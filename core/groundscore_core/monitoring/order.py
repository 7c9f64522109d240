"""Counting a monitor's answers in the order received, although their posts end in any order.

A slow post leaves a gap. The answers after it are watched at once, so that an alert need not wait, and the watch as it
stood before the gap is kept. When the slow post ends, they are all counted again from there, in order. An alert or a
recovery is never taken back: it starts the detector afresh, so answers from before it no longer bear on the state.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from groundscore_core.monitoring.watch import Stream, Turn, Watch, observe
from groundscore_core.scoring.metrics import Tallies

# A gap is given up once this many later answers have been counted. It bounds the work of counting again.
MOST_RECOUNTED = 20_000


class Post(NamedTuple):
    """A post that has ended. It is `new` unless the monitor has taken it in before."""

    number: int
    answers: int
    posted_at: datetime
    new: bool


def resume_from(watch: Watch, new: Collection[int]) -> Watch:
    """Where to go on from, given the numbers of the posts that have just ended. It needs every post after `through`."""
    earlier = watch.before_gap
    return earlier if earlier and any(earlier.through < number < watch.through for number in new) else watch


def take_in(
    watches: Mapping[str, Watch],
    thresholds: Mapping[str, float],
    posts: Sequence[Post],
    tallies: Tallies,
    unfinished: Sequence[int],
) -> tuple[dict[str, Watch], list[Turn]]:
    """`tallies` holds the answers of `posts`. They, the numbers of `unfinished` posts and the turns are in order."""
    posted = [post.posted_at for post in posts for _ in range(post.answers)]
    after, turns = {}, []
    for name, threshold in thresholds.items():
        stream = Stream.of(tallies, name, threshold, len(thresholds), posted)
        after[name], found = _take_in(watches.get(name, Watch()), stream, posts, unfinished)
        turns += found
    return after, sorted(turns, key=lambda turn: turn.row)


def _take_in(
    watch: Watch, stream: Stream, posts: Sequence[Post], unfinished: Sequence[int]
) -> tuple[Watch, list[Turn]]:
    was_in_doubt = watch.in_doubt
    watch = resume_from(watch, [post.number for post in posts if post.new])
    before_gap, watch = watch.before_gap, replace(watch, before_gap=None)
    owners = np.repeat([post.number for post in posts], [post.answers for post in posts])
    gaps = [number for number in unfinished if number > watch.through]
    passed = [post.number for post in posts if post.new and post.number <= watch.through]
    due = [post.number for post in posts if post.number > watch.through]

    turns = []
    for gaps_before, group in groupby(due, lambda number: int(np.searchsorted(gaps, number))):
        if gaps_before and not before_gap:
            before_gap = watch
        numbers = list(group)
        watch, found = observe(watch, stream, np.flatnonzero(np.isin(owners, numbers)))
        watch = replace(watch, through=numbers[-1])
        # A doubt is no alert, so the gap stays open: its answers may yet confirm the threshold.
        has_turned = any(turn.kind != "doubted" for turn in found)
        if has_turned or (before_gap and watch.detector.answers - before_gap.detector.answers > MOST_RECOUNTED):
            before_gap = None
        turns += [turn for turn in found if not (was_in_doubt and turn.kind == "doubted")]

    late = len(stream.counted(np.flatnonzero(np.isin(owners, passed))))
    return replace(_with_more(watch, late), before_gap=before_gap and _with_more(before_gap, late)), turns


def _with_more(watch: Watch, answers: int) -> Watch:
    return replace(watch, detector=replace(watch.detector, answers=watch.detector.answers + answers))
