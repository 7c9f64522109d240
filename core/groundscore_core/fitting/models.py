"""The local judge's models, with a fitted judge's scale and shift applied to what they find."""

from collections.abc import Callable, Mapping, Sequence

from groundscore_core.entailment.inference import EntailmentPrompt, Inference, Model, Models
from groundscore_core.fitting.parameters import ANY_LANGUAGE, Calibration
from groundscore_core.language import language_of


class FittedModels:
    def __init__(self, models: Models, calibrations: Mapping[str, Calibration]) -> None:
        self._models, self._calibrations = models, calibrations
        self._fitted: dict[Model, Model] = {}

    def model(self, *, english: bool) -> Model:
        """The calibrated model. Each model has one wrapper, since token counts are remembered by model."""
        model = self._models.model(english=english)
        return self._fitted.setdefault(model, _FittedModel(model, self._calibrations))

    def run(self, passes: Sequence[Callable[[], list[Inference]]]) -> list[list[Inference]]:
        return self._models.run(passes)

    def similarities(self, claim: str, sentences: Sequence[str]) -> list[float]:
        return self._models.similarities(claim, sentences)


class _FittedModel:
    def __init__(self, model: Model, calibrations: Mapping[str, Calibration]) -> None:
        self._model, self._calibrations = model, calibrations

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def infer(self, prompt: EntailmentPrompt) -> list[Inference]:
        return list(map(self._calibrated, prompt.statements, self._model.infer(prompt)))

    def _calibrated(self, statement: str, inference: Inference) -> Inference:
        """The inference under the calibration for the statement's language, which is how gold pairs get theirs."""
        scale, shift = self._calibrations.get(language_of(statement), self._calibrations[ANY_LANGUAGE])
        return inference._replace(supported=scale * inference.supported + shift)
