"""Sentences that assert nothing: greetings, lead-ins, transitions, questions and closing offers.

A sentence dropped here is hidden from the score, so each pattern describes the whole sentence, or an opening that
no assertion has.
"""

import re

_COURTESY = (
    r"(?:hi|hello|hey|greetings)(?: there)?|good (?:morning|afternoon|evening|luck)|sure(?: thing)?|certainly"
    r"|of course|absolutely|ok(?:ay)?|alright|got it|no problem|you're welcome|well|(?:best|kind) regards"
    r"|(?:(?:that's|that is|this is|what) an? )?(?:really |very )?(?:great|good|excellent|interesting) question"
    r"|(?:thanks|thank you)(?: (?:so|very) much)?(?: for (?:asking|reaching out|contacting us|(?:your|the) \w+))?"
    r"|(?:i(?:'m| am) |we(?:'re| are) )?(?:so |very |really )?(?:sorry|afraid)"
    r"(?: (?:for|about) (?:that|(?:the|any) \w+)| to hear[^,]{0,80})?"
    r"|(?:i |my )?apolog(?:i[sz]e|ies)(?: (?:for|if) [^,]{1,60})?|unfortunately|regrettably|however|again"
    r"|(?:i(?:'d| would|'m| am) (?:be )?)?(?:happy|glad) to (?:help|assist|explain)(?: you)?(?: with (?:that|this))?"
    r"|(?:i'm )?glad i could help[^,]{0,150}|i understand(?: (?:your|the) \w+)?"
    r"|i wish i could(?: help| say| tell you)?"
    r"|i can help(?: you)?(?: with (?:that|this))?|have a (?:great|nice|good) \w+|enjoy your \w+"
    r"|(?:i )?hope (?:this|that|it)(?: \w+)? (?:helps?|helped|answers|clarifies|clears|(?:is|was) "
    r"(?:helpful|useful))[^,]{0,40}"
    r"|in (?:summary|short|conclusion)|to (?:sum up|summari[sz]e)|that's (?:all|it)|now|next|first|moving on"
    r"|[您你]好|嗨|好的|[当當]然(?:可以)?|[没沒][问問][题題]|不客[气氣]|(?:很|非常|十分|[实實]在)?(?:抱歉|[遗遺]憾)"
    r"|[对對]不起|不好意思|很?抱歉[没沒未]能?[帮幫].{0,4}"
    r"|(?:[这這]是)?一?[个個]?(?:很|非常)?好的?[问問][题題]|(?:非常)?(?:[谢謝]{2}|感[谢謝])(?:[您你]的?.{0,4})?"
    r"|很(?:高[兴興]|[乐樂]意).{0,10}|希望(?:[这這]|以上|上述|我的|能|[对對]).{0,20}(?:[帮幫].{0,4}|有用|[问問][题題]?)"
    r"|祝[您你].{0,12}|[总總]之|[综綜]上所述|[总總][结結]一下"
)
_ONLY_COURTESIES = re.compile(rf"(?:(?>(?:{_COURTESY})(?:[^\w']+|$)))+")
_COURTESIES_FIRST = rf"(?:(?:{_COURTESY})[,，!！ —-]+){{0,3}}"
_OFFER = re.compile(
    rf"{_COURTESIES_FIRST}(?:(?:please |just )?(?:let me know|(?:feel free|do(?:n't| not) hesitate) to "
    r"(?:ask|reach out|let me|contact (?:me|us)))"
    r"|(?:if|should) (?:you|there)\b.{0,150}\b(?:let me know|just ask|feel free to (?:ask|reach|share|provide)"
    r"|hesitate to (?:ask|reach)|i(?:'d| would|'ll| will|'m| am| can| may| could) )"
    r"|i(?:'d| would|'ll| will|'m| am) (?:be )?(?:happy|glad|here) to (?:help|assist)"
    r"|(?:let me|let's|let us|i'll|i will) (?:now |briefly |first )?"
    r"(?:explain|break|walk|look|take a|go (?:through|over)"
    r"|start|begin|dive|turn|move|explore|summari[sz]e|check|see|review|compare|help|outline)\b"
    r"(?:(?!why|because)[^:,\d])*$"
    r"|(?:here(?:'s| is| are)|(?:below|the following) (?:are|is(?=.*(?:summary|overview|list|table|answer|example)))) "
    r"(?:(?!\b(?:which|because|since|is|are|was|has)\b)[^:,])*$"
    r"|(?:that said, )?there are (?:a few|several|some|two|three|four) (?:\w+ )?(?:things|points|caveats|reasons)"
    r"(?: to (?:know|note|consider|keep in mind)| for (?:this|that))?\W*$"
    r"|[^:,\d]{0,60} (?:is|are) (?:as follows|(?:listed|shown|summari[sz]ed|described) below)\W*$"
    r"|(?:如果?|若)[您你]?[还還]?(?:有|需|想|能).{0,40}(?:告[诉訴知]我|[问問]我|提[问問]|我(?:可以|[会會将將]|很)"
    r"|[随隨][时時].{0,6}$)"
    r"|(?:[欢歡]迎|[请請])(?:[您你]?[随隨][时時]|[继繼][续續])(?:向我)?"
    r"(?:提[问問出]|告[诉訴]我|[问問]我|咨[询詢]|[联聯][系繫絡]我)"
    r"|(?:以下[是为為]|(?:以下|下面)[将將我]|下面[是为為](?=.*"
    r"(?:信息|[资資][讯訊]|介[绍紹]|[总總][结結]|步[骤驟]|[说說]明|回答|示例)))[^，：:]*$|以上"
    r"(?:就?是|[为為])[^，：:]*$|[^，：:\d]{0,30}如下(?:所示)?\W*$"
    r"|(?:接下[来來]|[现現]在|首先)?，?(?:[让讓]我[们們]?|我[们們]?[来來将將])[来來]?"
    r"(?:看|[为為][您你]|介[绍紹]|分析|了解|解[释釋答])[^，：:]*$)"
)
_ANNOUNCES = re.compile(rf"{_COURTESIES_FIRST}(?:here(?:'s| is| are)|below|the following|以下|下面)")
_INTRODUCTORY = re.compile(
    r"(?:to|for|if|when|before|after|as|in order|based on|according to|regarding|about|from|given|with|without"
    r"|you(?:'re| are)? ask\w+|(?:the|your) question|depending|upon|since|because|due to|at (?:this|the) "
    r"(?:time|moment))\b"
    r"|根[据據]|依[据據]|基[于於]|[关關对對至由][于於]|有[关關]|[针針][对對]|如果|若|要|[为為]了|作[为為]|就|[从從]"
    r"|[经經][过過查]|[综綜]合"
    r"|在.*[中里裡时時]$|.*(?:方面|[来來][说說看]|而言|[问問][题題])$"
)
_FINITE = re.compile(r"\d|\b(?:is|are|was|were|has|have|had|\w{3,}ed)\b|[\u3400-\u9fff]{7}")
_FACT_THEN_LIST = re.compile(r"\b(?:is|was|were|\w{3,}ed)\b[^,]* (?:and (?:has|is|offers|includes)|because)\b")
_FIGURE = re.compile(r"[$€£¥]\d|\d ?[%元]|\b(?:was|were|\w{3,}ed) (?:in|on|by|to) \d")
_POINTS_AHEAD = re.compile(r"follow|these|below|(?:are|include|were):$|如下|以下|包括")
_COMMA = re.compile(r", |[，;；]")
_ADVICE = re.compile(
    rf"{_COURTESIES_FIRST}(?:(?:for|to|if|如果?|若)[^,，]{{1,120}}[,，] ?)?"
    rf"(?:(?:please|kindly) |you (?:may|might|could|can|should|will|would|need to)"
    r"(?: (?:want|wish|need|have) to)?(?: also)?(?: try)? |i(?:'d| would)? (?:recommend|suggest|advise) (?:that )?"
    r"(?:you )?"
    r"|it(?:'s| is| would be| may be) (?:best|advisable|recommended|helpful) to |try |consider )?"
    r"(?:check|consult|contact|refer|ask|provid|rephras|clarify|specify|search|look|reach|seek|shar|try"
    r"|(?:talk|speak)(?:ing)? (?:to|with)|get(?:ting)? in touch|upload(?= (?:the|a|your) )|giv(?=e me)"
    r"|(?:visit|find)(?=.*(?:site|page|online|search)))(?:e|ing)?\b"
    r"|(?:(?:如|若)[^，]{1,40}，)?我?[您你]?(?:[请請]|麻[烦煩]|建[议議]|可以?)[您你]?(?:直接|[尝嘗][试試])?"
    r"(?:查[阅閱询詢看]|[咨諮][询詢]|[询詢]?[问問]|洽|[联聯][系繫絡]|[参參]考|提供|[访訪][问問]|[补補]充|[换換]|前往官|向|通[过過])"
    r"|.{0,6}[您你][转轉][接交].{0,2}(?:人工|客服)"
    r"|(?:an?|our|one of our) (?:\w+ )?(?:agent|colleague|representative|team)s? "
    r"(?:will|can|may) |(?:let me|i'll|i will|i can) (?:connect|transfer|put|pass|escalate|forward)\b"
    r"|i(?:'d| would) (?:only |just )?be (?:guessing|speculating)|you (?:may|might|could|can) (?:also )?try\b"
    r"|(?:[让讓]?我[们們])?[换換][个個][话話][题題]"
    r"|我?已?[经經]?(?:[翻查][阅閱看找遍]|[检檢搜]索)[了过過][^，]{0,20}$"
    r"|i(?:'ve| have)? (?:searched|looked|checked|reviewed|read|went through)[^,]{0,50}$"
    r"|i can (?:only )?(?:help|assist|answer|try)|i(?:'m| am) (?:just |only )?(?:an ai|a language model|not an? )"
    r"|(?:they|it|(?:the|these) (?:\w+ )?(?:sources?|documents?|context|passages?|results|texts?|information)"
    r"(?: provided)?)"
    r" (?:(?:only|mainly|primarily|mostly) (?:discuss|cover|describe|focus|deal|talk|address|concern)|"
    r"(?:discuss|focus|cover)\w* "
    r"|describes? (?!.*\b(?:as|how|that)\b)|(?:is|are) (?:only |all )?about \D|(?:only )?(?:provide|contain)s? "
    r"(?:\w+ )?information)"
    r"|.{0,6}(?:[资資]料|文[档檔件章]|上下文|[内內]容)中?(?:只|[仅僅]|主要)"
    r"(?:提[到及供]|涉及|介[绍紹]|[讨討][论論]|涵[盖蓋]|包含)"
)
_LONGEST_ASIDE = 300
_LONGEST_LEAD_IN = 220


