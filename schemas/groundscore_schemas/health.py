from typing import Annotated, Literal

from msgspec import Meta, Struct


class Health(Struct):
    status: Literal["ok", "unavailable"]


class Readiness(Health):
    database: Annotated[bool, Meta(description="It takes new connections and writes, and its disk has room.")]
    queue: bool
    workers: Annotated[bool, Meta(description="A worker has been running in the last 30 seconds.")]
    problems: list[str]
