"""The wording of refusals. Each pattern reads one clause, in lower case and without its markers.

A refusal is about the speaker or the sources ("I can't find", "the documents don't say"), never about the subject.
"""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_ADVERBS = r"(?:(?:\w+ly|also|just|still|therefore|yet) ){0,2}"
_GIVEN = "(?:provided|given|supplied|retrieved|available|attached|above|shared|cited)"
_TEXTS = (
    "(?:sources?|documents?|documentation|context|passages?|texts?|information|excerpts?|materials?|articles?"
    "|results|data|content|snippets?)"
)
_SOURCES = (
    rf"(?:(?:the )?{_GIVEN} (?:\w+ )?{_TEXTS}|(?:the )?(?:search results?|knowledge base)"
    rf"|(?:the )?{_TEXTS} (?:(?:you(?:'ve| have)? )?{_GIVEN}(?: to me| here)?|i (?:have|was given|found|can access))"
    r"|(?:the|these|those|my|your) (?:sources|context|passages|excerpts|documents))"
)
_INFORMATION = r"(?:\w+ ){0,2}(?:information|info|details?|data|answers?|mention|context|knowledge)"
_TELL = (
    "(?:answer|find|locate|provide|give|offer|say|tell|confirm|verify|determine|help|assist|advise|access|comment"
    "|speak|share|disclose|discuss|identify|retrieve|respond|address|comply|fulfil+|do (?:that|this|so)"
    "|be (?:sure|certain)|know|predict|speculate|guess|recommend|browse|make|see|specify|calculate|state)"
)
_CANNOT = (
    r"(?: can ?not| can't| could(?: not|n't)| (?:won't|will not)(?: be able to)?| did(?: not|n't)|'d rather not"
    rf"|(?:'m| am| was|'re| are| were|'ve been| have been) {_ADVERBS}(?:unable|not (?:able|allowed|in a position)) to"
    r"| (?:was|were|have)n't (?:been )?able to)"
)
_SAY = (
    "(?:contain|mention|provide|include|say|specify|state|address|cover|discuss|give|offer|have|answer|indicate"
    "|describe|list|explain|detail|tell)"
)
_SAID = (
    "(?:mentioned|specified|stated|provided|found|available|covered|included|addressed|given|discussed|listed"
    "|present|answered|determined|contained|described|clear)"
)
_SILENT = (
    rf"{_ADVERBS}(?:(?:do|does|did)(?: not|n't) {_ADVERBS}(?:(?:seem|appear) to )?{_SAY}|fails? to {_SAY}|lacks?"
    r"|(?:contains?|provides?|gives?|offers?|makes?|has|have|includes?|says?) (?:no|nothing)"
    r"|(?:is|are) (?:silent|insufficient|irrelevant|unrelated|not (?:enough|sufficient|relevant|related))"
    r"|aren't (?:enough|relevant)|do(?:es)?(?: not|n't) (?:seem|appear) to be (?:about|relevant|related))\b"
)
# Only where a speaker could stand, since "Phase I did not find any" is a fact.
_I = r"(?:^|\b(?:and|so|that|as|because|since|sorry|afraid|unfortunately|but|therefore|now|time|provided) )i"
_IN_SOURCES = rf"(?:in|by|from|within|based on|using|with) (?:any of )?{_SOURCES}"

_ZH_TEXTS = (
    "(?:[资資][料讯訊]|文[档檔献獻件本]|上下文|知[识識][库庫]|(?:搜[索尋]|[检檢]索)[结結]果"
    "|材料|信息|[内內]容|[来來]源|段落)"
)
_ZH_GIVEN = "(?:提供|[给給][出定]?|[现現已]有|已知|[检檢]索到?|[参參]考|上述|以上|[这這]些|目前|[当當]前|掌握)"
_ZH_START = (
    "^(?:因此|所以|故|目前|[暂暫][时時]?|很?抱歉|[对對]不起|[这這](?:一[点點]|[个個][问問][题題])"
    "|手[边邊头頭]|恐怕|也|[虽雖]然|[尽儘]管){0,3}"
)
_ZH_SOURCES = (
    f"(?:{_ZH_GIVEN}的?{_ZH_TEXTS}|{_ZH_START}在?(?:[这這该該]些|相[关關])?"
    "(?:[资資]料|上下文|知[识識][库庫]|文[档檔]|[来來]源|(?:搜[索尋]|[检檢]索)[结結]果))"
)
_ZH_NOT = "(?:[并並均都也还還尚暂暫]|目前|[暂暫][时時]){0,2}(?:[没沒][有能]?|未能?|不|[无無]法?)"
_ZH_CANNOT = "(?:[无無]法|不能|[没沒]有?[办辦]?法|未能|[难難]以|恕[难難]|不便)"
_ZH_TELL = (
    "(?:[回作解]答|[回答][复覆]|[确確][定认認]|提供|[给給得]出|找到|判[断斷]|得知|告[知诉訴]|[帮幫]|[协協]助"
    "|[获獲][取知]|查[到询詢]|核[实實])"
)
_ZH_SAY = "(?:明[确確]|直接|具[体體])?(?:提[及到供]|包含|涉及|[说說]明|[给給]出|[记記][载載]|[载載]明|回答)"
_ZH_INFORMATION = "(?:信息|[资資][讯訊料]|[内內]容|答案|[记記][载載录錄]|[数數][据據]|[说說]明|描述)"
_ZH_I = rf"(?:{_ZH_START}|\s)我(?:目前|[暂暫][时時]?|[现現]在|[也还還并並]|[这這][里裡边邊]|恐怕|[实實]在){{0,2}}"

