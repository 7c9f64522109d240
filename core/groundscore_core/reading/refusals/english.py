"""The wording of refusals in English."""

import re

from groundscore_core.reading.refusals.wording import Wording, any_of

_ADVERBS = r"(?:(?:\w+ly|also|just|still|therefore|yet|even) ){0,2}"
_GIVEN = "(?:provided|given|supplied|retrieved|available|attached|uploaded|above|shared|cited|sent)"
# fmt: off
_TEXT_NOUNS = (
    "source", "document", "documentation", "context", "passage", "text", "information", "excerpt", "material",
    "article", "result", "data", "content", "snippet", "extract", "chunk",
)
# These are as often the subject of an answer as its sources.
_OTHER_TEXT_NOUNS = (
    "doc", "file", "filing", "pdf", "report", "transcript", "manual", "handbook", "guide", "note", "page", "paper",
    "record", "reference", "evidence", "table", "slide", "faq", "wiki", "dataset", "email", "spec", "history",
)
# fmt: on
_TEXTS = f"(?:{'|'.join(_TEXT_NOUNS)})s?"
_ANY_TEXTS = f"(?:{'|'.join(_TEXT_NOUNS + _OTHER_TEXT_NOUNS)})s?"
_AT_HAND = (
    rf"(?:that )?(?:(?:you(?:'ve| have)? )?{_GIVEN}(?: to me| with me| me| here)?|at hand|at my disposal"
    r"|i(?:'ve| have| was| can)? (?:have|given|found|access|see|searched|reviewed|retrieved)(?: access to)?)"
)
_SOURCES = (
    rf"(?:(?:the )?{_GIVEN} (?:\w+ )?{_TEXTS}|(?:the |our |my )?(?:search results?|knowledge ?base)"
    rf"|(?:the )?{_TEXTS} {_AT_HAND}|(?:the|these|those|my|your) (?:sources|context|passages|excerpts|documents))"
)
_SOME_TEXT = (
    rf"(?:{_SOURCES}|(?:the|this|that|these|those|our) (?:\w+ ){{0,2}}{_ANY_TEXTS}(?: {_AT_HAND})?"
    rf"|what (?:you(?:'ve| have)?|was) {_GIVEN})\b"
)
_PLAINLY_SOURCES = (
    rf"(?:(?:the|these|those) {_GIVEN} (?:\w+ )?{_ANY_TEXTS}"
    rf"|{_ANY_TEXTS} (?={_AT_HAND})(?:that )?(?:i|you|at|\w+ to me)"
    rf"|(?:the|these|those) (?:sources|passages|excerpts|snippets)|these documents|what you(?:'ve| have)? {_GIVEN})\b"
)
_INFORMATION = r"(?:\w+ ){0,2}(?:information|info|details?|data|answers?|mention|context|knowledge)"
_TELL = (
    "(?:answer|find|locate|provide|give|offer|say|tell|confirm|verify|determine|help|assist|advise|access|comment"
    "|speak|share|disclose|discuss|identify|retrieve|respond|address|comply|fulfil+|do (?:that|this|so)"
    "|be (?:sure|certain)|know|predict|speculate|guess|recommend|browse|make|see|specify|calculate|state)"
)
_CANNOT = (
    r"(?: can ?not| can't| could(?: not|n't)| (?:won't|will not)(?: be able to)?| did(?: not|n't)|'d rather not"
    rf"|(?:'m| am| was|'re| are| were|'ve been| have been) {_ADVERBS}"
    r"(?:unable|not (?:able|allowed|permitted|authori[sz]ed|equipped|qualified|in a position)) to"
    r"| (?:was|were|have)(?:n't| not) (?:been )?able to)"
)
_SAY = (
    "(?:contain|mention|provide|include|say|specify|state|address|cover|discuss|give|offer|have|answer|indicate"
    "|describe|list|explain|detail|tell|reveal|name|identify|disclose)"
)
_SAID = (
    "(?:mentioned|specified|stated|provided|found|available|covered|included|addressed|given|discussed|listed"
    "|present|answered|determined|contained|described|clear|explained|documented|indicated|named|inferred|confirmed)"
)
_DOES_NOT = rf"{_ADVERBS}(?:(?:do|does|did)(?: not|n't)|never|fails? to) {_ADVERBS}(?:(?:seem|appear) to )?"
_SILENT = (
    rf"(?:{_DOES_NOT}{_SAY}s?|{_ADVERBS}(?:lacks?"
    r"|(?:contains?|provides?|gives?|offers?|makes?|has|have|includes?|says?|holds?) (?:no|nothing)"
    r"|(?:is|are) (?:silent|unclear|insufficient|irrelevant|unrelated"
    r"|missing (?:the |that |this )?(?:information|details?))"
    r"|(?:is|are)(?: not|n't) (?:enough|sufficient|relevant|related)"
    r"|do(?:es)?(?: not|n't) (?:seem|appear) to be (?:about|relevant|related)))\b"
)
# Only where a speaker could stand, since "Phase I did not find any" is a fact.
_I = r"(?:^|\b(?:and|so|that|as|because|since|sorry|afraid|unfortunately|but|therefore|now|time|provided) )i"
_IN = "(?:in|by|from|within|among|based on|using|with) (?:any of |either of )?"
_IN_SOURCES = _IN + _SOURCES
_NEGATIVE = (
    r"(?:\b(?:no|not|cannot|never|nothing|none|neither|unable|impossible|insufficient|unclear|unavailable|lacks?"
    r"|missing|absent|silent|outside|beyond|trouble|difficulty)|n't)\b"
)
_KNOWING = (
    r"\b(?:mention|say|specif[yi](?!c)|discuss|explain|clarif|tell\b|determin|infer|answer|address(?:e[sd]| th)"
    r"|information (?:about|on|regarding|to|needed)|details? (?:about|on)|indication|insight|reference to|relevant"
    r"|touch(?:es)? on|go(?:es)? into|talks? about|questions?\b|topics?\b"
    r"|clear from|covers?(?: th(?:is|at)\b|\W*$)|(?:figure|number|value|explanation)s? for|refers? to"
    r"|(?:indicate|state|record|show|reveal|know)s? (?:who|what|when|where|why|how|whether|which|if)\b)"
)
_REPORTS = r"(?:say|state|show|indicate|suggest|note|mention|explain|confirm|report|find|found|warn|specifie|tell)s?"
_FINDS_NOTHING = (
    r"(?:did(?: not|n't) (?:return|find|turn up|yield|match)|(?:returned|found|turned up|yielded|matched) no)"
)

