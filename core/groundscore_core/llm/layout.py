"""A case as the messages that ask for its verdicts: one, unless it is too large for the judge's window."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from groundscore_core.llm.check_names import CheckNames
from groundscore_core.llm.narrowing import LINE_TOKENS, PassageSelector
from groundscore_core.llm.prompt import REPLY_SCHEMA, exact_schema, one_line, questions
from groundscore_core.llm.tokens import Prompt, count_tokens
from groundscore_core.overlap.sentences import sentence_spans
from groundscore_core.scoring.case import CONTEXT_JOINT, Case, Evidence
from groundscore_core.shapes.messages import last_turn
from groundscore_schemas.judges import DecisionsSpec, LlmSpec
from groundscore_schemas.messages import Message, coded

# Past these, a reply is long enough that models skip entries, and one slip wastes much.
_MOST_STATEMENTS = 25
_MOST_CHECKS = 100
# Providers refuse a schema that is too complex.
_MOST_CHECKS_IN_A_SCHEMA = 40
_TOKENS_A_NARROWED_CHECK = 300
_TOKENS_A_CHECK_NAME = 4
_LEAST_SOURCE_TOKENS = 150
_SHORT_STATEMENT_TOKENS = 50
_SCHEMA_AND_FRAME_TOKENS = 200
_TITLE_CHARACTERS = 200
_EARLIER_CHARACTERS = 300

# For each claim in a call, the positions of its checks in the case.
Group = dict[int, list[int]]
_QUESTION = coded("the_question", "the question")
_EARLIER = coded("an_earlier_statement", "an earlier statement")
_TITLE = coded("a_title", "a title")


class TooLong(ValueError):
    """Raised when a case cannot be laid out in the window. The message holds no user text."""


@dataclass
class CasePart:
    """The part of a case that one call asks about.

    `checks` maps each statement's number and each check's name to the check's position in the case.
    """

    prompt: Prompt
    checks: dict[int, dict[str, int]]
    sentences: list[Evidence]
    names: CheckNames


@dataclass
class CaseLayout:
    """The calls that a case takes, with notes on whatever was split, narrowed or clipped to make them fit."""

    parts: list[CasePart] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def lay_out_case(case: Case, spec: LlmSpec) -> CaseLayout:
    return _Writer(case, spec).lay_out()


def least_window(prompt: str) -> int:
    """The smallest window that holds a short statement and some of its sources after the system prompt."""
    return count_tokens(prompt) + _SCHEMA_AND_FRAME_TOKENS + _SHORT_STATEMENT_TOKENS + _LEAST_SOURCE_TOKENS


class _Writer:
    def __init__(self, case: Case, spec: LlmSpec) -> None:
        self._case, self._spec = case, spec
        self._notes: dict[Message, None] = {}
        self._room = spec.window - count_tokens(spec.prompt) - _SCHEMA_AND_FRAME_TOKENS
        question, question_room = case.question or "", max(self._room, 0) // 5
        question = question if count_tokens(question) <= question_room else last_turn(question)
        self._question = self._start_of(question, question_room, _QUESTION)
        self._room -= count_tokens(self._question)
        self._names = CheckNames(case.texts)
        self._check_names = [self._names.of_check(check.texts) for check in case.checks]
        self._headings = [self._heading(at) for at in range(len(case.texts))]
        self._heading_tokens = [count_tokens(heading) + LINE_TOKENS for heading in self._headings]
        self._sentences: dict[int, list[Evidence]] = {}
        self._selector: PassageSelector | None = None

    def lay_out(self) -> CaseLayout:
        parts: list[CasePart] = []
        for group in self._groups(range(len(self._case.checks)), _MOST_CHECKS):
            if part := self._whole(group):
                parts.append(part)
                continue
            most = max(1, self._room // 2 // _TOKENS_A_NARROWED_CHECK)
            for smaller in self._groups([at for checks in group.values() for at in checks], most):
                parts.append(self._whole(smaller) or self._narrowed(smaller))
        if len(parts) > 1:
            self._notes[coded("checks_split", "The checks were split over {calls} calls.", calls=len(parts))] = None
        return CaseLayout(parts, list(self._notes))

    def _groups(self, positions: range | list[int], most: int) -> Iterator[Group]:
        """The checks, in groups for one call each.

        A claim's checks stay together where they fit, and at least half of the room is left to the texts.
        """
        by_claim: Group = defaultdict(list)
        for at in positions:
            by_claim[self._case.checks[at].claim].append(at)
        group: Group = {}
        checks = tokens = 0
        for claim, all_checks in sorted(by_claim.items()):
            for first in range(0, len(all_checks), most):
                some = all_checks[first : first + most]
                size = self._statement_tokens(claim, group) + _TOKENS_A_CHECK_NAME * len(some)
                full = checks + len(some) > most or len(group) == _MOST_STATEMENTS or tokens + size > self._room // 2
                if group and full:
                    yield group
                    group, checks, tokens = {}, 0, 0
                    size = self._statement_tokens(claim, group) + _TOKENS_A_CHECK_NAME * len(some)
                group[claim] = some
                checks, tokens = checks + len(some), tokens + size
        if group:
            yield group

    def _whole(self, group: Group) -> CasePart | None:
        """The call for a group with its texts in full, or None if they don't fit."""
        texts = sorted({text for checks in group.values() for at in checks for text in self._case.checks[at].texts})
        statements = self._statements(group)
        room = self._room - count_tokens(statements)
        room -= sum(self._heading_tokens[text] + count_tokens(self._case.texts[text].body) for text in texts)
        if room < 0:
            return None
        sentences = [sentence for text in texts for sentence in self._sentences_of(text)]
        return self._part(group, statements, sentences) if LINE_TOKENS * len(sentences) <= room else None

    def _narrowed(self, group: Group) -> CasePart:
        """The call for a group with only the sentences that bear most on it."""
        checks = [self._case.checks[at] for positions in group.values() for at in positions]
        statements = self._statements(group)
        room = self._room - count_tokens(statements)
        if room < _LEAST_SOURCE_TOKENS:
            message = coded(
                "statement_too_long",
                "A statement leaves no room for its sources in the judge's window of {window} tokens. Save the "
                "judge with a larger `window`.",
                window=self._spec.window,
            )
            raise TooLong(message)
        self._selector = self._selector or PassageSelector(self._case, self._heading_tokens)
        note = coded(
            "texts_narrowed",
            "The texts exceed the judge's window of {window} tokens, so they were narrowed to passages.",
            window=self._spec.window,
        )
        self._notes[note] = None
        return self._part(group, statements, self._selector.narrow(checks, room))

    def _part(self, group: Group, statements: str, sentences: list[Evidence]) -> CasePart:
        # Sources come first: they are what stays the same when another system answers the same question.
        lines = list(self._source_lines(sentences))
        if self._question:
            lines.append(f"Question: {self._question}")
        lines.append(statements)
        named = {claim + 1: {self._check_names[at]: at for at in checks} for claim, checks in group.items()}
        if isinstance(self._spec, DecisionsSpec):
            return CasePart(
                Prompt(self._spec.prompt, "\n".join(lines), questions(named), 0), named, sentences, self._names
            )
        # A reply's usual length: its frame, an entry for each statement, and the name of each check.
        reply_tokens = 6 + sum(40 + sum(len(name) // 2 + 2 for name in names) for names in named.values())
        small = sum(map(len, named.values())) <= _MOST_CHECKS_IN_A_SCHEMA
        exact = partial(exact_schema, named, len(sentences)) if small else None
        prompt = Prompt(self._spec.prompt, "\n".join(lines), REPLY_SCHEMA, reply_tokens, exact)
        return CasePart(prompt, named, sentences, self._names)

    def _source_lines(self, sentences: list[Evidence]) -> Iterator[str]:
        """The texts' lines in the prompt.

        Sentences are numbered for the reply to name. A decision model names none, and gets the texts' own lines.
        """
        decides = isinstance(self._spec, DecisionsSpec)
        text = end = -1
        for number, span in enumerate(_whole_lines(self._case, sentences) if decides else sentences, 1):
            if span.text != text:
                text, end = span.text, 0
                yield self._headings[text]
            body = self._case.texts[text].body
            if span.start > end and not body[end : span.start].isspace():
                yield "..."
            end = span.end
            yield f"{'>' if decides else f'{number}:'} {one_line(body[span.start : end])}"

    def _statements(self, group: Group) -> str:
        claims = self._case.claims
        lines: list[str] = []
        last_origin = claims[next(iter(group))].origin
        for (origin, context), sharing in groupby(group, lambda claim: (claims[claim].origin, claims[claim].context)):
            numbers = list(sharing)
            if origin != last_origin:
                lines.append("From another answer:")
            last_origin = origin
            for claim in numbers:
                if claim > 0 and claim - 1 not in group and claims[claim - 1].origin == origin:
                    earlier = self._start_of(claims[claim - 1].text, _EARLIER_CHARACTERS, _EARLIER)
                    lines.append(f"Earlier statement: {earlier}")
                if context and claim == numbers[0]:
                    lines.append(_context_line(context, claim + 1, numbers[-1] + 1))
                names = ", ".join([self._check_names[at] for at in group[claim]])
                lines.append(f"Statement {claim + 1} (checks {names}): {one_line(claims[claim].text)}")
        return "\n".join(lines)

    def _statement_tokens(self, claim: int, group: Group) -> int:
        """What the claim adds to a group. A context that it shares with the group's last claim is there already."""
        claims = self._case.claims
        context, last = claims[claim].context, next(reversed(group), None)
        shared = last is not None and (claims[last].origin, claims[last].context) == (claims[claim].origin, context)
        above = count_tokens(_context_line(context, claim, claim + 1)) if context and not shared else 0
        return above + count_tokens(claims[claim].text) + 8

    def _heading(self, at: int) -> str:
        text = self._case.texts[at]
        heading = f"{'Source' if text.kind == 'source' else 'Text'} {self._names.of_text[at]}"
        return f"{heading}: {self._start_of(text.title, _TITLE_CHARACTERS, _TITLE)}" if text.title else heading

    def _start_of(self, text: str, characters: int, what: Message) -> str:
        if len(text) > characters:
            note = coded(
                "text_clipped",
                "The judge saw only the first {characters} characters of {part}.",
                characters=characters,
                part=what,
            )
            self._notes[note] = None
        return one_line(text[:characters])

    def _sentences_of(self, text: int) -> list[Evidence]:
        if text not in self._sentences:
            self._sentences[text] = [Evidence(text, *span) for span in sentence_spans(self._case.texts[text].body)]
        return self._sentences[text]


def _whole_lines(case: Case, sentences: list[Evidence]) -> list[Evidence]:
    """The sentences, with those that follow one another on a line joined into one span."""
    lines = sentences[:1]
    for sentence in sentences[1:]:
        last = lines[-1]
        if sentence.text == last.text and not case.texts[last.text].body[last.end : sentence.start].strip(" "):
            lines[-1] = Evidence(last.text, last.start, sentence.end)
        else:
            lines.append(sentence)
    return lines


def _context_line(context: tuple[str, ...], first: int, last: int) -> str:
    """The line that gives a context. It names its statements, so that a later one is not read under it too."""
    numbers = f"statement {first}" if first == last else f"statements {first} to {last}"
    return f"Context of {numbers}: {one_line(CONTEXT_JOINT.join(context))}"
