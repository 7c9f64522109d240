"""Letting inline checks have a worker's processors first, since someone is waiting for each of them."""

import asyncio
import contextlib
import threading
from collections.abc import Iterator
from contextvars import ContextVar

# Under an unbroken stream of checks, batch work still takes a step this often.
_LONGEST_WAIT_SECONDS = 2
# The event loop reads a check's bytes in one turn, decodes them in the next, and starts its task in the third.
_TURNS_FOR_A_CHECK_TO_BEGIN = 4

is_inline: ContextVar[bool] = ContextVar("is_inline", default=False)

_under_way: set[object] = set()
_none_under_way = threading.Event()
_none_under_way.set()


@contextlib.contextmanager
def going_first() -> Iterator[None]:
    """Make batch work wait while an inline check runs in this block. Enter it on the event loop."""
    _under_way.add(check := object())
    _none_under_way.clear()
    token = is_inline.set(True)
    try:
        yield
    finally:
        is_inline.reset(token)
        _under_way.remove(check)
        if not _under_way:
            _none_under_way.set()


def give_way_in_thread() -> None:
    if not is_inline.get():
        _none_under_way.wait(_LONGEST_WAIT_SECONDS)


async def give_way() -> None:
    """Let any check that has arrived begin, and wait for it to end. Batch work calls this between items."""
    for _ in range(_TURNS_FOR_A_CHECK_TO_BEGIN):
        await asyncio.sleep(0)
    if _under_way:
        await asyncio.to_thread(give_way_in_thread)