# Every refusal has a negation and, unless it is short, a topic.
_NOT = re.compile(
    r"n(?:o(?:t|ne|thing)?\b|['’]t|either|ever|/a|able|sure|aware|known|answ|suffic|clear|ly a[nb]|available)"
)
# fmt: off
_OTHER_NEGATIONS = (
    "lack", "silent", "irrelevant", "unrelated", "trouble", "difficulty", "need ", "fail", "decline", "outside",
    "beyond", "missing", "absent", "impossible",
)
_TOPICS = (
    *_TEXT_NOUNS, *_OTHER_TEXT_NOUNS, "info", "answer", "knowledge", "detail", "mention", "determine", "find", "found",
    "scope", "quer", "question",
)
# fmt: on
_SPEAKER = re.compile(r"\b(?:i|we|my|our)\b")
_SHORT = 60


def _could_refuse(text: str) -> bool:
    if not (_NOT.search(text) or any(map(text.__contains__, _OTHER_NEGATIONS))):
        return False
    return len(text) <= _SHORT or any(map(text.__contains__, _TOPICS)) or bool(_SPEAKER.search(text))


_SURE = any_of(
    rf"{_I}(?: \w+ly| also| just| still)?{_CANNOT} {_ADVERBS}{_TELL}\b(?! but\b|[^,]* enough\W*$)",
    rf"{_I} {_ADVERBS}(?:do(?: not|n't) {_ADVERBS}(?:know|have|possess|see|find|provide)"
    r"|(?:have|found|see) (?:no|insufficient)|lack|neither)\b(?! (?:any )?doubt)",
    rf"{_I}(?: (?:could|can) find no|(?:'m| am) (?:not (?:sure|certain|aware|familiar)|unsure|unaware)"
    r"| (?:must|have to) decline| have(?: not|n't) (?:found|been (?:given|provided)))",
    rf"\b{_SOURCES} {_SILENT}",
    rf"\bn(?:one|either) of {_SOURCES} {_ADVERBS}{_SAY}|\bnothing in {_SOURCES}",
    rf"(?:(?:not|n't) {_ADVERBS}(?:be )?{_SAID} (?:anywhere )?|(?:unclear|(?:is|are) (?:absent|missing)) )"
    rf"{_IN_SOURCES}",
    rf"\b(?:no|not enough|insufficient) {_INFORMATION}\b.{{0,150}} {_IN_SOURCES}",
    rf"(?:not possible|impossible|unable|no way) to {_TELL}\b.{{0,150}} {_IN_SOURCES}",
    rf"(?:\b(?:answer|information|details?)\b.{{0,80}}|^(?:that|this|it)\b.{{0,6}})(?:not|n't) (?:appear )?in "
    rf"(?:any of )?{_SOURCES}",
    rf"\b(?:outside|beyond) (?:of )?(?:the scope of|what(?:'s| is)?(?: covered)?(?: in)?) {_SOURCES}",
    rf"\bmy search(?:es)? {_FINDS_NOTHING}",
)