def normalised(claim: str) -> str:
    return claim.lower().replace("’", "'")


def is_courtesy(text: str) -> bool:
    return len(text) <= _LONGEST_ASIDE and bool(_ONLY_COURTESIES.fullmatch(text))


def is_introductory(clause: str) -> bool:
    """Whether a clause only sets up the next, as "Based on the sources" does."""
    return is_courtesy(clause) or bool(_INTRODUCTORY.match(clause))


def is_aside(text: str) -> bool:
    """Whether a normalised sentence that cites nothing also asserts nothing."""
    if text.endswith(("?", "？")):
        return not text.startswith(("did you know", "你知道", "您知道"))
    if len(text) > _LONGEST_ASIDE:
        return False
    if text.endswith((":", "：")):
        return _is_lead_in(text)
    return is_courtesy(text) or bool(_OFFER.match(text))


def _is_lead_in(text: str) -> bool:
    if _ANNOUNCES.match(text):
        return True
    *earlier, last = _COMMA.split(text)
    asserts = any(_FINITE.search(clause) and not is_introductory(clause) for clause in earlier)
    states_fact = _FACT_THEN_LIST.search(text) or (_FIGURE.search(last) and not _POINTS_AHEAD.search(last))
    return len(text) <= _LONGEST_LEAD_IN and not asserts and not states_fact


def follows_up_refusal(text: str) -> bool:
    """Whether a sentence says where else to ask, or what the sources cover. Beside a refusal, it is part of it."""
    return not any(map(str.isdigit, text)) and bool(_ADVICE.match(text))
