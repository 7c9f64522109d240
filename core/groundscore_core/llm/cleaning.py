"""A provider's message, made fit for a permanent record. It may quote the prompt or the key, whole or in part."""

import re

_LONGEST = 400
_GAP = "…"
_QUOTED_RUN = 3
_WORD = re.compile(r"[A-Za-z0-9]+|[^\W_]")
# Addresses, what is long enough to be a key or a part of one, and escapes, which hide the words next to them.
_UNSAFE = re.compile(r"\S*(?:://|@|\*\*\*|\\|\bsk-)\S*|(?=[\w-]*\d)[\w-]*[A-Za-z0-9]{16}[\w-]*")
_GAPS = re.compile(rf"{_GAP}(?:\W*{_GAP})+")
# Alone, these tell nothing about a text, and a message cannot be read without them.
_ORDINARY = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be by can do does for from has have in is it must no not of on only or set that the this "
        "to too use was with you your api effort error invalid key limit max model parameter request schema support "
        "supported tokens value",
    )
)


def cleaned(message: str, user_text: str, key: str | None) -> str:
    """The message without the key, or any word that the users' text holds.

    An ordinary word stays, unless it is part of a quotation.
    """
    message = message.replace(key, _GAP) if key else message
    message = "".join(each if each.isprintable() else " " for each in message[: 4 * _LONGEST])
    message = _UNSAFE.sub(_GAP, message)
    theirs = f" {' '.join(_WORD.findall(user_text)).lower()} "
    found = list(_WORD.finditer(message))
    words = [each[0].lower() for each in found]
    # A quotation may be cut off inside a word, so the start or the end of one counts too.
    quoted = {word for word in set(words) - _ORDINARY if f" {word}" in theirs or f"{word} " in theirs}
    dropped = {at for at, word in enumerate(words) if word in quoted}
    for at in range(len(words) - _QUOTED_RUN + 1):
        if " ".join(words[at : at + _QUOTED_RUN]) in theirs:
            dropped.update(range(at, at + _QUOTED_RUN))
    for at in sorted(dropped, reverse=True):
        message = message[: found[at].start()] + _GAP + message[found[at].end() :]
    return " ".join(_GAPS.sub(_GAP, message).split())[:_LONGEST]
