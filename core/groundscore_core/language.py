import re

from groundscore_schemas.items import Language

_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")
_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]+")
_ENGLISH = frozenset(
    {"the", "of", "and", "to", "is", "are", "that", "for", "with", "it", "was", "on", "by", "has", "at", "from", "not"}
)
_SAMPLE = 400


def language_of(text: str) -> Language:
    """Tell English and Chinese from each other and from the rest, by script and by the commonest English words."""
    sample = text[:_SAMPLE]
    words = _WORD.findall(sample.lower())
    if len(_HAN.findall(sample)) > len(words):
        return "other" if len(_KANA.findall(sample)) > 2 else "zh"
    if not _ENGLISH.isdisjoint(words):
        return "en"
    too_short_to_tell = len(words) < 12
    return "en" if too_short_to_tell and all(word.isascii() for word in words) else "other"
