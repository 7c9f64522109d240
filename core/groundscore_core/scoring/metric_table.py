"""The table of metrics, which drives scorecards, gates, monitors, comparisons, exports, the CLI and the console.

They list metrics in the table's order. docs/architecture.md tells how to add one.
"""

from groundscore_core.scoring.formula import count
from groundscore_core.scoring.metric_definition import MetricDefinition, RequiredInput, Use, Words
from groundscore_schemas.common import Metric
from groundscore_schemas.results import Finding
from groundscore_schemas.scorecards import Metrics

# Decisions have rules of their own for these two.
REFUSALS = "refusals"
STATEMENTS = "statements_per_answer"

# An answer that refuses is never also counted as empty.
_SILENT = count("refusals") + count("empty_answers")
SHOULD_REFUSE = count("right_refusals") + count("missed_refusals")
_SHOULD_ANSWER = count("right_answers") + count("wrong_refusals")

_QUESTION = RequiredInput("question", count("relevance_checked"))
_SHOULD_ABSTAIN = RequiredInput("should_abstain", SHOULD_REFUSE + _SHOULD_ANSWER)
_REFERENCE = RequiredInput(
    "reference",
    count("completeness_checked")
    + count("correctness_checked")
    + count("retrieval_checked")
    + count("sources_checked"),
)