# Every refusal has a word of each of these two kinds, so most sentences need no closer look.
NEGATION = _any_of(
    r"n(?:o(?:t|ne|thing)?\b|['’]t|either|/a|able|sure|aware|known|answ|suffic|clear)",
    *(
        "lack|silent|irrelevant|unrelated|trouble|difficulty|can only answer|need (?:more|additional|further)",
        "fail",
        "decline",
        "outside",
        "beyond",
        *"不没沒未无無缺难難超",
    ),
)
TOPIC = _any_of(
    r"^.{0,60}$|\b(?:i|we|my|data|texts?|info)\b|[\u3400-\u9fff]",
    "source|document|context|passage|information|answer|result|knowledge|excerpt|article|material|content|snippet",
    "detail|mention|determine|find|found|scope",
)

# These refuse even beside a marker, since models cite the sources that they searched in vain.
SURE = _any_of(
    rf"{_I}(?: \w+ly| also| just| still)?{_CANNOT} {_ADVERBS}{_TELL}\b(?! but\b|[^,]* enough\W*$)",
    rf"{_I} {_ADVERBS}(?:do(?: not|n't) {_ADVERBS}(?:know|have|possess|see|find|provide)"
    "|(?:have|found|see) no|lack|neither)"
    r"\b(?! (?:any )?doubt)",
    rf"{_I}(?: (?:could|can) find no|(?:'m| am) (?:not (?:sure|certain|aware|familiar)|unsure|unaware)"
    r"| (?:must|have to) decline| have(?: not|n't) (?:found|been (?:given|provided)))",
    rf"\b{_SOURCES} {_SILENT}",
    rf"\bn(?:one|either) of {_SOURCES} {_ADVERBS}{_SAY}|\bnothing in {_SOURCES}",
    rf"(?:not|n't) {_ADVERBS}(?:be )?{_SAID} (?:anywhere )?{_IN_SOURCES}|unclear {_IN_SOURCES}",
    rf"\b(?:no|not enough|insufficient) {_INFORMATION}\b.{{0,150}} {_IN_SOURCES}",
    rf"(?:not possible|impossible|unable) to {_TELL}\b.{{0,150}} {_IN_SOURCES}",
    rf"\b(?:answer|information|details?)\b.{{0,80}}(?:not|n't) (?:appear )?in {_SOURCES}",
    rf"\b(?:outside|beyond) (?:of )?the scope of {_SOURCES}",
    r"\bmy search(?:es)? (?:did(?: not|n't) (?:return|find|turn up|yield)|(?:returned|found|turned up|yielded) no)",
)
ZH_SURE = _any_of(
    rf"{_ZH_I}(?:{_ZH_CANNOT}.{{0,20}}{_ZH_TELL}|[没沒]有.{{0,30}}{_ZH_INFORMATION}|不(?:知道|太?清楚|太?[确確]定|了解)"
    "|(?:[没沒]有?|未)[找查看]到|[找查]不到|回答不了|[帮幫]不[了上])",
    rf"{_ZH_SOURCES}(?:[中里裡内內]{_ZH_NOT}(?![能得可允少])|{_ZH_NOT}(?:{_ZH_SAY}|足)|[中里裡]?(?:缺[少乏]|[找查]不到|看不出|查[无無]))",
)

