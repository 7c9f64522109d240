"""Recomputing meta-evaluations from the gold labels and the judge's."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import msgspec

from groundscore_core.audit.rows import decode_row
from groundscore_core.audit.verify.report import Report
from groundscore_core.gold.records import evaluate, pair_of
from groundscore_schemas.gold import GoldPair
from groundscore_schemas.meta import Predictions
from groundscore_schemas.samples import CorrectionInputs
from groundscore_schemas.trust import Measurement

GOLD_TABLES = ("gold_sets", "gold_versions", "gold_pairs", "meta_evaluations", "meta_results", "corrections")

RowsByTable = Mapping[str, list[bytes]]


def check_meta_evaluations(report: Report, kept: RowsByTable) -> dict[str, Measurement]:
    """The measurements that follow from their labels, by the meta-evaluation's id."""
    sets, evaluations = _by_id(kept["gold_sets"]), _by_id(kept["meta_evaluations"])
    versions = _by_id(kept["gold_versions"], "contents")
    pairs: dict[str, dict[int, GoldPair]] = defaultdict(dict)
    for line in kept["gold_pairs"]:
        row = decode_row(line, "pair_id", "tags")
        pairs[row["version_id"]][row["position"]] = pair_of(row)
    measurements = {}
    for line in kept["meta_results"]:
        result = decode_row(line, "predictions")
        evaluation_id = result["meta_evaluation_id"]
        version = versions.get(evaluations.get(evaluation_id, {}).get("gold_version_id", ""))
        if version is None or version["gold_set_id"] not in sets or version["id"] not in pairs:
            report.fail(f"meta-evaluation {evaluation_id} cannot be recomputed: its gold version is not intact")
            continue
        gold = [pair for _, pair in sorted(pairs[version["id"]].items())]
        predictions = msgspec.json.decode(result["predictions"], type=Predictions)
        findings, measurement = evaluate(
            evaluation_id, sets[version["gold_set_id"]]["name"], version, gold, predictions
        )
        recorded = {name: result[name] for name in ("findings", "measurement")}
        recomputed = msgspec.json.decode(msgspec.json.encode({"findings": findings, "measurement": measurement}))
        if report.compare(f"meta-evaluation {evaluation_id}", recorded, recomputed):
            report.counts["meta-evaluations"] += 1
            measurements[evaluation_id] = measurement
    return measurements


def correction_inputs(kept: RowsByTable) -> dict[str, CorrectionInputs]:
    rows = _by_id(kept["corrections"], "inputs")
    return {name: msgspec.json.decode(row["inputs"], type=CorrectionInputs) for name, row in rows.items()}


def _by_id(lines: list[bytes], *binary: str) -> dict[str, dict[str, Any]]:
    return {row["id"]: row for row in (decode_row(line, *binary) for line in lines)}
