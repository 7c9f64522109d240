from typing import Literal

LinkState = Literal["alive", "dead", "unknown"]
