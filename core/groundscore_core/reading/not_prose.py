"""The first view of an answer, without code, maths and reasoning, so that nothing in them is taken for a marker."""

import re

from groundscore_core.reading.view import HAN, HIDDEN, LITERAL
from groundscore_schemas.reading import SetAside, SetAsideReason

# ChatGPT's exports put the private-use characters round the text that a marker cites.
_CONTROLS = re.compile("[\x00-\x03\r\u200b\u2028\u2029\ufeff\ue203-\ue206]")
_CONTROL_VIEW = {"\r": "\n", "\u2028": "\n", "\u2029": "\n"}
_THINK = "think|thinking|thought|reasoning|scratchpad|THINK|THINKING"
_NOT_PROSE = re.compile(
    rf"""(?=[`~<$\\\#])(?:
      (?P<fence>(?<!`)`{{3,}}+|(?<!~)~{{3,}}+)(?P<language>[\w+\#./:=\ "{{}}-]{{0,60}})(?:\n|\Z)
    | (?P<reasoning>
          (?<![^\n])<(?P<opened>{_THINK})>.*?(?:</(?P=opened)>|\Z)
        | <(?P<tag>{_THINK})\b[^<>]{{0,200}}>(?:(?!<(?P=tag)\b).)*?</(?P=tag)>
        | <details(?=[^<>]{{0,300}}?(?:"reasoning"|>\s{{0,20}}<summary>(?:<\w+>){{0,3}}[^<]{{0,20}}?
            (?i:thought\ for|(?:thinking|thought|reasoning)(?!s?(?:\ [a-z]+){{2}})|思考|思[维維]|推理)))
          (?:(?!<details).)*?(?:</details>|\Z)
        | <\|channel\|>(?:analysis|commentary).*?(?:<\|end\|>|(?=<\|channel\|>)|\Z))
    | (?P<block><(?P<code_tag>pre|script|style)\b[^<>]{{0,200}}>(?:(?!<(?P=code_tag)\b).)*?</(?P=code_tag)>)
    | (?P<markup><!--(?:(?!<!--).)*?-->|<\|(?:start\|>assistant|channel\|>final|(?:message|end|return)\|>))
    | (?P<reasoning_end></(?:{_THINK})>(?!\ [a-z]|[.,;。，]))
    | (?P<marker>\#\#\d+\$\$|\\\[[\d,\ ^-]+\\\]|\\[$`])
    | (?<!`)(?P<ticks>`{{1,3}}+)(?P<code>(?:[^`\n]|(?!(?P=ticks))`)+)(?P=ticks)
    | <code>(?P<html_code>(?:(?!<code>).)*?)</code>
    | \$\$(?![)）.,])(?=[^$]*?[\\=^_+]|\n|\w)[^$]+\$\$
    | \\\[(?:(?!\\\[).)+?\\\] | \\\((?:(?!\\\().)+?\\\)
    | \\begin\{{(?P<environment>[a-z*]+)\}}(?:(?!\\begin\{{(?P=environment)).)*?\\end\{{(?P=environment)\}}
    | (?<![0-9A-Za-z$])\$(?![\s$])(?:(?!\.\ )[^$\n{HAN}])+(?<![\s(/-])\$(?!\d)
    )""",
    re.VERBOSE | re.DOTALL,
)
# What is left of gpt-oss's channels once a server has dropped their special tokens.
_BARE_CHANNELS = re.compile(r"\s*analysis.*?assistantfinal", re.DOTALL)
# A text that was escaped once too often on its way into a file has a backslash and an n for each line break.
# Paths and talk of separators have them too, so one must follow a sentence or open a list's item or a heading.
_ESCAPED_BREAKS = re.compile(
    rf"(?<=[.!?。！？\]】*])(?:\\n)++(?=[A-Z0-9{HAN}*]|$)|(?<!\\n)(?:\\n)++(?=[-*] |\d\. |#{{1,6}} )"
)
_INDENTED = re.compile(r"\n\n(?:(?: {4}|\t)[^\n]*(?:\n|\Z))+")
_CODE_SIGN = re.compile(r"[={}]|\w\(|;$", re.MULTILINE)
_PROSE_SIGN = re.compile(r"[.。!?](?: ?\[\d+\])*$|[a-z] \[\d+\]$|^[ \t]*(?:[-*+•]|\d+[.)]) ", re.MULTILINE)
_LINE = re.compile(r".+")
_SENTENCE_END = re.compile(rf"(?:[^\W\d] \S.*?|[{HAN}]\S*?)(?:[.。！](?: ?\[\d+\])*|(?<![:=,]) ?\[\d+\])$")
_COMMENT = re.compile(r"\s*(?:#|//|--|/\*|[\"'])")
_ITEM_OR_ROW = re.compile(r"\s*(?:[-*+•] |\d+[.)] |\|)")
_LANGUAGE_LINE = re.compile(r"[a-z][\w+#-]{0,20} ?\n")
_LONGEST_FENCES = 20
_MARKDOWN = ("markdown", "md")
_PROSE_LANGUAGES = ("", *_MARKDOWN, "text", "txt", "plain", "plaintext")


