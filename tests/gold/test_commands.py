import csv
import json

from groundscore_core.files.sheets import write_xlsx
from tests.gold.support import answers, import_gold, mislabelled, pairs

COLUMNS = ["id", "claim", "source", "label"]


def spreadsheet(path, gold):
    path.write_bytes(write_xlsx(COLUMNS, [[pair[name] for name in COLUMNS] for pair in gold]))
    return path


def output(project, *arguments, **options):
    result = project.cli(*arguments, **options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


def test_fifty_labels_in_a_spreadsheet_are_enough_to_begin(project, tmp_path):
    file = spreadsheet(tmp_path / "labels.xlsx", pairs(50))
    report = output(project, "meta-eval", file, "--judge", "rule", "--check", "--json")
    assert [report[name]["value"] for name in ("f1", "kappa", "balanced_accuracy")] == [1, 1, 1]
    assert report["pairs"][0] == {"id": "p0", "label": "NOT_SUPPORTED", "predicted": "NOT_SUPPORTED"}

    failed = project.cli("meta-eval", spreadsheet(file, mislabelled(pairs(50))), "--judge", "rule", "--check")
    assert failed.exit_code == 1 and "The judge: failed" in failed.stdout and "Worst misses" in failed.stdout
    assert "25 relabelled" in output(project, "gold", "diff", "labels")
    assert "labels@2" in output(project, "gold", "list")
    assert "validated" in output(project, "gold", "evaluations")
    assert "rule" in output(project, "gold", "rank", "labels@1")
    assert output(project, "gold", "bars", "--kappa", "0.7", "--json") == {"pairs": 50, "f1": 0.8, "kappa": 0.7}

    output(project, "gold", "export", "labels@1", "-o", tmp_path / "labels.jsonl")
    again = project.cli("gold", "import", tmp_path / "labels.jsonl", "--json")
    assert json.loads(again.stdout)["number"] == 1 and "still means its latest version, 2" in again.stderr
    output(project, "gold", "retire", "labels", "--reason", "A trial.")
    assert "retired" in output(project, "gold", "show", "labels")


def test_a_bad_file_exits_2_and_names_the_cell(project, tmp_path):
    file = spreadsheet(tmp_path / "labels.xlsx", [*pairs(2), {**pairs(3)[2], "label": "maybe"}])
    result = project.cli("meta-eval", file, "--judge", "rule", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "row 4, column 'label'" in result.stderr


def test_options_for_a_file_are_not_silently_dropped(project, api):
    import_gold(api, "support", pairs(3))
    result = project.cli("meta-eval", "--gold", "support", "--judge", "rule", "--labelled-by", "model")
    assert result.exit_code == 2 and "--labelled-by" in result.stderr


def test_the_loop_through_spreadsheets(project, api, tmp_path):
    run_id = api.score(answers(12))["run"]["id"]
    sample = output(project, "samples", "draw", run_id, "--size", 6, "--by", "risk", "--json")["id"]
    for name in ("Ana", "Bo"):
        sheet = tmp_path / f"{name}.csv"
        output(project, "samples", "sheet", sample, "-o", sheet)
        rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines(keepends=True)))
        labels = [[row["task"], "yes" if row["claim"] in row["source"] else "no"] for row in rows]
        labels[0][1] = "partial" if name == "Bo" else labels[0][1]
        sheet.write_text("\n".join(map(",".join, [["task", "label"], *labels])))
        assert "Handed in" in output(project, "samples", "label", sample, sheet, "--annotator", name)
    assert project.cli("samples", "sheet", sample, "-o", sheet).exit_code == 2
    assert "Ana, Bo" in output(project, "samples", "show", sample)
    output(project, "samples", "settle", sample, 1, "supported", "--annotator", "Chen")
    assert "by Chen" in output(project, "samples", "disputes", sample)
    assert "6 of 12 answers" in output(project, "samples", "correction", sample)
    assert "support@1" in output(project, "samples", "freeze", sample, "support")
    assert output(project, "meta-eval", "--gold", "support", "--judge", "rule", "--json")["judged"] == 24
    assert "labelled" in output(project, "samples", "list")


def test_annotators_are_shown_by_the_names_of_their_keys(project, api, tmp_path):
    drawn = project.cli("samples", "draw", api.score(answers(4))["run"]["id"], "--size", 2)
    sample = drawn.stdout.partition(":")[0]
    assert f"samples sheet {sample}" in drawn.stderr
    assert f"samples label {sample}" in project.cli("samples", "sheet", sample, "-o", tmp_path / "blank.csv").stderr
    for name, label in {"Ana": "SUPPORTED", "Bo": "PARTIAL"}.items():
        reviewer = project.client("reviewer", name)
        tasks = reviewer.get(f"/v1/samples/{sample}/tasks").json()["data"]
        labels = [{"task": task["id"], "label": label} for task in tasks]
        reviewer.post(f"/v1/samples/{sample}/labels", json={"labels": labels, "final": True}).raise_for_status()
    assert "Ana, Bo" in output(project, "samples", "show", sample)
    assert "Ana: SUPPORTED" in output(project, "samples", "disputes", sample)
