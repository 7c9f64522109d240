"""Telling a refusal from a statement that merely holds "cannot", and finding what a refusal still asserts.

A refusal is about the speaker or the sources ("I can't find", "the documents don't say"), never about the subject.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from groundscore_core.reading.asides import is_introductory, normalised
from groundscore_core.reading.blocks import Span
from groundscore_core.reading.view import HIDDEN, MARKER

_ADVERBS = r"(?:(?:\w+ly|also|just|still|therefore|yet) ){0,2}"
_GIVEN = "(?:provided|given|supplied|retrieved|available|attached|above|shared|cited)"
_TEXTS = "(?:sources?|documents?|documentation|context|passages?|texts?|information|excerpts?|materials?|articles?|results|data|content|snippets?)"
_SOURCES = (
    rf"(?:{_GIVEN} (?:\w+ )?{_TEXTS}|{_TEXTS} (?:(?:you(?:'ve| have)? )?{_GIVEN}|i (?:have|was given|found|can access))"
    r"|search results?|knowledge base|(?:the|these|those|my|your) (?:sources|context|passages|excerpts|documents))"
)
_INFORMATION = r"(?:information|info|details?|data|answers?|mention|context|knowledge)"
_TELL = (
    "(?:answer|find|locate|provide|give|offer|say|tell|confirm|verify|determine|help|assist|advise|access|comment"
    "|speak|share|disclose|discuss|identify|retrieve|respond|address|comply|fulfil+|do (?:that|this|so)|be (?:sure|certain)"
    "|know|predict|speculate|recommend|browse|make|see|specify|calculate|state)"
)
_CANNOT = (
    rf"(?: can ?not| can't| could(?: not|n't)| won't(?: be able to)?| will not(?: be able to)?| did(?: not|n't)"
    rf"|(?:'m| am| was|'re| are| were|'ve been| have been) {_ADVERBS}(?:unable|not (?:able|allowed|permitted|in a position)) to"
    r"| (?:was|were|have)n't (?:been )?able to)"
)
_SAY = "(?:contain|mention|provide|include|say|specify|state|address|cover|discuss|give|offer|have|answer|indicate|describe|list|explain|detail|tell)"
_SILENT = (
    rf"{_ADVERBS}(?:(?:do|does|did)(?: not|n't) {_ADVERBS}(?:(?:seem|appear) to )?{_SAY}|fails? to {_SAY}|lacks?"
    rf"|(?:contains?|provides?|gives?|offers?|makes?|has|have|includes?|says?) (?:no|nothing)|(?:is|are) (?:silent|insufficient|not (?:enough|sufficient)))\b"
)
_ZH_SOURCES = "(?:[资資]料|文[档檔献獻件本]|上下文|知[识識][库庫]|(?:搜[索尋]|[检檢]索)[结結]果|材料|信息|[资資][讯訊]|[内內]容|[来來]源|段落)"
_ZH_GIVEN = "(?:提供|[给給][出定]?|[现現已]有|已知|[检檢]索到?|[参參]考|上述|以上|[这這]些|目前|[当當]前|相[关關]|掌握)"
_ZH_NOT = "(?:[并並均都也还還尚暂暫]|目前|[暂暫][时時]){0,2}(?:[没沒]有?|未能?|不|[无無]法?)"
_ZH_CANNOT = "(?:[无無]法|不能|[没沒][办辦]?法|[没沒]有[办辦]法|未能|[难難]以|不便)"
_ZH_TELL = "(?:回答|作答|解答|回[复覆]|答[复覆]|[确確][定认認]|提供|[给給]出|找到|判[断斷]|得知|告[知诉訴]|[帮幫]|[协協]助|[获獲][取知]|查[到询詢]|得出|核[实實])"
_ZH_INFORMATION = "(?:信息|[资資][讯訊料]|[内內]容|答案|[记記][载載录錄]|[数數][据據]|[说說]明)"
_ZH_START = "^(?:因此|所以|故|目前|[暂暫][时時]?|很?抱歉|[对對]不起|[这這](?:一[点點]|[个個][问問][题題])|恐怕|也|[虽雖]然|[尽儘]管){0,3}"

# These refuse even beside a marker, since models cite the sources that they searched in vain.
_SURE = re.compile(
    rf"(?:^|\b(?:and|so|that|as|because|since|sorry|afraid|unfortunately|but|therefore|sadly|now|time|provided|information|context) )i(?:(?: \w+ly| also| just| still)?{_CANNOT} {_ADVERBS}{_TELL}\b(?! but\b|[^,]* enough\W*$)"
    rf"| {_ADVERBS}(?:do(?: not|n't) {_ADVERBS}(?:know|have|possess|see|find)|have no|found no|see no|lack|neither)\b(?! (?:any )?doubt)"
    r"| (?:could|can) find no|(?:'m| am) (?:not (?:sure|certain|aware|familiar)|unsure|unaware)| (?:must|have to) decline"
    r"| (?:have not|haven't) (?:found|been (?:given|provided)))"
    rf"|\b{_SOURCES}(?: \w+)? {_SILENT}|\bn(?:one|either) of (?:the )?{_SOURCES} {_ADVERBS}{_SAY}|\bnothing in (?:the )?{_SOURCES}"
    rf"|(?:\bnot|n't) {_ADVERBS}(?:be )?(?:mentioned|specified|stated|provided|found|available|covered|included|addressed|given"
    rf"|discussed|listed|present|answered|determined|contained|described) (?:anywhere )?(?:in|by|from|within|based on|using|with) (?:any of )?(?:the )?{_SOURCES}"
    rf"|\b(?:no|not enough|insufficient) (?:\w+ ){{0,2}}{_INFORMATION}\b.{{0,150}} (?:in|from|within) (?:the )?{_SOURCES}"
    rf"|(?:not possible|impossible|unable) to {_TELL}\b.{{0,150}} (?:in|from|based on|with) (?:the )?{_SOURCES}"
    rf"|(?:{_ZH_START}|[，\s])我(?:目前|[暂暫][时時]?|[现現]在|也|[还還并並]|[这這][里裡边邊]|恐怕|[实實]在){{0,2}}"
    rf"(?:{_ZH_CANNOT}.{{0,20}}{_ZH_TELL}|不(?:知道|太?清楚|太?[确確]定|了解)|[没沒]有?(?:找|查|看)到|未(?:找|查)到|[找查]不到|回答不了|[帮幫]不[了上]"
    rf"|[没沒]有.{{0,30}}{_ZH_INFORMATION})"
    rf"|(?:{_ZH_GIVEN}的?{_ZH_SOURCES}|{_ZH_START}在?(?:[资資]料|上下文|知[识識][库庫]|文[档檔]|(?:搜[索尋]|[检檢]索)[结結]果))"
    rf"(?:[中里裡内內]{_ZH_NOT}(?!能|得|可|允|少)|{_ZH_NOT}(?:明[确確]|直接|具[体體])?(?:提[及到供]|包含|涉及|[说說]明|足|[给給]出|[记記][载載]|回答)|[中里裡]?(?:缺[少乏]|找不到))"
)
# These could also be facts from a source, so they refuse only where nothing is cited.
_LIKELY = re.compile(
    rf"^(?:(?:so|and|sorry|unfortunately) )?(?:(?:there(?:'s| is| are| was)(?: \w+ly)?(?: no|n't (?:any|enough)| not (?:enough|sufficient)| insufficient)"
    rf"|no|not enough|insufficient) (?:\w+ ){{0,2}}{_INFORMATION}"
    r"(?:\W*$| (?:about|on|regarding|for|of|to answer|as to|available|provided|found|(?:is|was|are|were) (?:available|provided|found|given))\b)"
    r"|no (?:relevant )?(?:results|documents|sources) (?:were )?found"
    rf"|(?:the|this|that) (?:source|document|text|passage|article|excerpt) {_SILENT}"
    rf"|we(?:{_CANNOT} (?:find|answer|determine)| (?:do(?: not|n't) have|have no) (?:\w+ ){{0,2}}{_INFORMATION})"
    r"|(?:unable to|can ?not|can't|could(?: not|n't)) (?:answer|find|determine|be (?:determined|answered))|(?:unknown|unanswerable|not sure|no idea|not found|n/a)\W*$"
    r"|(?:this|that|the|your) (?:question|answer|request|topic) (?:can ?not|can't) be (?:answered|determined|found)"
    r"|(?:this|that|the(?: requested)?) information is(?: not|n't) (?:available|provided)"
    r"|(?:this|that|your)(?: \w+)?(?: is|'s| falls) (?:outside|beyond|out of) (?:of )?(?:my |the scope of (?:my|the provided|what i)))"
    rf"|{_ZH_START}(?:根[据據].{{0,12}})?(?:{_ZH_CANNOT}(?:[为為向][您你]|直接|准[确確]|[从從].{{1,12}}中|根[据據].{{1,12}})?(?:回答|作答|解答|(?:[确確]定|得知|判[断斷])(?!.*(?:不得|不能|[应應]|[须須]|[时時]$|的$))|(?:提供|[给給]出|找到).{{0,20}}{_ZH_INFORMATION})"
    rf"|{_ZH_NOT}(?:找到|查[询詢]?到|[检檢]索到|搜[索尋]到|相[关關]|足[够夠]|[关關][于於]|有[关關]).{{0,30}}{_ZH_INFORMATION}|[找查]不到.{{0,30}}{_ZH_INFORMATION}"
    rf"|(?:不知道|不清楚|{_ZH_INFORMATION}不足)\W*$|文(?:中|件中?|本中?|章中?){_ZH_NOT}提[及到])"
    r"|超出了?我的"
)
_NEGATION = re.compile(
    r"n(?:o(?:t|ne|thing)?\b|['’]t|either|/a|able|sure|aware|known|answ|suffic)|lack|silent|fail|decline|outside|beyond"
    r"|不|没|沒|未|无|無|缺|难|難|超出"
)
# "The documents cover the ferry, but don't give the depth": the second clause borrows the first one's subject.
_ABOUT_SOURCES = re.compile(
    rf"(?:(?:while|although) )?(?:the )?{_SOURCES}|{_ZH_GIVEN}?的?{_ZH_SOURCES}中?(?:只|[仅僅]|主要)"
)
_SILENT_TOO = re.compile(rf"(?:and )?(?:they |it )?{_SILENT}|{_ZH_NOT}(?:提[及到供]|包含|涉及|[说說]明)")
_QUOTATION = re.compile(r""""[^"]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」""")
_REPORTED = re.compile(r"(?:\b(?:said|says|wrote|replied|replies|responds|reads|told \w+)|[说說道称稱示])$")
_CLAUSE_END = re.compile(
    r"(?:, |[;，；—]| [-–] |: |：)[\s\x02]*| (?=(?:but|however|although|though) )| (?=and i )", re.IGNORECASE
)
_CONTRAST = re.compile(
    r"(?:(?:but|however|although|though|yet|nevertheless|that said|only that|except that)\b|但是?|不[过過]|然而|可是)[\s,，]*",
    re.IGNORECASE,
)
_CONDITION = ("if ", "when ", "unless ", "where ", "如果", "若", "假如", "一旦")
_CONCESSION = re.compile(r"(?:while|although|(?:even )?though) ")
_NEW_SUBJECT = re.compile(r"(?:and |because |since |as )?(?:the|it|they|there|this|these|i|you|we|he|she)\b")
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|can|will)\b|^(?:and )?(?:it|they|he|she) ")
_CARRIES_ON = re.compile(r"因[为為]|[欢歡]迎|[无無]法|因此|所以|也|或|以及|包括|例如|比如|更|[请請]|建[议議]")
_LONGEST_CLAUSE = 500


def asserting_parts(view: str, start: int, end: int, is_cited: Callable[[int, int], bool]) -> list[Span] | None:
    """None if the sentence holds no refusal. Otherwise its parts that still assert something, if any."""
    text = view[start:end]
    if not _NEGATION.search(text.lower()):
        return None
    text = _QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), text)
    edges = [0, *(match.end() for match in _CLAUSE_END.finditer(text)), len(text)]
    clauses = [(start + left, start + right, _bare(text[left:right])) for left, right in pairwise(edges)]
    about_sources = len(clauses) > 1 and bool(_ABOUT_SOURCES.match(clauses[0][2]))
    refusing = [_refuses(clause, is_cited(left, right), about_sources) for left, right, clause in clauses]
    if not any(refusing):
        return None
    first = refusing.index(True)
    if first and _REPORTED.search(clauses[first - 1][2]):
        return None
    parts: list[Span] = []
    asserting = any(_asserts(clause, is_cited(left, right)) for left, right, clause in clauses[:first])
    conceding = bool(_CONCESSION.match(clauses[first][2]))
    for (left, right, clause), refuses in zip(clauses, refusing, strict=True):
        if refuses:
            asserting = False
        elif not asserting and left > clauses[first][0]:
            asserting = _turns_to_assert(view[left - 2 : left], clause, conceding, is_cited(left, right))
        if asserting:
            parts.append((parts.pop()[0] if parts and parts[-1][1] == left else left, right))
    return [_trimmed(view, left, right) for left, right in parts]


def _bare(clause: str) -> str:
    words = normalised(clause[:_LONGEST_CLAUSE]).replace(MARKER, "").replace(HIDDEN, "").split()
    return " ".join(words).strip(" ,;:，；：—–-")


def _refuses(clause: str, cited: bool, about_sources: bool) -> bool:
    if not _NEGATION.search(clause):
        return False
    if linking := _CONTRAST.match(clause) or _CONCESSION.match(clause):
        clause = clause[linking.end() :]
    if clause.startswith(_CONDITION):
        return False
    if about_sources and _SILENT_TOO.match(clause):
        return True
    return bool(_SURE.search(clause) or (not cited and _LIKELY.search(clause)))


def _asserts(clause: str, cited: bool) -> bool:
    long_enough = clause.count(" ") >= 2 if clause.isascii() else len(clause) >= 5
    return (cited or long_enough) and not is_introductory(clause)


def _turns_to_assert(separator: str, clause: str, conceding: bool, cited: bool) -> bool:
    """Whether a clause after a refusal starts an assertion, rather than going on with what could not be found."""
    if _CONTRAST.match(clause):
        return True
    if "，" in separator or "；" in separator:
        return cited or not (_CARRIES_ON.match(clause) or is_introductory(clause))
    if conceding:
        return not clause.startswith(("or ", "and ", "such as ")) and clause.count(" ") >= 2
    if ";" in separator or not _NEW_SUBJECT.match(clause):
        return ";" in separator
    if clause.startswith(("because ", "since ", "as ")):
        return cited
    return bool(_VERB.search(clause)) or (cited and clause.count(" ") >= 3)


def _trimmed(view: str, start: int, end: int) -> Span:
    contrast = _CONTRAST.match(view, start, end)
    start = contrast.end() if contrast else start
    return start, start + len(view[start:end].rstrip(" ,;:，；：—–-"))
