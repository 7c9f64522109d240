"""Reading the contrast examples in `examples/`. training/README.md gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).with_name("examples")

_FIELD = re.compile(r"^(===|Q:|S:|A:)[ \t]*", re.MULTILINE)
_EDIT = re.compile(r"\{([^{}\n]*?)>>([^{}\n]*?)@(\w+)\}")


@dataclass(frozen=True)
class Edit:
    """Putting `wrong` in place of `answer[start:end]` makes one statement unfaithful."""

    start: int
    end: int
    wrong: str
    kind: str


@dataclass(frozen=True)
class Example:
    language: str
    domain: str
    question: str
    sources: tuple[str, ...]
    answer: str
    edits: tuple[Edit, ...]

    def with_edit(self, edit: Edit) -> str:
        return self.answer[: edit.start] + edit.wrong + self.answer[edit.end :]


def read_examples() -> Iterator[Example]:
    for path in sorted(EXAMPLES.glob("*.txt")):
        yield from read_example_file(path)


def read_example_file(path: Path) -> Iterator[Example]:
    _, *fields = _FIELD.split(path.read_text(encoding="utf-8"))
    domain, question, sources = "", "", list[str]()
    for name, value in zip(fields[::2], map(str.strip, fields[1::2]), strict=True):
        if name == "===":
            domain, question, sources = value, "", []
        elif name == "Q:":
            question = value
        elif name == "S:":
            sources.append(value)
        else:
            answer, edits = _take_edits(value)
            if ">>" in answer:
                raise ValueError(f"{path.name}: a pair is not written as {{good>>bad@kind}} in {answer!r}")
            yield Example(path.name[:2], domain, question, tuple(sources), answer, edits)


def _take_edits(written: str) -> tuple[str, tuple[Edit, ...]]:
    answer, edits, done = "", [], 0
    for match in _EDIT.finditer(written):
        answer += written[done : match.start()]
        edits.append(Edit(len(answer), len(answer) + len(match[1]), match[2], match[3]))
        answer, done = answer + match[1], match.end()
    return answer + written[done:], tuple(edits)
