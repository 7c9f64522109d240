"""The sentences that the role classifier learns from."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from groundscore_core.overlap.sentences import sentence_spans
from training.judge.contrast import read_examples
from training.judge.from_public import RAGTRUTH, split_of

EXAMPLES = Path(__file__).with_name("examples")

# A sentence and its role.
Labelled = tuple[str, str]

_MARKUP = re.compile(r" ?\[\d+\]|\*\*|`|^\s*(?:[-*]|\d+\.) ")
_ABOUT_THE_ANSWER = re.compile(r"\b(?:I|me|passages?|context|question|answer|provided|given|hope)\b|\?", re.IGNORECASE)
_REFUSING_PART = re.compile(r"\{([^{}]*)\}")
_JOINTS = {"en": (", but ", "; ", ", though ", ", ", ", however, "), "zh": ("，但", "，不过", "，", "；", "，但是")}
_STOPS = " .!?。！？~～,，;；"


def written_sentences(path: Path) -> Iterator[Labelled]:
    """A mixed sentence also gives its refusing part, and its other part, as sentences of their own."""
    role = ""
    for line in filter(None, map(str.strip, path.read_text(encoding="utf-8").splitlines())):
        if line.startswith("@"):
            role = line[1:]
        elif role != "mixed":
            yield line, role
        else:
            yield _REFUSING_PART.sub(r"\1", line), role
            before, refusal, after = _REFUSING_PART.split(line, maxsplit=1)
            if not (before.strip() and after.strip(_STOPS)):
                yield refusal.strip(" ,;，；"), "refusal"
                yield (before + after).strip(" ,;，；"), "claim"


def plain_claims(data: Path, generator: random.Random) -> list[Labelled]:
    """Ordinary claims, from the judge's contrast examples and from public sets that no figure is reported on."""
    texts = [_MARKUP.sub("", line) for example in read_examples() for line in example.answer.splitlines()]
    texts = [text for text in texts if not text.startswith(("#", "|")) and len(text.encode()) > 30]
    public = [row["claim"] for row in _rows(data / "training" / "factcg.jsonl")]
    public += [row["original"] for row in _rows(data / "pairs" / "summedits.jsonl") if row.get("original")]
    public += [row["source"] for row in _rows(data / "pairs" / "begin_wow.jsonl")]
    distinct = sorted(set(public))
    texts += (
        source for example in read_examples() for source in example.sources if "\n" not in source and "{" not in source
    )
    texts += generator.sample(distinct, min(len(distinct), 5_000))
    texts += _middles_of_answers(data)
    sentences = {text[start:end] for text in texts for start, end in sentence_spans(text)}
    claims = [each for each in sorted(sentences) if not each.endswith((":", "：")) and len(each.encode()) > 20]
    return [(each, "claim") for each in claims]


def _middles_of_answers(data: Path) -> Iterator[str]:
    """Sentences of real assistants' answers, from where they seldom put a courtesy or speak of their sources."""
    rows = (row for name in RAGTRUTH for row in _rows(data / "answers" / f"{name}.jsonl"))
    answers = [row["answer"] for row in rows if split_of(row["group"]) == "training"]
    answers += (row[side] for row in _rows(data / "pairwise" / "ragchecker.jsonl") for side in ("answer_a", "answer_b"))
    for answer in answers:
        for start, end in list(sentence_spans(answer))[1:-2]:
            if not _ABOUT_THE_ANSWER.search(sentence := _MARKUP.sub("", answer[start:end])):
                yield sentence


def joined_sentences(sentences: list[Labelled], count: int, generator: random.Random) -> Iterator[Labelled]:
    """Two sentences made one, to teach that a claim stays a claim whatever is said round it."""
    groups: dict[tuple[str, str], list[str]] = {}
    for text, role in sentences:
        if not text.startswith("#") and not text.endswith((":", "：", "?", "？")) and 14 < len(text.encode()) < 130:
            language = "zh" if re.search("[\u3400-\u9fff]", text) else "en"
            groups.setdefault((language, role), []).append(text)
    kinds = [
        ("refusal", "claim", "mixed"),
        ("claim", "refusal", "mixed"),
        ("aside", "claim", "claim"),
        ("claim", "aside", "claim"),
        ("aside", "aside", "aside"),
        ("refusal", "referral", "refusal"),
    ]
    for _ in range(count):
        language, (first, second, role) = generator.choice(("en", "zh")), generator.choice(kinds)
        opening, closing = (generator.choice(groups[language, each]) for each in (first, second))
        joint = generator.choice(_JOINTS[language]) if role == "mixed" else ", " if language == "en" else "，"
        yield opening.rstrip(_STOPS) + joint + closing, role


def _rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
