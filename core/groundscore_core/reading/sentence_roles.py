"""Deciding which of an answer's sentences assert something, from the classifier's chances and where each stands."""

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from groundscore_core.language import language_of
from groundscore_core.reading.anchors import Anchors
from groundscore_core.reading.blocks import last_sign
from groundscore_core.reading.outline import COLONS, POINTS_AHEAD
from groundscore_core.reading.sentences import end_of_bare_reply
from groundscore_core.reading.view import WORD, plain_text
from groundscore_core.roles.classifier import Chances, SecondOpinions, classify
from groundscore_core.roles.tokens import TITLE_SIGN
from groundscore_schemas.reading import SetAsideReason

# How sure the classifier must be that a sentence asserts nothing. A sentence that is set aside is never judged.
SURE = 0.6
# A marker or a bullet is itself a sign of a statement.
VERY_SURE = 0.95
# A heading or a lead-in is still read with each statement under it, so the likelier role stands.
LIKELIER = 0.5

_CLAUSE_END = re.compile(
    r"(?:, |[;，；—]| [-–] |: |：)[\s\x02\x03]*+| (?=(?:but|however|although|though|and I) )", re.IGNORECASE
)
CONTRAST = re.compile(
    r"(?:(?:but|however|although|though|yet|nevertheless|that said)\b|但是?|不[过過]|然而|可是)[\s,，]*", re.IGNORECASE
)
_DISPLAY_MATHS = ("$$", "\\[", "\\begin")
_MOST_CUTS = 12
_LONGEST_CITED_COURTESY = 30


class Sentence(Struct):
    """A sentence, title or table row, or the part of a sentence that refuses or asserts.

    `block` is the position of its block, and `parent` that of the block which it stands under. It `introduces` if other
    blocks stand under it. `reason` says why it is set aside, and is None for a statement.
    """

    start: int
    end: int
    text: str
    block: int
    place: Literal["prose", "item", "title", "row"]
    parent: int | None = None
    introduces: bool = False
    reason: SetAsideReason | None = None

    @property
    def as_classified(self) -> str:
        return TITLE_SIGN + self.text if self.place == "title" else self.text

    @property
    def leads_in(self) -> bool:
        return last_sign(self.text) in COLONS


