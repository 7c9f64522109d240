"""The instructions that annotators follow unless a sample has its own: the labels as docs/metrics.md defines them."""

import hashlib

GUIDELINE = """\
Does the source text support the claim? Read the claim in its context: the question, and the headings, lead-in and \
parent items above it.
SUPPORTED: the text states all that the claim asserts, in any wording, or that follows from the text and the \
question's own figures by plain arithmetic or conversion of units. A claim that asserts nothing is supported.
PARTIAL: the text states some of it and contradicts none. A dropped hedge or condition goes here.
NOT_SUPPORTED: the text states none of it, or contradicts any of it, as a wrong number, name, date or negation does.
Being true in the world counts for nothing. Take several sources together.

来源文本是否支持该陈述？请结合语境理解陈述：问题，以及陈述上方的标题、引导句和上级条目。
支持（SUPPORTED）：文本说明了陈述所断言的全部内容，措辞可以不同；或者由文本和问题本身给出的数字，\
经简单计算或单位换算即可得出。没有断言任何内容的陈述也算支持。
部分支持（PARTIAL）：文本说明了其中一部分，且没有任何矛盾。漏掉“可能”之类的限定语或前提条件，属于这一类。
不支持（NOT_SUPPORTED）：文本完全没有说明，或与其中任何一部分矛盾，例如数字、名称、日期或否定有误。
陈述在现实中是否属实，不作为依据。有多个来源时，合在一起看。
"""

# A sample keeps the wording that it was drawn with. These are the SHA-256 of the earlier standard ones.
_EARLIER = ("ea516a17311393682472dbc665192e3736f264a38e6976dce0da9e14763456cb",)


def is_standard(guideline: str) -> bool:
    """Whether it is ours, and so has an English paragraph and then a Chinese one that says the same."""
    return guideline == GUIDELINE or hashlib.sha256(guideline.encode()).hexdigest() in _EARLIER
