"""A process's loaded models and the threads that run them, apart from the event loop and its default threads."""

import asyncio
import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from groundscore_application.threads import usable_cores
from groundscore_core.builtin_judges import adapter_path, is_trained
from groundscore_core.entailment.inference import Model
from groundscore_schemas.errors import bad_setting
from groundscore_schemas.messages import coded
from groundscore_workers.judges.base import JudgeUnavailable
from groundscore_workers.models.files import obtain
from groundscore_workers.precedence import give_way_in_thread, is_inline

if TYPE_CHECKING:
    from groundscore_workers.models.embedding import EmbeddingModel

T = TypeVar("T")

_MOST_LANES = 8
_loading = threading.Lock()


def lanes() -> int:
    """How many inferences run at once. Several side by side get more done than one after another."""
    return min(_threads(), _MOST_LANES)


@contextlib.contextmanager
def turn() -> Iterator[None]:
    """Hold a lane for one inference. It is not held for a whole case, or a huge answer would keep small ones waiting.

    An inline check has lanes of its own, and batch work starts no inference while one is under way.
    """
    with _free_lanes(is_inline.get()):
        give_way_in_thread()
        yield


@cache
def _free_lanes(inline: bool) -> threading.Semaphore:
    return threading.Semaphore(lanes())


async def in_lane(work: Callable[[], T]) -> T:
    """Run model work in the inference threads."""
    return await asyncio.get_running_loop().run_in_executor(_pool(is_inline.get()), copy_context().run, work)


def side_by_side(works: Sequence[Callable[[], T]]) -> list[T]:
    """The result of each piece of work.

    An inline check spreads its inferences over the lanes. A batch already keeps them busy with other items.
    """
    if not is_inline.get() or len(works) < 2:
        return [work() for work in works]
    with ThreadPoolExecutor(lanes(), "check") as pool:
        return [each.result() for each in [pool.submit(copy_context().run, work) for work in works]]


def judging_model(model: str) -> Model:
    with _loading:
        return _judging_model(model)


@cache
def _judging_model(model: str) -> Model:
    from groundscore_workers.models.nli import NliModel
    from groundscore_workers.models.trained import TrainedModel

    if is_trained(model):
        return _load(partial(TrainedModel, adapter=adapter_path(model)), model)
    return _load(NliModel, model)


def embedding_model(model: str) -> "EmbeddingModel":
    with _loading:
        return _embedding_model(model)


@cache
def _embedding_model(model: str) -> "EmbeddingModel":
    from groundscore_workers.models.embedding import EmbeddingModel

    return _load(EmbeddingModel, model)


def _load(kind: Callable[[Path, int], T], model: str) -> T:
    folder = obtain(model)
    try:
        # An inference may use every core, so that the last one of an inline check leaves none idle.
        return kind(folder, _threads())
    except Exception as error:  # tokenizers and safetensors raise plain exceptions for a damaged file.
        message = coded(
            "model_unusable",
            "The model {model} cannot be used: {cause}. If its files are damaged, delete {folder} and run "
            "`groundscore models pull`.",
            model=model,
            cause=str(error),
            folder=str(folder),
        )
        raise JudgeUnavailable(message) from error


@cache
def _pool(inline: bool) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(8 * lanes(), "inference")


@cache
def _threads() -> int:
    chosen = os.environ.get("GROUNDSCORE_LOCAL_THREADS")
    if not chosen:
        return min(usable_cores(), _MOST_LANES)  # A container sees every core of its host, whatever its quota.
    if not chosen.isdecimal() or int(chosen) < 1:
        message = bad_setting(f"GROUNDSCORE_LOCAL_THREADS must be a whole number from 1 up, not {chosen!r}.")
        raise JudgeUnavailable(message)
    return int(chosen)
