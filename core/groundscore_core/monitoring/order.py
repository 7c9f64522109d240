"""Counts a monitor's answers in the order received, although their posts end in any order.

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

from groundscore_core.monitoring.watch import MetricWatch, StateChange, Stream, observe
from groundscore_core.scoring.metrics import Tallies

# A gap is given up once this many later answers have been counted. It bounds the work of counting again.
MOST_RECOUNTED = 20_000


class Post(NamedTuple):
    """A post that has ended. It is `new` unless the monitor has taken it in before."""

    number: int
    answers: int
    posted_at: datetime
    new: bool


def resume_from(watch: MetricWatch, new: Collection[int]) -> MetricWatch:
    """The watch to go on from, given the numbers of the posts that have just ended.

    The caller must then supply every post after that watch's `through`.
    """
    earlier = watch.before_gap
    if earlier and any(earlier.through < number < watch.through for number in new):
        return earlier  # A post has ended inside the gap.
    return watch


def take_in(
    watches: Mapping[str, MetricWatch],
    thresholds: Mapping[str, float],
    posts: Sequence[Post],
    tallies: Tallies,
    unfinished: Sequence[int],
) -> tuple[dict[str, MetricWatch], list[StateChange]]:
    """Count some posts' answers in each watch. Gives the new watches, and their changes of state in order.

    `tallies` holds the answers of `posts`. The posts, and the numbers of `unfinished` posts, must be in order.
    """
    posted = [post.posted_at for post in posts for _ in range(post.answers)]
    after, changes = {}, []
    for name, threshold in thresholds.items():
        stream = Stream.of(tallies, name, threshold, len(thresholds), posted)
        after[name], found = _take_in(watches.get(name, MetricWatch()), stream, posts, unfinished)
        changes += found
    return after, sorted(changes, key=lambda change: change.row)


def _take_in(
    watch: MetricWatch, stream: Stream, posts: Sequence[Post], unfinished: Sequence[int]
) -> tuple[MetricWatch, list[StateChange]]:
    was_in_doubt = watch.in_doubt
    watch = resume_from(watch, [post.number for post in posts if post.new])
    before_gap, watch = watch.before_gap, replace(watch, before_gap=None)
    post_of_row = np.repeat([post.number for post in posts], [post.answers for post in posts])
    gaps = [number for number in unfinished if number > watch.through]
    too_late = [post.number for post in posts if post.new and post.number <= watch.through]
    due = [post.number for post in posts if post.number > watch.through]

    changes = []
    # Each group is a stretch of posts with no unfinished post among them.
    for gaps_before, group in groupby(due, lambda number: int(np.searchsorted(gaps, number))):
        if gaps_before and not before_gap:
            before_gap = watch
        numbers = list(group)
        watch, found = observe(watch, stream, np.flatnonzero(np.isin(post_of_row, numbers)))
        watch = replace(watch, through=numbers[-1])
        # A doubt is no alert, so the gap stays open: its answers may yet confirm the threshold.
        has_changed = any(change.kind != "doubted" for change in found)
        answers_since_gap = watch.detector.answers - before_gap.detector.answers if before_gap else 0
        if has_changed or answers_since_gap > MOST_RECOUNTED:
            before_gap = None
        changes += [change for change in found if not (was_in_doubt and change.kind == "doubted")]

    late = len(stream.counted(np.flatnonzero(np.isin(post_of_row, too_late))))
    return replace(
        _with_more_answers(watch, late), before_gap=before_gap and _with_more_answers(before_gap, late)
    ), changes


def _with_more_answers(watch: MetricWatch, answers: int) -> MetricWatch:
    return replace(watch, detector=replace(watch.detector, answers=watch.detector.answers + answers))