# These could also be facts from a source, so they refuse only where nothing is cited. They open the clause.
LIKELY = _any_of(
    r"(?:(?:so|and|sorry|unfortunately) )?(?:there(?:'s| is| are| was)(?: \w+ly)?"
    rf"(?: no|n't (?:any|enough)| not (?:enough|sufficient)| insufficient)|no|not enough|insufficient) {_INFORMATION}"
    r"(?:\W*$| (?:about|on|regarding|for|of|to answer|as to|explaining|indicating"
    r"|(?:(?:is|was|are|were) )?(?:available|provided|found))\b)",
    r"no (?:relevant |matching )?(?:results|documents|sources|passages|content) (?:(?:were|was) )?"
    r"(?:found|retrieved|match)",
    rf"(?:neither|no) (?:{_GIVEN} )?(?:source|document|passage|excerpt) {_ADVERBS}{_SAY}(?!.* than )",
    # The speaker, a negation and a word of knowing, however they are joined.
    r"i(?:'\w+)? (?!.*\b(?:think|believe|recommend|suggest|advise|enough\W*$))(?:\w+ ){0,2}"
    r"(?:\w+n't|not|cannot|no|trouble|difficulty) .{0,40}\b(?:find|locat|information|answer|reference|mention)",
    r"(?:that|this|it)(?:(?:'s| is) not| isn't) something i\b",
    r"i(?:(?:'d| would)? need (?:more|additional|further) (?:information|context|details)| can only answer)",
    r"(?:(?:the [\w' ]{1,50}|it|this|that) (?:is|are|was)(?: not|n't)|not) (?:mentioned|specified|stated)"
    r"(?:\W*$| (?:who|what|when|where|why|how|whether|if|here|anywhere)\b)",
    rf"(?:the|this|that) (?:source|document|text|passage|article|excerpt) {_SILENT}",
    rf"we(?:{_CANNOT} (?:find|answer|determine)| (?:do(?: not|n't) have|have no) {_INFORMATION})",
    r"(?:so )?(?:unable to|can ?not|can't|could(?: not|n't)) (?:answer|find|determine|be (?:determined|answered))",
    r"(?:found|see) (?:nothing|no (?:mention|information)) (?:about|on|of|relevant)",
    r"(?:unknown|unanswerable|not sure|no idea|not found|n/a)\W*$",
    r"(?:this|that|the|your) (?:question|answer|request|topic) (?:can ?not|can't) be (?:answered|determined|found)",
    r"(?:this|that|the(?: requested)?) information is(?: not|n't) (?:available|provided)",
    r"(?:this|that|your)(?: \w+)?(?: is|'s| falls) (?:outside|beyond|out of) (?:of )?"
    r"(?:my |the scope of (?:my|the provided|what i))",
    rf"{_ZH_START}(?:根[据據].{{0,12}})?{_ZH_CANNOT}(?:[为為向][您你]|直接|[准準][确確]|[从從].{{1,12}}中|根[据據].{{1,12}})?"
    rf"(?:[回作解]答|(?:提供|[给給得]出|找到|[获獲]取).{{0,20}}{_ZH_INFORMATION}"
    "|(?:[确確]定|得知|判[断斷])(?!.*(?:不得|不能|[应應须須]|[时時的]$)))",
    rf"{_ZH_START}(?:{_ZH_NOT}(?:(?:找|查[询詢]?|[检檢搜]索)到|[发發][现現]任何|[相有][关關]|足[够夠]|[关關][于於])|[找查]不到|查[无無])"
    rf".{{0,30}}{_ZH_INFORMATION}(?!的)",
    rf"{_ZH_START}(?:(?:不知道|不清楚|{_ZH_INFORMATION}不足)\W*$|.{{0,8}}超出了?我(?:的|能))",
    rf"{_ZH_START}[这這该該]?[份篇]?(?:文[件本章]?|原文|材料)[中里裡]?{_ZH_NOT}(?:明[确確])?"
    "(?:提[及到]|[说說]明|[给給]出)",
    # A negation beside "this question" or "your question".
    r"(?=.*(?:[这這][个個一]|[该該此]|[您你]的)[问問][题題])"
    r".*(?:(?:[无無]法|不能|[没沒]有).{0,14}[回作解]答"
    r"|[与與和][您你]的[问問][题題][无無][关關]|不在.{0,8}[库庫务務答].?[范範][围圍])",
    rf"(?:[这這]方面|相[关關])的?{_ZH_INFORMATION}我.{{0,4}}[没沒]有",
)

# "The knowledge base does not include old pages [1]" is a cited fact about a product.
CITED_FACT = re.compile(
    r"(?:the )?(?:documents|knowledge base|search results) do(?:es)?(?: not|n't) (?:include|contain|have|list|cover)"
    rf" (?!{_INFORMATION}|anything|th(?:is|at)\b)"
)
# "The documents cover the ferry, but don't give the depth": the second clause leans on the first one's subject.
ABOUT_SOURCES = _any_of(
    rf"(?:(?:while|although) )?{_SOURCES}",
    rf"(?:based on|from|given|according to) {_SOURCES}$",
    rf"所?{_ZH_SOURCES}中?(?:只|[仅僅]|主要)",
)
SILENT_TOO = _any_of(
    rf"(?:and )?(?:they |it )?{_SILENT}",
    rf"it(?: is|'s) (?:(?:not possible|impossible) to {_TELL}|unclear|not (?:clear|stated|specified))",
    _ZH_NOT + _ZH_SAY,
)
