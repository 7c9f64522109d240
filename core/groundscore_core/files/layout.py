"""Which of a file's columns holds which field."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import Message, coded

NAME_CHARACTERS = 200

_NOT_A_LETTER = re.compile(r"[\W_]+")
_REMARK = re.compile(r"\([^()]*\)\W*$")
_STEP = re.compile(r"[^.\[\]]+")
_NAMES_SHOWN = 12
# The Traditional characters that the known names are written with.
_SIMPLIFIED = str.maketrans(
    "實際語問題來參資檔編號標籤準復覆統檢結內戶應該鏈連網響輸",
    "实际语问题来参资档编号标签准复复统检结内户应该链链网响输",
)


def fold(name: str) -> str:
    """A header without its letter case, spacing and punctuation: `Actual Output` and `actualOutput` are the same."""
    return _folded(name[:NAME_CHARACTERS])


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", name).casefold()).translate(_SIMPLIFIED)


@dataclass(frozen=True)
class FileLayout:
    """The fields of one kind of file.

    `aliases` gives each field's other names. `fallbacks` are names that count only where no alias is present, and
    `last_resorts` only where no fallback is either.
    A column that matches one of `families` (`source_1`, `source_2`) keeps its name, and stands in for that field.
    """

    aliases: Mapping[str, Sequence[str]]
    required: Sequence[str]
    fallbacks: Mapping[str, Sequence[str]] = field(default_factory=dict)
    last_resorts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    families: Mapping[str, re.Pattern[str]] = field(default_factory=dict)

    def family_of(self, name: str) -> str | None:
        spelled = unicodedata.normalize("NFKC", name).strip()
        return next((family for family, pattern in self.families.items() if pattern.fullmatch(spelled)), None)


class ColumnMatcher:
    """Matches headers to a layout's fields. `columns` gives the caller's own choice of header for a field.

    A choice that is no header may be a path into one, such as `output.answer`. An empty one leaves the field unread.
    """

    def __init__(self, layout: FileLayout, columns: Mapping[str, str] | None = None) -> None:
        self.layout = layout
        self.columns = {name: header for name, header in (columns or {}).items() if header}
        self._settled = set(columns or ())
        for name in columns or ():
            if name not in layout.aliases and not layout.family_of(name):
                message = coded(
                    "bad_column_mapping",
                    "The column mapping names {field!r}, which is no field. Use {known}.",
                    field=name,
                    known=listed([*layout.aliases]),
                )
                raise Invalid(message)
        self._aliases = {fold(alias): name for name, aliases in layout.aliases.items() for alias in (name, *aliases)}
        self._fallbacks = {fold(alias): name for name, aliases in layout.fallbacks.items() for alias in aliases}
        self._last = {fold(alias): name for name, aliases in layout.last_resorts.items() for alias in aliases}

    def family_of(self, header: str) -> str | None:
        """The field that a column such as `source_1` belongs to, unless the caller has mapped that name."""
        return None if header in self._settled else self.layout.family_of(header)

    def candidates(self, headers: Sequence[str]) -> dict[str, list[int]]:
        """The positions of the headers that could hold each field."""
        found: dict[str, list[int]] = {}
        for name, wanted in self.columns.items():
            exact = [at for at, header in enumerate(headers) if header == wanted]
            if positions := exact or [at for at, header in enumerate(headers) if fold(header) == fold(wanted) != ""]:
                found[name] = positions
            elif holders := {at: len(steps) for at, header in enumerate(headers) if (steps := path_in(header, wanted))}:
                found[name] = [at for at in holders if holders[at] == min(holders.values())]
        taken = {at for positions in found.values() for at in positions}
        for names in (self._aliases, self._fallbacks, self._last):
            settled = {*found, *self._settled}
            for at, header in enumerate(headers):
                known = names.get(fold(header)) or names.get(_without_remark(header))
                if known and known not in settled and at not in taken and not self.layout.family_of(header):
                    found.setdefault(known, []).append(at)
                    taken.add(at)
        return found

    def missing(self, headers: Sequence[str]) -> list[str]:
        """The required or mapped fields that none of these headers holds."""
        found = self.candidates(headers)
        families = {*map(self.family_of, headers), *map(self.layout.family_of, found)}
        lacking = [name for name in self.layout.required if name not in found and name not in families]
        return list(dict.fromkeys(lacking + [name for name in self.columns if name not in found]))

    def is_name(self, cell: str) -> bool:
        """Whether a cell is a known name. It is a quick test, which some cell of nearly any header passes."""
        if len(cell) > NAME_CHARACTERS:
            return False
        return fold(cell) in self._aliases or fold(cell) in self._fallbacks or cell.strip() in self.columns.values()

    def known(self, headers: Sequence[str]) -> int:
        """How many fields and numbered columns these headers name."""
        return len(self.candidates(headers)) + sum(self.layout.family_of(header) is not None for header in headers)

    def assign(self, headers: Sequence[str]) -> dict[str, int]:
        """The position of each field. Other columns keep their own names. Raises ValueError where it is ambiguous."""
        found = self.candidates(headers)
        # In a file that uses our own names throughout, a column with another tool's name is just an extra.
        native = set(self.layout.required) <= {fold(header) for header in headers}
        assigned: dict[str, int] = {}
        for name, positions in found.items():
            own = [at for at in positions if fold(headers[at]) == fold(name)]
            best = own if own and (native or name not in self.layout.required) else positions
            if len(best) > 1:
                rivals = " and ".join(repr(headers[at]) for at in best)
                message = coded(
                    "ambiguous_columns",
                    "{columns} could each be the {field}. Choose which column to read, or rename one.",
                    columns=rivals,
                    field=name,
                )
                raise ValueError(message)
            assigned[name] = best[0]
        used = set(assigned.values())
        for at, header in enumerate(headers):
            if at in used or not header or (header in self._settled and self.layout.family_of(header)):
                continue
            if header in assigned and self.layout.family_of(header):
                message = coded("duplicate_column", "Two columns are named {column!r}. Rename one.", column=header)
                raise ValueError(message)
            assigned[f"{header} (unused)" if header in assigned or header in self.layout.aliases else header] = at
        return assigned

    def explain(self, headers: Sequence[str]) -> Message:
        """The error for headers that lack a field."""
        missing = self.missing(headers)
        wanted = " or ".join(repr(self.columns.get(name, name)) for name in missing)
        found = listed([header for header in headers if header]) or "none"
        return coded(
            "missing_column",
            "No column for {wanted}; found {found}. Choose which column holds the {field}, or rename it.",
            wanted=wanted,
            found=found,
            field=missing[0],
        )


@lru_cache(maxsize=4096)
def _paths(wanted: str) -> dict[str, tuple[str, ...]]:
    """For each header that a path could begin with, the steps below it."""
    steps = _STEP.findall(wanted)
    return {fold(".".join(steps[:at])): tuple(steps[at:]) for at in range(1, len(steps))}


def path_in(header: str, wanted: str) -> tuple[str, ...]:
    """The steps that lead from a header to what is wanted: from `output` to `output.docs[0]`, `docs` and `0`."""
    if len(wanted) > NAME_CHARACTERS or fold(header) in ("", fold(wanted)):
        return ()
    return _paths(wanted).get(fold(header), ())


def _without_remark(header: str) -> str:
    return fold(_REMARK.sub("", unicodedata.normalize("NFKC", header[:100])))


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_NAMES_SHOWN])
    return shown + (", ..." if len(names) > _NAMES_SHOWN else "")
