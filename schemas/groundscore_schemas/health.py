"""The replies of the health probes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Health(Struct):
    status: Literal["ok", "unavailable"]


class Readiness(Health):
    """Whether the service can store work and do it."""

    database: Annotated[bool, Meta(description="PostgreSQL takes connections and writes, and its disk has room.")]
    queue: bool
    workers: Annotated[bool, Meta(description="A worker has been running in the last 30 seconds.")]
    problems: list[str]
