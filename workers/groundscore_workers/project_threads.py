"""Each project's long computations take turns in one thread of its own.

Python computes in one thread at a time, so more threads would finish no sooner. In a shared pool, a few heavy items of
one project would fill every place, and the other projects' items would wait behind them.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import partial
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

P = ParamSpec("P")
T = TypeVar("T")

current_project: ContextVar[str] = ContextVar("current_project", default="")
# A thread ends when nothing waits for it any more.
_threads: WeakValueDictionary[str, ThreadPoolExecutor] = WeakValueDictionary()


async def in_project_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    thread = _threads.setdefault(current_project.get(), ThreadPoolExecutor(1, "project"))
    return await asyncio.get_running_loop().run_in_executor(thread, copy_context().run, partial(work, *args, **kwargs))
