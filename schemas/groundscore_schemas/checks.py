"""One answer, judged while the caller waits."""

from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta, Struct, defstruct, structs

from groundscore_schemas.common import Name
from groundscore_schemas.items import PostedItem
from groundscore_schemas.messages import CodedWarnings
from groundscore_schemas.reading import ReadingOptions, SetAside
from groundscore_schemas.responses import ResponseFormat
from groundscore_schemas.results import StatementResult, UnsupportedWords

CheckDiagnosis = Literal["in_no_source", "cited_wrong_source", "hallucinated_citation", "unchecked"]


class CheckOptions(Struct, kw_only=True):
    """How an answer is checked. With a `monitor`, the judge and the way of reading are that monitor's by default."""

    judge: Annotated[
        Name | None, Meta(description="`local`, `rule`, `PROVIDER:MODEL` or a saved judge.", examples=["rule"])
    ] = None
    monitor: Annotated[Name | None, Meta(description="A monitor that is also given the answer.")] = None
    reading: ReadingOptions | None = None
    format: Annotated[ResponseFormat | None, Meta(description="The body holds this vendor's own `response`.")] = None


# For the API's document. A struct cannot inherit fields from two others.
InlineCheck = defstruct(
    "InlineCheck",
    [(each.name, each.type, each.default) for each in structs.fields(CheckOptions)],
    bases=(PostedItem,),
    namespace={"__doc__": "One answer with its sources, and how to check it."},
)


class CheckEvidence(Struct):
    """A passage of a source. `text` is `start` to `end` of that source's text, in code points."""

    source_id: str
    text: str
    start: int
    end: int


class CheckFailure(Struct):
    """A statement or a citation marker that fails the check. `text` is `answer[start:end]`."""

    text: str
    start: int
    end: int
    diagnosis: CheckDiagnosis
    reason: str
    contradicted: Annotated[bool, Meta(description="Whether a source says otherwise.")] = False
    unsupported: Annotated[list[UnsupportedWords], Meta(description="The words that no source supports.")] = []
    evidence: Annotated[list[CheckEvidence], Meta(description="The passages that bear most on the statement.")] = []
    supported_by: Annotated[list[str], Meta(description="For a miscited statement, the sources that support it.")] = []


class CheckResult(Struct):
    """The verdict on one answer."""

    passed: Annotated[bool, Meta(description="Every statement is supported, and no citation is at fault.")]
    score: Annotated[
        float | None, Meta(description="The share of the statements that are supported. Null if there are none.")
    ]
    failures: list[CheckFailure]
    repaired: Annotated[str, Meta(description="The answer without its failed statements, and with citations mended.")]
    statements: list[StatementResult]
    abstained: Annotated[bool, Meta(description="Whether the answer is a refusal.")] = False
    judge_version_id: str = ""
    usd: Annotated[Decimal | None, Meta(description="What the judge cost. Null if its price is unknown.")] = None
    warnings: list[str] = []
    coded_warnings: CodedWarnings = []
    set_aside: Annotated[list[SetAside], Meta(description="Every part of the answer that was not judged.")] = []