_TABLE = (
    MetricDefinition(
        name="faithfulness",
        numerator=count("faithful"),
        denominator=count("faithfulness_checked"),
        whole=count("statements"),
        judged=True,
        dimension=1,
        field="faithfulness",
        corrected_field="faithfulness",
        default_margin=0.02,
        finding=Finding.IN_NO_SOURCE,
        english=Words(
            "Faithfulness",
            "The share of statements that the answer’s sources, taken together, support.",
            ("{part} of {n} statement supported", "{part} of {n} statements supported"),
            axis="Statements that the sources support (higher is better)",
        ),
        chinese=Words(
            "忠实度",
            "得到全部来源（合在一起看）支持的陈述所占的比例。",
            "{n} 条陈述中 {part} 条有来源支持",
            axis="有来源支持的陈述占比（越高越好）",
        ),
        cli_sentence="{count} statements are supported by the sources",
        trace_explanation="Statements that the sources support",
    ),
    MetricDefinition(
        name="citation_precision",
        numerator=count("counting_citations"),
        denominator=count("precision_checked"),
        whole=count("citations"),
        judged=True,
        dimension=2,
        field="citation_support.precision",
        corrected_field="precision",
        default_margin=0.02,
        finding=Finding.UNSUPPORTED_CITATION,
        english=Words(
            "Citation precision",
            "The share of citations whose source supports the statement, alone or as a needed part.",
            ("{part} of {n} citation holds", "{part} of {n} citations hold"),
            axis="Citations that hold (higher is better)",
        ),
        chinese=Words(
            "引用精确率",
            "所引来源能支持该陈述（单独支持，或是必要的一部分）的引用所占的比例。",
            "{n} 处引用中 {part} 处成立",
            axis="成立的引用占比（越高越好）",
        ),
        cli_sentence="{count} citations support their statement",
        trace_explanation="Citations that support their statement",
    ),
    MetricDefinition(
        name="strict_precision",
        numerator=count("supported_citations"),
        denominator=count("precision_checked"),
        whole=count("citations"),
        judged=True,
        omitted_from=("cli",),
        field="citation_support.strict_precision",
        finding=Finding.UNSUPPORTED_CITATION,
        english=Words(
            "Strict precision",
            "The share of citations whose source supports the whole statement by itself.",
            ("{part} of {n} citation", "{part} of {n} citations"),
        ),
        chinese=Words("严格精确率", "所引来源单独就能完整支持该陈述的引用所占的比例。", "{n} 处引用中的 {part} 处"),
    ),
    MetricDefinition(
        name="citation_recall",
        numerator=count("recalled"),
        denominator=count("recall_checked"),
        whole=count("statements"),
        judged=True,
        dimension=2,
        field="citation_support.recall",
        corrected_field="recall",
        default_margin=0.02,
        english=Words(
            "Citation recall",
            "The share of statements that cite a source and are supported by what they cite.",
            ("{part} of {n} statement rightly cited", "{part} of {n} statements rightly cited"),
            axis="Statements backed by their citations (higher is better)",
        ),
        chinese=Words(
            "引用召回率",
            "带有引用、且所引来源确实支持它的陈述所占的比例。",
            "{n} 条陈述中 {part} 条引用正确",
            axis="得到自身引用支持的陈述占比（越高越好）",
        ),
        cli_sentence="{count} statements are supported by what they cite",
        trace_explanation="Statements that their own citations support",
    ),
    MetricDefinition(
        name="citation_coverage",
        numerator=count("cited_statements"),
        denominator=count("statements"),
        # Any marker raises it, right or wrong, so nothing is decided by it.
        omitted_from=("gate", "monitor", "comparison"),
        field="citation_support.coverage",
        english=Words(
            "Citation coverage",
            "The share of statements that cite anything at all. Unlike citation recall, it counts wrong "
            "citations too, so it is for information only.",
            ("{part} of {n} statement", "{part} of {n} statements"),
        ),
        chinese=Words(
            "引用覆盖率",
            "带有引用的陈述所占的比例。与引用召回率不同，引错了也算在内，因此仅供参考。",
            "{n} 条陈述中的 {part} 条",
        ),
        cli_sentence="{count} statements have a citation, right or wrong",
    ),
    MetricDefinition(
        name="citation_hallucination",
        numerator=count("unknown_citations") + count("dead_citations"),
        denominator=count("citations"),
        higher_is_better=False,
        dimension=3,
        field="citation_hallucination",
        default_margin=0.02,
        finding=Finding.HALLUCINATED_CITATION,
        english=Words(
            "Citation hallucination",
            "The share of citations of a source that doesn’t exist, or of a dead link. Lower is better.",
            ("{part} of {n} citation leads nowhere", "{part} of {n} citations lead nowhere"),
            axis="Citations that point at nothing (lower is better)",
        ),
        chinese=Words(
            "引用幻觉率",
            "所引来源根本不存在（或链接已失效）的引用所占的比例，越低越好。",
            "{n} 处引用中 {part} 处找不到来源",
            axis="无所指的引用占比（越低越好）",
        ),
        cli_sentence="{count} citations name a source that doesn't exist",
        trace_explanation="Citations of no source, or of a dead link",
    ),
    MetricDefinition(
        name="unknown_source",
        numerator=count("unknown_citations"),
        denominator=count("citations"),
        higher_is_better=False,
        omitted_from=("comparison", "cli", "console"),
        field="hallucination_parts.unknown_source",
        finding=Finding.HALLUCINATED_CITATION,
        english=Words(
            "Citations of non-existent sources",
            "The share of citations of a source that doesn’t exist. Lower is better.",
        ),
        chinese=Words("来源不存在的引用", "所引来源根本不存在的引用所占的比例，越低越好。"),
    ),
    MetricDefinition(
        name="dead_url",
        numerator=count("dead_citations"),
        denominator=count("citations"),
        higher_is_better=False,
        omitted_from=("comparison", "cli", "console"),
        field="hallucination_parts.dead_url",
        finding=Finding.HALLUCINATED_CITATION,
        english=Words("Dead links", "The share of citations whose link did not work. Lower is better."),
        chinese=Words("失效链接", "链接已失效的引用所占的比例，越低越好。"),
    ),
    MetricDefinition(
        name="unchecked_citations",
        numerator=count("unchecked_citations"),
        denominator=count("citations"),
        higher_is_better=False,
        omitted_from=("cli", "console"),
        field="citation_support.unchecked",
        default_margin=0.02,
        finding=Finding.UNCHECKED_CITATION,
        english=Words(
            "Uncheckable citations", "The share of citations whose source came without text. Lower is better."
        ),
        chinese=Words("无法核验的引用", "所引来源没有正文的引用所占的比例，越低越好。"),
    ),
    MetricDefinition(
        name="unchecked_statements",
        numerator=count("statements") - count("faithfulness_checked"),
        denominator=count("statements"),
        higher_is_better=False,
        omitted_from=("scorecard", "monitor", "comparison", "cli", "console"),
        # One citation without text takes an unsupported statement out of faithfulness, and is lost among many.
        default_margin=0.02,
        english=Words(
            "Uncheckable statements",
            "The share of statements that can’t be scored, because the source that they cite came without text. "
            "Lower is better.",
        ),
        chinese=Words("无法核验的陈述", "因所引来源没有正文而未计入的陈述所占的比例，越低越好。"),
    ),
    MetricDefinition(
        name=REFUSALS,
        # Learning to refuse what should be refused is no regression.
        numerator=_SILENT - count("right_refusals"),
        denominator=count("scored"),
        higher_is_better=False,
        omitted_from=("scorecard", "cli", "console"),
        default_margin=0.02,
        english=Words("Refusals", "The share of answers that refuse or are empty, unless they should refuse."),
        chinese=Words("拒答", "拒答或为空（本应拒答的除外）的回答所占的比例。"),
    ),
    MetricDefinition(
        name=STATEMENTS,
        numerator=count("statements"),
        denominator=count("scored") - _SILENT,
        kind="number",
        omitted_from=("scorecard", "monitor", "cli", "console"),
        default_margin=0.10,
        english=Words("Statements per answer", "How much an answer says. Saying less makes the other scores easier."),
        chinese=Words("每条回答的陈述数", "一条回答说了多少内容。说得越少，其他分数越容易偏高。"),
    ),
    MetricDefinition(
        name="abstention_correctness",
        numerator=count("right_refusals") + count("right_answers"),
        denominator=SHOULD_REFUSE + _SHOULD_ANSWER,
        requires=_SHOULD_ABSTAIN,
        field="abstention.correctness",
        english=Words(
            "Abstention correctness",
            "The share of answers that refuse exactly when they should.",
            ("{part} of {n} answer", "{part} of {n} answers"),
        ),
        chinese=Words("拒答正确率", "该拒答时拒答、该作答时作答的回答所占的比例。", "{n} 条回答中的 {part} 条"),
        cli_sentence="{count} answers refuse exactly when they should",
    ),
    MetricDefinition(
        name="missed_refusals",
        numerator=count("missed_refusals"),
        denominator=SHOULD_REFUSE,
        higher_is_better=False,
        requires=_SHOULD_ABSTAIN,
        omitted_from=("comparison", "cli"),
        field="abstention.missed_refusals",
        english=Words(
            "Missed refusals",
            "Of the questions that should be refused, the share answered. Lower is better.",
            ("{part} of {n} question", "{part} of {n} questions"),
        ),
        chinese=Words("应拒未拒率", "应当拒答却作了回答的比例，越低越好。", "{n} 个问题中的 {part} 个"),
    ),
    MetricDefinition(
        name="wrong_refusals",
        numerator=count("wrong_refusals"),
        denominator=_SHOULD_ANSWER,
        higher_is_better=False,
        requires=_SHOULD_ABSTAIN,
        omitted_from=("comparison", "cli"),
        field="abstention.wrong_refusals",
        english=Words(
            "Wrong refusals",
            "Of the questions that should be answered, the share refused. Lower is better.",
            ("{part} of {n} question", "{part} of {n} questions"),
        ),
        chinese=Words("误拒率", "应当作答却被拒答的比例，越低越好。", "{n} 个问题中的 {part} 个"),
    ),
    MetricDefinition(
        name="answer_relevance",
        numerator=count("relevance"),
        denominator=count("relevance_checked"),
        kind="mean",
        requires=_QUESTION,
        field="answer_relevance",
        default_margin=0.02,
        english=Words(
            "Answer relevance",
            "How close the answer is to the question in meaning.",
            ("The average of {n} answer", "The average of {n} answers"),
        ),
        chinese=Words("回答相关性", "回答与问题在语义上的接近程度。", "{n} 条回答的平均值"),
        cli_sentence="closeness in topic to the question; not a pass rate",
    ),
    MetricDefinition(
        name="completeness",
        numerator=count("complete"),
        denominator=count("completeness_checked"),
        judged=True,
        requires=_REFERENCE,
        field="completeness",
        default_margin=0.02,
        english=Words(
            "Completeness",
            "The share of the reference’s statements that the answer supports.",
            ("{part} of {n} reference statement", "{part} of {n} reference statements"),
        ),
        chinese=Words("完整性", "参考答案的陈述中，被回答涵盖的比例。", "参考答案 {n} 条陈述中的 {part} 条"),
        cli_sentence="{count} reference statements are in the answer",
    ),
    MetricDefinition(
        name="factual_correctness",
        numerator=count("correct"),
        denominator=count("correctness_checked"),
        judged=True,
        requires=_REFERENCE,
        field="factual_correctness",
        english=Words(
            "Factual correctness",
            "The share of statements that the reference answer supports.",
            ("{part} of {n} statement", "{part} of {n} statements"),
        ),
        chinese=Words("事实正确率", "得到参考答案支持的陈述所占的比例。", "{n} 条陈述中的 {part} 条"),
        cli_sentence="{count} statements are supported by the reference",
    ),
    MetricDefinition(
        name="context_recall",
        numerator=count("retrieved"),
        denominator=count("retrieval_checked"),
        whole=count("reference_statements"),
        judged=True,
        requires=_REFERENCE,
        field="context_recall",
        english=Words(
            "Context recall",
            "The share of the reference’s statements that the sources support.",
            ("{part} of {n} reference statement", "{part} of {n} reference statements"),
        ),
        chinese=Words("上下文召回率", "参考答案的陈述中，得到来源支持的比例。", "参考答案 {n} 条陈述中的 {part} 条"),
        cli_sentence="{count} reference statements are in the sources",
    ),
    MetricDefinition(
        name="context_precision",
        numerator=count("useful_sources"),
        denominator=count("sources_checked"),
        whole=count("reference_sources"),
        judged=True,
        requires=_REFERENCE,
        field="context_precision",
        english=Words(
            "Context precision",
            "The share of sources that support some of the reference.",
            ("{part} of {n} source", "{part} of {n} sources"),
        ),
        chinese=Words("上下文精确率", "能支持参考答案某一部分的来源所占的比例。", "{n} 个来源中的 {part} 个"),
        cli_sentence="{count} sources support some of the reference",
    ),
)

METRICS = {metric.name: metric for metric in _TABLE}
MAIN_METRICS = {metric.name: metric for metric in _TABLE if metric.dimension}


def metrics_for(use: Use) -> dict[str, MetricDefinition]:
    """The metrics that one part of the product uses, by name."""
    return {name: metric for name, metric in METRICS.items() if use not in metric.omitted_from}


def other_scores(scores: Metrics, use: Use) -> list[tuple[MetricDefinition, Metric]]:
    """The metrics to list below a scorecard's main ones, each with its figure. Those without a value are left out."""
    figures = ((metric, metric.read(scores)) for metric in metrics_for(use).values() if not metric.dimension)
    return [(metric, figure) for metric, figure in figures if figure and figure.value is not None]


def direction(name: str) -> int:
    """A metric's sign: 1 if more is better, and -1 if less is."""
    return 1 if METRICS[name].higher_is_better else -1


def is_rate(name: str) -> bool:
    """Whether a metric runs from 0 to 1. One that only a newer server knows is taken to."""
    return name not in METRICS or METRICS[name].kind != "number"