class RoleFinder:
    """Gives each sentence of one answer its role: a statement, or a reason to be set aside."""

    def __init__(self, answer: str, view: str, anchors: Anchors, opinions: SecondOpinions) -> None:
        self._answer, self._view, self._anchors, self._opinions = answer, view, anchors, opinions
        self._referrals: list[Sentence] = []

    def decide(self, sentences: list[Sentence], abstained: bool | None) -> list[Sentence]:
        """The sentences with their reasons. One that both refuses and asserts comes back in two parts."""
        decided: list[Sentence] = []
        for sentence, quick in zip(sentences, classify([each.as_classified for each in sentences]), strict=True):
            if sentence.place == "row":
                decided.append(sentence)
                continue
            chances = self._reconsidered(sentence, quick)
            if abstained and self._could_refuse(sentence, chances):
                decided.append(replace(sentence, reason="refusal"))
            else:
                decided += self._parts(sentence, chances)
        self._settle_lists(decided)
        self._settle_referrals(decided)
        if all(each.reason in ("heading", "courtesy") for each in decided):
            decided = list(map(self._as_short_answer, decided))
        if abstained is False and all(each.reason for each in decided):
            return [replace(each, reason=None) if each.reason == "refusal" else each for each in decided]
        return decided

    def _parts(self, sentence: Sentence, chances: Chances) -> list[Sentence]:
        sentence.reason = self._reason(sentence, chances)
        if sentence.reason is None and chances.mixed + chances.refusal > chances.claim:
            return self._split(sentence) or [sentence]
        is_lost = sentence.reason and not sentence.introduces
        if is_lost and (cut := end_of_bare_reply(self._view, sentence.start, sentence.end)):
            reply = replace(self._part(sentence, sentence.start, cut), reason=None)
            return [reply, self._part(sentence, cut, sentence.end)]
        return [sentence]

    def _as_short_answer(self, sentence: Sentence) -> Sentence:
        """A heading, read again as prose. Above nothing but courtesies, "Lisbon" is the answer itself."""
        if not (sentence.reason == "heading" and sentence.introduces):
            return sentence
        prose = replace(sentence, place="prose", introduces=False)
        return replace(prose, reason=self._reason(prose, self._chances(prose)))

    def _settle_lists(self, sentences: list[Sentence]) -> None:
        """Read the items after "I couldn't find:", or a refusal's "You could try:", as the end of that sentence."""
        lead_ins: dict[int | None, Sentence] = {each.block: each for each in sentences if each.leads_in}
        refuses = any(each.reason == "refusal" for each in sentences)
        for item in sentences:
            lead_in = lead_ins.get(item.parent)
            if not (lead_in and item.place == "item") or item.reason or self._is_cited(item):
                continue
            whole = self._chances(replace(item, text=_joined(lead_in.text, item.text), place="prose"))
            is_topic = whole.refusal >= SURE and self._chances(replace(item, place="title")).claim < LIKELIER
            if is_topic or (refuses and whole.referral >= SURE):
                item.reason = lead_in.reason = "refusal"

    def _chances(self, sentence: Sentence) -> Chances:
        return self._reconsidered(sentence, classify([sentence.as_classified])[0])

    def _is_cited(self, sentence: Sentence) -> bool:
        return self._anchors.any_in(sentence.start, sentence.end)

    def _needed(self, sentence: Sentence) -> float:
        """How sure the classifier must be to set this sentence aside."""
        if sentence.introduces and (sentence.leads_in or sentence.place == "title"):
            return LIKELIER
        return VERY_SURE if self._is_cited(sentence) or (sentence.place == "item" and not sentence.leads_in) else SURE

    def _reconsidered(self, sentence: Sentence, quick: Chances) -> Chances:
        has_clauses = bool(_CLAUSE_END.search(self._view, sentence.start, sentence.end))
        return self._opinions.reconsider(sentence.as_classified, quick, self._needed(sentence), has_clauses)

    def _reason(self, sentence: Sentence, chances: Chances) -> SetAsideReason | None:
        if not WORD.search(self._view, sentence.start, sentence.end):
            return "code" if sentence.text.startswith(_DISPLAY_MATHS) and not self._is_cited(sentence) else None
        if 1 - chances.claim - chances.mixed < self._needed(sentence):
            return None
        cited, leads_in = self._is_cited(sentence), sentence.leads_in
        if cited and leads_in and "\n" in self._view[sentence.start : sentence.end].rpartition(":")[2]:
            return None  # Its marker stands on a later line, where a citation tool put it to cite this very sentence.
        if sentence.place == "title" and (sentence.introduces or chances.refusal < chances.aside):
            return "heading"
        if chances.refusal > max(chances.aside, chances.referral):
            return "refusal"
        passes_marker_on = sentence.introduces and (leads_in or bool(POINTS_AHEAD.search(sentence.text)))
        is_long = len(sentence.text.encode(errors="replace")) > _LONGEST_CITED_COURTESY
        if cited and not passes_marker_on and (leads_in or is_long):
            return None
        if chances.referral > chances.aside and not leads_in:
            self._referrals.append(sentence)
        return "lead_in" if leads_in or passes_marker_on else "courtesy"

    def _split(self, sentence: Sentence) -> list[Sentence]:
        """Cut at the clause's end that best parts a refusal from the rest, if one surely does."""
        ends = _CLAUSE_END.finditer(self._view, sentence.start, sentence.end)
        cuts = [end.end() for end in ends if WORD.search(self._view, end.end(), sentence.end)][:_MOST_CUTS]
        halves = [(self._part(sentence, sentence.start, cut), self._part(sentence, cut, sentence.end)) for cut in cuts]
        parts = [part for pair in halves for part in pair]
        chances = classify([part.text for part in parts])
        # Each half is tried as the refusal. The halves stand in pairs, so `at ^ 1` is the position of the other one.
        scores = [own.refusal * (1 - chances[at ^ 1].refusal - chances[at ^ 1].mixed) for at, own in enumerate(chances)]
        best = max(range(len(parts)), key=scores.__getitem__, default=None)
        if best is None or self._reason(parts[best], self._reconsidered(parts[best], chances[best])) != "refusal":
            return []
        refusal, rest = parts[best], parts[best ^ 1]
        chances_of_rest = self._reconsidered(rest, chances[best ^ 1])
        if refusal.start < rest.start and (contrast := CONTRAST.match(self._view, rest.start, rest.end)):
            refusal.end, rest = contrast.end(), self._part(sentence, contrast.end(), rest.end)
        if not WORD.search(rest.text):
            return []
        refusal.reason, rest.reason = "refusal", self._reason(rest, chances_of_rest)
        return sorted([refusal, rest], key=lambda part: part.start)

    def _part(self, sentence: Sentence, start: int, end: int) -> Sentence:
        is_last = end == sentence.end
        if not is_last:
            end = start + len(self._view[start:end].rstrip(" ,;:，；：—–-"))
        text = plain_text(self._answer, self._view, start, end)
        return replace(sentence, start=start, end=end, text=text, introduces=sentence.introduces and is_last)

    def _settle_referrals(self, sentences: list[Sentence]) -> None:
        """Give each sentence such as "Ask your manager" its role.

        It is part of a refusal, a courtesy after an answer, and otherwise the answer itself.
        """
        reasons = {sentence.reason for sentence in sentences}
        has_statements = None in reasons
        for referral in self._referrals:
            if "refusal" in reasons:
                referral.reason = "refusal"
            else:
                referral.reason = "courtesy" if has_statements else None

    def _could_refuse(self, sentence: Sentence, chances: Chances) -> bool:
        """Whether a sentence may be part of a refusal that its system reports. A likely statement is still judged."""
        if self._is_cited(sentence) or chances.aside >= SURE:
            return False
        return chances.claim + chances.mixed < LIKELIER or language_of(self._answer) == "other"


def _joined(lead_in: str, item: str) -> str:
    """One sentence of the two, written as the classifier knows sentences."""
    opening, rest = lead_in.rstrip(":："), item[:1].lower() + item[1:].rstrip(".。;；")
    return f"{opening}{rest}。" if lead_in.endswith("：") else f"{opening} {rest}."
