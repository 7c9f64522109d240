"""How one piece of logic serves both clients.

An operation is a generator. It yields each request to send and each pause to take, and is given the response. One of
the two loops below does the sending and the sleeping. Whatever goes wrong there, Ctrl-C and a cancelled task included,
is raised inside the operation, which may still yield requests to clean up.
"""

import functools
import inspect
import time
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeAlias, TypeVar, get_args

import httpx2

T = TypeVar("T")
P = ParamSpec("P")

# pytest then shows a failure at the caller's line, and not in these loops.
__tracebackhide__ = True


class Pause(NamedTuple):
    """A step that waits."""

    seconds: float


Steps: TypeAlias = Generator[httpx2.Request | Pause, Any, T]


def run(steps: Steps[T], http: httpx2.Client) -> T:
    """Carry out an operation's steps, and give its result."""
    try:
        step = next(steps)
        while True:
            try:
                if isinstance(step, Pause):
                    time.sleep(step.seconds)
                response = None if isinstance(step, Pause) else http.send(step)
            except BaseException as error:
                step = steps.throw(error)
            else:
                step = steps.send(response)
    except StopIteration as end:
        result: T = end.value
        return result


async def run_async(steps: Steps[T], http: httpx2.AsyncClient) -> T:
    """Carry out an operation's steps without blocking, and give its result."""
    import asyncio  # Only here, since it would slow the import for every caller.

    try:
        step = next(steps)
        while True:
            try:
                if isinstance(step, Pause):
                    await asyncio.sleep(step.seconds)
                response = None if isinstance(step, Pause) else await http.send(step)
            except BaseException as error:
                step = steps.throw(error)
            else:
                step = steps.send(response)
    except StopIteration as end:
        result: T = end.value
        return result


def method(operation: Callable[Concatenate[Any, P], Steps[T]]) -> Callable[Concatenate[Any, P], T]:
    """The operation as a method of `Client`, with its own signature and docstring."""

    @functools.wraps(operation)
    def call(client: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return run(operation(client, *args, **kwargs), client.http)

    _show_as_method(call, operation)
    return call


def async_method(
    operation: Callable[Concatenate[Any, P], Steps[T]],
) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]:
    """The operation as a method of `AsyncClient`."""

    @functools.wraps(operation)
    async def call(client: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await run_async(operation(client, *args, **kwargs), client.http)

    _show_as_method(call, operation)
    return call


def _show_as_method(call: Any, operation: Callable[..., Steps[T]]) -> None:
    """Have `help` show what a caller gets: `self`, and the result in place of the generator."""
    signature = inspect.signature(operation)
    client, *rest = signature.parameters.values()
    parameters = [client.replace(name="self", annotation=client.empty), *rest]
    call.__signature__ = inspect.Signature(parameters, return_annotation=get_args(signature.return_annotation)[-1])