def hide_code_and_reasoning(answer: str) -> tuple[str, list[SetAside]]:
    """The view, and the blocks that it leaves out, in order."""
    view = answer.replace("\r\n", " \n")
    view = _CONTROLS.sub(lambda control: _CONTROL_VIEW.get(control[0], HIDDEN), view)
    hider = _Hider(view)
    if channels := _BARE_CHANNELS.match(view):
        hider.set_aside(channels.end(), "reasoning")
    if any(sign in view for sign in ("`", "<", "$", "\\", "~~~")):
        while match := _NOT_PROSE.search(view, hider.done):
            hider.take(match)
    view = hider.finish()
    if "\\n" in view and "\n" not in answer:
        view = _ESCAPED_BREAKS.sub(lambda breaks: breaks[0].replace("\\n", " \n"), view)
    if "\n    " in view or "\n\t" in view:
        view = _INDENTED.sub(hider.hide_indented_code, view)
    return view, sorted(hider.blocks, key=lambda block: block.start)


class _Hider:
    """Writes the view from left to right. `done` is how far it has come."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._pieces: list[str] = []
        self._never_closed: set[str] = set()
        self._prose_fence_end = -1
        self.blocks: list[SetAside] = []
        self.done = 0

    def take(self, match: re.Match[str]) -> None:
        self._write(self._text[self.done : match.start()])
        length = len(match[0])
        if match["fence"]:
            self._take_fence(match)
        elif match["reasoning"] or match["block"]:
            self.set_aside(match.end(), "reasoning" if match["reasoning"] else "code")
        elif match["reasoning_end"]:
            # Some chat templates open the reasoning block themselves, so the answer holds only its end.
            self._pieces, self.blocks, self.done = [], [], 0
            self.set_aside(match.end(), "reasoning")
        elif match["markup"] or match["marker"]:
            self._write(match["marker"] or HIDDEN * length)
        else:
            start, end = match.span("code" if match["code"] else "html_code" if match["html_code"] else 0)
            self._write((HIDDEN * (start - match.start()) + LITERAL * (end - start)).ljust(length, HIDDEN))

    def set_aside(self, end: int, reason: SetAsideReason) -> None:
        self.blocks.append(SetAside(None, self.done, end, reason))
        self._write(f"\n{HIDDEN * (end - self.done - 2)}\n")

    def finish(self) -> str:
        return "".join(self._pieces) + self._text[self.done :]

    def hide_indented_code(self, match: re.Match[str]) -> str:
        # Markdown takes all indented text for code, but models indent prose too.
        if not _CODE_SIGN.search(match[0]) or _PROSE_SIGN.search(match[0]) or HIDDEN in match[0]:
            return match[0]
        self.blocks.append(SetAside(None, match.start() + 2, match.end(), "code"))
        return f"\n\n{HIDDEN * (len(match[0]) - 3)}\n"

    def _take_fence(self, opening: re.Match[str]) -> None:
        """Set aside a fenced block, as far as it looks like code. Models leave fences open, and put prose in them."""
        fence, text = opening["fence"], self._text
        language = opening["language"].strip().lower()
        if opening.start() == self._prose_fence_end:
            self._write(HIDDEN * len(fence))
            return
        closing = -1 if fence in self._never_closed else text.find(fence, opening.end())
        if closing < 0:
            self._never_closed.add(fence)
        # A fence that names a language opens another block, and so does not close this one.
        if closing < 0 or _LANGUAGE_LINE.match(text, closing + len(fence)):
            end = len(text) if closing < 0 else closing
            self.set_aside(_start_of_prose(text, opening.end(), end, language), "code")
        elif _holds_prose(text[opening.end() : closing], language, len(text)):
            self._prose_fence_end = closing
            self._write(HIDDEN * (len(opening[0]) - 1) + "\n")
        else:
            self.set_aside(closing + len(fence), "code")

    def _write(self, piece: str) -> None:
        self._pieces.append(piece)
        self.done += len(piece)


def _start_of_prose(text: str, start: int, end: int, language: str) -> int:
    for line in _LINE.finditer(text, start, end):
        if _is_prose(line[0]) or (language in _PROSE_LANGUAGES and _ITEM_OR_ROW.match(line[0])):
            return line.start()
    return end


def _holds_prose(fenced: str, language: str, answer_length: int) -> bool:
    if language not in _PROSE_LANGUAGES:
        return False
    prose = [_is_prose(line) for line in fenced.split("\n") if line.strip()]
    if language in _MARKDOWN:
        has_items = any(map(_ITEM_OR_ROW.match, fenced.split("\n")))
        return any(prose) or has_items or answer_length - len(fenced) <= _LONGEST_FENCES
    return any(prose) and 2 * sum(prose) >= len(prose)


def _is_prose(line: str) -> bool:
    return bool(_SENTENCE_END.search(line.rstrip()[-40:])) and not (_CODE_SIGN.search(line) or _COMMENT.match(line))
