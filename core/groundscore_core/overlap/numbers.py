"""One spelling for each number, so that "3 million", "3,000,000" and "三百万" are the same term."""

import re
from collections.abc import Iterator
from itertools import pairwise

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

# "one", "first" and "second" are left as words: most of the time they count nothing.
NUMBER_WORDS = (
    {word: str(value) for value, word in enumerate(_ONES.split()) if value != 1}
    | {word: str(20 + 10 * at) for at, word in enumerate(_TENS.split())}
    | {
        f"{ten}-{one}": str(20 + 10 * at + value)
        for at, ten in enumerate(_TENS.split())
        for value, one in enumerate(_ONES.split()[1:10], 1)
    }
    | {word: str(value) for value, word in enumerate(_ORDINALS.split(), 3)}
    | {"twice": "2"}
)
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}

DIGITS = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?"

_SCALED_NUMBER = re.compile(
    rf"\b(?:{DIGITS}|{'|'.join(NUMBER_WORDS)})(?: (?:{'|'.join(SCALES)})\b)+", re.IGNORECASE | re.ASCII
)

_HAN_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_MEASURES = "个名位人次年月日号天周岁倍米元吨克斤升层家座台件条种项届所间张本辆只份页站秒度点期级枚艘架门折盒瓶箱晚"
# A lone character is a number only before a measure word: 四川 and 十分 count nothing, and 一个 is an article.
_HAN_NUMBER = re.compile(
    rf"(?=[0-9一二两三四五六七八九十百])(?:(?<![0-9])(?P<digits>{DIGITS}) ?(?P<scale>[百千万亿]{{1,2}})"
    r"(?![米克瓦卡帕焦伏])"
    r"|(?P<percent>百分之)?(?P<han>(?<=百分之)[零一二三四五六七八九十百]{1,9}"
    r"(?:点[零一二三四五六七八九]{1,9})?"
    r"|[一二两三四五六七八九十][〇零一二两三四五六七八九十百千万亿]{1,20}"
    rf"|[二两三四五六七八九十](?=[{_MEASURES}]|小时|分钟|公[里斤顷])|一(?=年|天|周|岁|个月|小时|公[里斤顷])))"
)
_HAN_NUMERAL = re.compile("[一二两三四五六七八九十百千万亿]")
_PARTS = re.compile(r"[〇零一二两三四五六七八九]+|.")


def spell(value: float) -> str:
    return f"{min(value, 1e300):.15g}"


def from_digits(digits: str) -> str:
    whole, _, fraction = digits.replace(",", "").partition(".")
    return ((whole.lstrip("0") or "0") + "." + fraction.rstrip("0")).rstrip(".")


def is_number(term: str) -> bool:
    return "0" <= term[0] <= "9"


def join_scales(terms: list[str]) -> list[str]:
    """Fold "3", "million" into "3000000", and "2", "hundred", "50" into "250"."""
    joined: list[str] = []
    for previous, term in pairwise(["", *terms]):
        if previous == "hundred" and is_number(term) and float(term) < 100:
            joined[-1] = spell(float(joined[-1]) + float(term))
        elif term not in SCALES:
            joined.append(term)
        elif joined and is_number(joined[-1]):
            joined[-1] = spell(float(joined[-1]) * SCALES[term])
        else:
            joined.append(spell(SCALES[term]))
    return joined


def with_arabic_numerals(text: str) -> str:
    return _HAN_NUMBER.sub(_arabic, text) if _HAN_NUMERAL.search(text) else text


def spelled_numbers(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """The numbers that take several words or Chinese characters: the place of each, and how `terms_of` reads it."""
    yield from ((match.span(), _arabic(match)) for match in _HAN_NUMBER.finditer(text))
    yield from ((match.span(), match[0]) for match in _SCALED_NUMBER.finditer(text))


def before_arabic_numerals(text: str, offset: int) -> int:
    """The offset in `text` of what stands at `offset` in `with_arabic_numerals(text)`."""
    for match in _HAN_NUMBER.finditer(text):
        if match.start() >= offset:
            break
        offset += len(match[0]) - len(_arabic(match))
    return offset


def _arabic(match: re.Match[str]) -> str:
    if match["digits"]:
        value = float(match["digits"].replace(",", ""))
        for scale in match["scale"]:
            value *= _HAN_SCALES[scale]
        return f"{min(value, 1e300):.0f}"
    whole, _, fraction = match["han"].partition("点")
    decimals = "." + "".join(str(_HAN_DIGITS[char]) for char in fraction) if fraction else ""
    return f"{_han_value(whole)}{decimals}{'%' if match['percent'] else ''}"


def _han_value(numeral: str) -> int:
    total = section = pending = 0
    last_scale = 1
    for part in _PARTS.findall(numeral):
        if part not in _HAN_SCALES:
            pending = int("".join(str(_HAN_DIGITS[char]) for char in part))
            last_scale = last_scale if len(part) == 1 else 1
            continue
        last_scale = _HAN_SCALES[part]
        if last_scale < 10**4:
            section += (pending or 1) * last_scale
        elif total and total < last_scale:
            total, section = (total + section + pending) * last_scale, 0
        else:
            total, section = total + (section + pending) * last_scale, 0
        pending = 0
    # A bare last digit takes the next place down: 三万五 is 35,000.
    return total + section + pending * max(last_scale // 10, 1)
