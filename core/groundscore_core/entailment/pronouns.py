"""Readings of a statement with its leading pronoun replaced by what the statements before it were about."""

import re

from groundscore_core.scoring.case import Case

_PRONOUN = re.compile(
    r"(?P<lead>(?:[^,，]{1,30}[,，] ?)??)"
    r"(?:(?i:(?P<owner>its|his|her|their)|it|he|she|they) (?=\w)"
    r"|[它他她]们?(?![人国汀乡处日])|(?P<han_owner>其)(?![中他它次实余]))"
)
_EMPTY_IT = re.compile(
    r"\bit (?:(?:is|was|would be|(?:can|may|should) be)(?: \w+){1,3}? (?:to|that|whether|if|how)\b"
    r"|takes|seems|appears)",
    re.IGNORECASE,
)
_VERB = r"(?:is|are|was|were|has|have|had|can|could|will|would|may|might|must|should|does|did|also|[a-z]{3,}ed)\b"
_LINK = r"(?:of|in|on|at|to|for|with|from|by|and|that|which|who)\b"
_NAME = r"[A-Z][\w'’&-]*(?: (?:of |de |van )?[A-Z0-9][\w'’&-]*){0,5}"
_OPENING = re.compile(r"(?:In|On|At|By|After|Before|Since|During|According|However|Yes|No|Today|\w+ly)\b[^,]{0,40}, ")
_SUBJECTS = (
    re.compile(rf"((?:[\w'’&.-]+ ){{1,6}}?)(?:{_VERB}|\()"),
    re.compile(r"((?:The|the|A|An|This|Our) (?:[\w'’&-]+ ){1,4}?)[a-z]+s\b"),
    re.compile(rf"((?:The )?{_NAME})"),
    re.compile(
        r"(?:[^，]{0,10}[年月日前外]，)?([^，。：、]{2,16}?)"
        r"(?:是|位于|[始创]?建于|[成创][立办]于|出?生于|毕业于|于|在|[拥具共设]?有(?!限)|由|已|将|曾|可以|采用|支持|提供|推出|发布|的)"
    ),
)
_OTHERS = re.compile(
    rf"(?<= )({_NAME})|(?<= )(?:an?|the)((?: (?!{_VERB}|{_LINK})[a-z-]+\b){{1,3}})"
    r"|(《[^》]{1,30}》)|了([^，。]{2,16})[，。]"
)
_NOT_A_THING = re.compile(r"(?:Wh\w+|How|There|This|That|These|Those|I|We|You|Is|Are|Do|Does|Can|Tell|[这那请]\w?)\b")
_CONTEXT = 400
_MOST_READINGS = 4


def readings(case: Case) -> list[list[str]]:
    """For each claim, the likeliest reading first. No parser is at hand, so the evidence chooses among them."""
    topics = dict.fromkeys(("answer", "reference"), _named((case.question or "")[:_CONTEXT]))
    result = []
    for claim in case.claims:
        text = claim.text.strip()
        pronoun = _PRONOUN.match(text)
        if pronoun is None:
            topics[claim.origin] = _topics(text[:_CONTEXT])
        if pronoun is None or _EMPTY_IT.search(text, 0, 100) or (pronoun["lead"] and not _is_opening(pronoun["lead"])):
            result.append([text])
        else:
            result.append([_replace(text, pronoun, topic) for topic in topics[claim.origin]] or [text])
    return result


def _is_opening(lead: str) -> bool:
    return bool(_OPENING.fullmatch(lead)) or (not lead.isascii() and len(lead) <= 8)


def _topics(statement: str) -> list[str]:
    opening = _OPENING.match(statement)
    statement = statement[opening.end() :] if opening else statement
    subjects = [match[1].strip() for pattern in _SUBJECTS if (match := pattern.match(statement))]
    subjects = [subject for subject in subjects if subject.lower() not in ("the", "a", "an")]
    if not subjects or _NOT_A_THING.match(subjects[0]):
        return []
    others = [topic for topic in _named(statement) if topic not in subjects[0]]
    return [subjects[0], *others][:_MOST_READINGS]


def _named(text: str) -> list[str]:
    found = (name or title or thing or f"the{noun}" for name, noun, title, thing in _OTHERS.findall(text))
    return [topic for topic in dict.fromkeys(found) if not _NOT_A_THING.match(topic)][:_MOST_READINGS]


def _replace(text: str, pronoun: re.Match[str], topic: str) -> str:
    joint = "'s " if pronoun["owner"] else "的" if pronoun["han_owner"] else " " if pronoun[0].endswith(" ") else ""
    return pronoun["lead"] + topic + joint + text[pronoun.end() :]