_LIKELY = any_of(
    r"(?:there(?:'s| is| are| was)(?: \w+ly)?"
    rf"(?: no|n't (?:any|enough)| not (?:enough|sufficient)| insufficient)|no|not enough|insufficient) {_INFORMATION}"
    r"(?:\W*$| (?:about|on|regarding|for|of|to answer|as to|explaining|indicating"
    r"|(?:(?:is|was|are|were) )?(?:available|provided|found))\b)",
    r"(?:no (?:\w+ )?(?:results|documents?|sources?|passages?|content)|nothing relevant) "
    r"(?:(?:were|was) )?(?:found|retrieved|match)|nothing came up(?: for|\W*$)",
    rf"(?:the|our|your) (?:search|query) {_FINDS_NOTHING}.{{0,20}}(?:thing|relevant|(?:matches|{_TEXTS})\W*$)",
    rf"(?:neither|no) (?:{_GIVEN} )?(?:source|document|passage|excerpt) {_ADVERBS}{_SAY}(?!.* than )",
    rf"(?:no {_ANY_TEXTS}|nothing) (?={_AT_HAND})(?:that )?(?:i|you)\b",
    rf"(?:i .{{0,60}} and )?n(?:one|either) of them {_ADVERBS}(?:mention|say|specif|discuss|explain|answer|address)",
    # Texts that are plainly the sources, a negation and a word of knowing, unless it reports or lays down a rule.
    rf"(?=.*{_NEGATIVE})(?=.*{_KNOWING})(?!.*\b(?:must|should|shall|may|{_REPORTS}(?<=s) that)\b)"
    rf"(?!.*\b{_ANY_TEXTS} (?:\w+ly |also )?{_REPORTS} (?!no\b|nothing)).*?\b{_PLAINLY_SOURCES}",
    rf"(?=.*{_NEGATIVE}).*\b(?:(?:answer|match|relevant to) (?:your|this) (?:question|query)"
    rf"|(?:th(?:e|at|is) answer|th(?:at|is) (?:information|detail))\b.* in (?:any of )?{_SOME_TEXT})",
    r"your (?:query|question) did(?: not|n't) match",
    rf"(?:it is |it's )?(?:impossible to tell|not clear) from {_SOME_TEXT}",
    # The speaker, a negation and a word of knowing.
    r"(?:i(?:'\w+)?|my (?:knowledge|training|information)) "
    r"(?!.*\b(?:think|believe|recommend|suggest|advise|enough\W*$))"
    rf"(?:\w+ ){{0,2}}\w*{_NEGATIVE} (?:.{{0,40}}\b(?:find|locat|information|answer|reference|mention|anything"
    r"|trained|know(?:ing|ledge)?\b)|(?:extend|cover|include)\b)",
    rf"(?:that|this|it)(?:(?:'s| is) not| isn't) (?:something|information|a (?:topic|question)) "
    rf"(?:that )?(?:i\b|{_SOME_TEXT})",
    r"i(?:(?:'d| would)? need (?:(?:more|additional|further) (?:information|context|details)|.{0,60} to answer)"
    r"|(?: can only|(?:'m| am) only able to) answer)",
    r"(?:(?:the [\w' ]{1,50}|it|this|that) (?:is|are|was)(?: not|n't)|not) (?:mentioned|specified|stated)"
    r"(?:\W*$| (?:who|what|when|where|why|how|whether|if|here|anywhere)\b)",
    rf"(?:the|this|that) (?:source|document|documentation|text|passage|article|excerpt) {_SILENT}",
    rf"we(?:{_CANNOT} (?:find|answer|determine|understand)| (?:do(?: not|n't) have|have no) {_INFORMATION})",
    r"(?:unable to|can ?not|can't|could(?: not|n't)) "
    r"(?:answer|find|determine|locate|retrieve|say|tell|help with|be (?:determined|answered))",
    r"(?:found|see) (?:nothing|no (?:mention|information)) (?:about|on|of|relevant)",
    r"(?:unknown|unanswerable|not sure|no idea|not found|(?:data |information )?not available|n/a)\W*$",
    r"(?:this|that|the|your) (?:requested )?(?:question|answer|request|topic|information)(?: you \w+(?: for)?)? "
    r"(?:can ?not|can't|could(?: not|n't)) be (?:answered|determined|found|located)",
    r"(?:this|that|the(?: requested)?) information is(?:(?: not|n't) (?:available|provided)| unavailable)",
    r"(?:this|that|your)(?: \w+)?(?: is|'s| falls| goes| lies) (?:outside|beyond|out of) (?:of )?"
    r"(?:my |(?:\w+ ){1,4}i\b|the scope of the provided)",
)

_CITED_FACT = re.compile(
    r"(?:\w+ ){0,2}(?:documents|knowledge base|results|materials?|data) do(?:es)?(?: not|n't) "
    rf"(?:include|contain|have|list|cover) (?!{_INFORMATION}|any|th(?:is|at|e)\b)"
)

_ABOUT_SOURCES = any_of(
    rf"(?:(?:while|although) )?{_SOURCES}",
    rf"(?:based on|from|given|according to|with) (?:only )?{_SOURCES}(?: alone)?$",
    r"i (?:have )?(?:searched|looked|checked|reviewed|read|went through)",
)
_SILENT_TOO = any_of(
    rf"(?:they |it )?{_SILENT}",
    rf"it(?: is|'s) (?:(?:not possible|impossible) to {_TELL}|unclear|not (?:clear|stated|specified))",
    r".{0,80}(?:can ?not|can't|could(?: not|n't)) be (?:determined|answered|inferred|established)\W*$",
    r".{0,80}(?:is|are)(?: not|n't) (?:mentioned|specified|stated|given)\W*$",
)

ENGLISH = Wording(_could_refuse, _SURE, _LIKELY, _CITED_FACT, _ABOUT_SOURCES, _SILENT_TOO)
