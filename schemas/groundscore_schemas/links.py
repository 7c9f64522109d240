"""What a link check can find."""

from typing import Literal

LinkState = Literal["alive", "dead", "unknown"]
