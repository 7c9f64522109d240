"""How figures, times and links are written: the templates' filters."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from urllib.parse import urlencode

import msgspec
from markupsafe import Markup, escape

from groundscore_core.decisions.units import shown
from groundscore_core.display import clip, context_line, worth_showing
from groundscore_core.gold.guideline import is_standard
from groundscore_schemas.common import Metric
from groundscore_schemas.runs import Run
from groundscore_schemas.spend import dollars
from groundscore_service.console.messages import Language, translate

NOTHING = "–"

_SECTIONS = {
    "run": "runs",
    "gate": "gates",
    "vendor_report": "vendors",
    "smp": "samples",
    "gv": "gold",
    "meta": "evaluations",
    "mon": "monitors",
}


def figure(value: float | None, metric: str = "rate", signed: bool = False) -> str:
    return NOTHING if value is None else shown(metric, value, signed=signed).replace("-", "−")


def score(value: float | None) -> str:
    """Format an F1 or a kappa, with enough digits that a near miss doesn't round up to its bar."""
    return NOTHING if value is None else f"{value:z.3f}".replace("-", "−")


def span(metric: Metric) -> str:
    return "" if metric.low is None else f"{figure(metric.low).removesuffix('%')}–{figure(metric.high)}"


def number(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,.1f}".removesuffix(".0")


def moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def run_name(run: Run) -> str:
    return " ".join(filter(None, (run.system, run.version))) or run.id


def is_web_address(url: str) -> bool:
    """Whether a URL may become a link. Anything else that a user calls a URL stays text."""
    return url.lower().startswith(("http://", "https://"))


def prose(text: str) -> Markup:
    """The API's own wording, where backticks mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def compact(value: object) -> str:
    return msgspec.json.encode(value).decode()


def with_query(path: str, /, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value is not None and value != ""})
    return f"{path}?{given}" if given else path


def money(language: Language, usd: Decimal | None) -> str:
    return translate(language, "spend.unknown") if usd is None else dollars(usd)


def guideline(language: Language, text: str) -> str:
    """A labelling guideline in the reader's language.

    The standard guideline is in English and then in Chinese, and a reader needs only one.
    """
    if not is_standard(text):
        return text
    english, chinese = text.strip().split("\n\n")
    return chinese if language == "zh" else english


def page_of(record_id: str) -> str | None:
    """The path of a record's own page, if its kind has one."""
    section = _SECTIONS.get(record_id.rpartition("_")[0])
    return section and f"/console/{section}/{record_id}"


def filters(language: Language) -> dict[str, Callable[..., object]]:
    plain: list[Callable[..., object]] = [figure, score, span, number, moment, clip, run_name, prose, compact, page_of]
    plain += [context_line, worth_showing]
    named = {each.__name__: each for each in plain}
    return {**named, "money": partial(money, language), "guideline": partial(guideline, language)}
