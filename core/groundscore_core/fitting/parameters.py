"""What a fitted judge records beside the parameters of `local`, and what becomes of that when `local` changes."""

from collections.abc import Mapping
from typing import NamedTuple

# Each holds the id of a gold version. The second takes the first's place once an upgrade has dropped the numbers.
FITTED_ON = "fitted_on"
REFIT_ON = "refit_on"

ANY_LANGUAGE = ""


class Calibration(NamedTuple):
    """Turns the model's log-odds into `scale * log_odds + shift`."""

    scale: float = 1.0
    shift: float = 0.0


def fitted_parameters(local: Mapping[str, str], gold_id: str, fitted: Mapping[str, Calibration]) -> dict[str, str]:
    """The parameters of a fitted judge, from its calibrations by language.

    They are recorded as `scale` and `shift`, or for one language as `scale_zh` and so on.
    """
    parameters = {**local, FITTED_ON: gold_id}
    for language, calibration in fitted.items():
        suffix = language and f"_{language}"
        parameters |= {f"{name}{suffix}": f"{value:z.3f}" for name, value in calibration._asdict().items()}
    return parameters


def calibrations_in(parameters: Mapping[str, str]) -> dict[str, Calibration]:
    """A judge's calibrations, by language. One that is not fitted has none."""
    suffixes = (name.removeprefix("scale") for name in parameters if name.startswith("scale"))
    return {
        suffix.removeprefix("_"): Calibration(float(parameters[f"scale{suffix}"]), float(parameters[f"shift{suffix}"]))
        for suffix in suffixes
    }


def carried_over(parameters: dict[str, str], local: Mapping[str, str]) -> dict[str, str]:
    """A fitted judge's parameters under this release's `local`. Numbers that were fitted to another are dropped."""
    if local.items() <= parameters.items():
        return parameters
    return {**local, REFIT_ON: parameters.get(FITTED_ON) or parameters[REFIT_ON]}
