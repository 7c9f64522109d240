"""What the audit tests share."""

import io
import json
import zipfile

from groundscore_core.audit.notes import PublicKey
from groundscore_core.audit.verify.bundle import verify_bundle


def items(count=6, marker="bridge"):
    """Every third answer is wrong about the year."""
    return [
        {
            "id": f"a{number}",
            "question": f"When did {marker} {number} open?",
            "answer": f"The {marker} {number} opened in {1900 if number % 3 else 1850} [1].",
            "sources": [{"text": f"The {marker} {number} opened in 1900.", "title": marker}],
            "tags": {"risk": "high" if number % 2 else "low"},
        }
        for number in range(count)
    ]


def gold_rows(count=60):
    return [
        {
            "id": f"p{number}",
            "claim": f"Tower {number} is {50 if number % 2 else 7777} metres tall.",
            "source": f"Tower {number} is 50 metres tall.",
            "label": "SUPPORTED" if number % 2 else "NOT_SUPPORTED",
        }
        for number in range(count)
    ]


def validate_judge(project, folder):
    """Measures `rule` on a gold set that it passes."""
    path = folder / "gold.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in gold_rows()))
    result = project.cli("meta-eval", path, "--judge", "rule", "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def ok(response):
    assert response.is_success, response.text
    return response.json()


def pinned(api):
    return [PublicKey.parse(entry["key"]) for entry in ok(api.get("/v1/audit/keys"))["data"]]


def export(api, **scope):
    response = api.get("/v1/audit/bundle", params=scope)
    assert response.status_code == 200, response.text
    return response.content


def verify(api, bundle, earlier=None):
    return verify_bundle(io.BytesIO(bundle), pinned(api), earlier)


def check(api, **request):
    return ok(api.post("/v1/audit/check", json=request))


def as_superuser(service, statements):
    service.run(service.backend.db.execute(f"SET LOCAL session_replication_role = replica; {statements}"))


def files_of(bundle):
    with zipfile.ZipFile(io.BytesIO(bundle)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as written:
        for name, body in files.items():
            written.writestr(name, body)
    return buffer.getvalue()


def lines_of(bundle, name):
    return [json.loads(line) for line in files_of(bundle)[name].splitlines()]
