from typing import Literal

from msgspec import Struct


class Health(Struct):
    status: Literal["ok", "unavailable"]


class Readiness(Health):
    database: bool
    queue: bool
