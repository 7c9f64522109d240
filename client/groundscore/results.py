"""The results that a caller branches on. Each is true only if the answer or the release may go ahead."""

from groundscore_schemas.checks import CheckFailure, CheckResult
from groundscore_schemas.gates import GateDecision


class Check(CheckResult):
    """The verdict on one answer. It is true if the answer passed, or if the caller chose to fail open and it did.

    `unchecked_reason` says why it failed open. Such a result has not `passed`, and its `repaired` is the whole answer.
    """

    unchecked_reason: str | None = None

    @property
    def checked(self) -> bool:
        return self.unchecked_reason is None

    def __bool__(self) -> bool:
        return self.passed or not self.checked

    def explain(self) -> str:
        """Each failure with its reason, its unsupported words and its evidence, for a log or a failed test."""
        if not self.checked:
            return f"The answer was not checked. {self.unchecked_reason}"
        if self.passed:
            return "The answer is grounded."
        return "\n\n".join(["The answer is not grounded.", *map(_explained, self.failures), *self.warnings])


class Decision(GateDecision):
    """A gate's decision. It is true if a pipeline may go on, which is when `exit_code` is 0."""

    def __bool__(self) -> bool:
        return self.exit_code == 0


def _explained(failure: CheckFailure) -> str:
    # repr keeps a line break or a control character in the text from breaking up the report.
    lines = [repr(failure.text), f"  {failure.diagnosis}: {failure.reason}"]
    if failure.unsupported:
        lines.append(f"  Unsupported words: {', '.join(repr(words.text) for words in failure.unsupported)}")
    if failure.supported_by:
        lines.append(f"  Supported by source {', '.join(failure.supported_by)}")
    lines += [f"  Source {passage.source_id} says: {passage.text!r}" for passage in failure.evidence]
    return "\n".join(lines)
