"""Tries each stated limit, at it and past it, with the API's and the worker's memory capped.

python -m benchmarks.faults.limits [PART OF A CASE'S NAME ...]
"""

import gzip
import io
import json
import resource
import sys
import zipfile
from pathlib import Path

import psutil

from benchmarks.harness import answers, peak_megabytes, timed
from groundscore_core.files.sheets import write_xlsx
from tests.support.live import live_service

MEMORY_CAP = 2 << 30
REFUSAL_SECONDS, SCORING_SECONDS = 3, 120
MOST_MEGABYTES = 500
MEGABYTE = 1 << 20

PROSE = " ".join(source["text"] for item in answers(300) for source in item["sources"])[:1_000_000]
CHINESE = "".join(chr(0x4E00 + n * n % 5003) + "。" * (n % 23 == 0) for n in range(950_000))


def batch(*items):
    return {"content": json.dumps({"judge": "rule", "items": items}, ensure_ascii=False).encode()}


def item(answer="It is old [1].", sources=("It is old.",), **fields):
    return batch({"answer": answer, "sources": sources, **fields})


def raw_item(fields):
    return {"content": b'{"judge": "rule", "items": [{"answer": "", "sources": [], ' + fields + b"}]}"}


def upload(name, content):
    return {"url": "/v1/runs/upload", "files": {"file": (name, content)}, "data": {"judge": "rule"}}


def workbook_bomb():
    packed = io.BytesIO()
    book = zipfile.ZipFile(io.BytesIO(write_xlsx(["answer", "sources"], [["a", "b"]])))
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bomb:
        for name in book.namelist():
            with bomb.open(name, "w") as part:
                part.write(book.read(name))
                for _ in range(1000 * name.endswith("sheet1.xml")):
                    part.write(b" " * MEGABYTE)
    return packed.getvalue()


def many_keys():
    return b",".join(b'"%x":0' % number for number in range(5_000_000))


AT_THE_LIMIT = {
    "10,000 items": lambda: batch(*answers(10_000)),
    "64 MB of sources in one item": lambda: item(f"{PROSE[:200]} [1].", [PROSE] * 66),
    "a Chinese source of 1,000,000 characters": lambda: item(f"{CHINESE[:40]}[1]", [CHINESE]),
    **{
        f"the longest source, all {unit!r}": lambda unit=unit: item(sources=["x" + unit * (999_999 // len(unit))])
        for unit in ("x", "大坝高九十米，", "a. ", "1", "1,", "十", " ", "\na")
    },
    "the longest answer against 200 sources": lambda: item(
        PROSE[:90_000].replace(".", " [1-3]."),
        [PROSE[n * 5000 : (n + 1) * 5000] for n in range(200)],
        reference=PROSE[:9_000],
    ),
    "the longest answer against the longest source": lambda: item(PROSE[:90_000].replace(".", " [1]."), [PROSE]),
    "the longest reference against 200 sources": lambda: item(sources=[PROSE[:3000]] * 200, reference=PROSE[:100_000]),
    "10,000 citations": lambda: item("It is [1-200]. " * 50, ["It is."] * 200),
    "100,000 brackets": lambda: item("[" * 100_000),
    "10,000 spans": lambda: item("It is so. " * 10_000, citations=[{"start": 0, "end": 9, "source_id": 1}] * 10_000),
    "32 tags of 200 values": lambda: batch(
        *({"answer": "It is.", "sources": [], "tags": {f"t{t}": n % 200 for t in range(32)}} for n in range(1_000))
    ),
    "an unknown field of 999,000 numbers": lambda: raw_item(b'"x": [' + b"1.5," * 999_000 + b"1]"),
}

PAST_THE_LIMIT = {
    "10,001 items": lambda: batch(*answers(10_001)),
    "30,000,000 items": lambda: {"content": b'{"items": [' + b"1," * 30_000_000 + b"1]}"},
    "65 MB": lambda: {"content": b" " * (65 * MEGABYTE)},
    "4 GB of gzip": lambda: {
        "content": gzip.compress(b" " * (64 * MEGABYTE)) * 64,
        "headers": {"Content-Encoding": "gzip"},
    },
    "a 1 GB workbook": lambda: upload("bomb.xlsx", workbook_bomb()),
    "a CSV of 10,000,000 rows": lambda: upload("rows.csv", b"answer,sources\n" + b"a,b\n" * 10_000_000),
    "a JSON file of 20,000,000 items": lambda: upload("rows.json", b"[" + b"{}," * 20_000_000 + b"{}]"),
    "an answer of 100,001 characters": lambda: item("x" * 100_001),
    "a source of 1,000,001 characters": lambda: item(sources=["x" * 1_000_001]),
    "201 sources": lambda: item(sources=["x"] * 201),
    "20,000,000 sources": lambda: raw_item(b'"sources": [' + b"{}," * 20_000_000 + b"{}]"),
    "a provider's response of 20,000,000 lists": lambda: {
        "content": b'{"format": "openai", "items": [{"output": [' + b"[]," * 20_000_000 + b"[]]}]}"
    },
    "a JSON file of 12,000,000 strings": lambda: upload("rows.json", b"[" + b'"ab",' * 12_000_000 + b"{}]"),
    "10,001 spans": lambda: item(citations=[{"start": 0, "end": 1, "source_id": 1}] * 10_001),
    "33 tags": lambda: item(tags={str(n): "" for n in range(33)}),
    "5,000,000 tags": lambda: raw_item(b'"tags": {' + many_keys() + b"}"),
    "5,000,000 fields": lambda: raw_item(many_keys()),
    "an id of 513 characters": lambda: item(id="x" * 513),
    "a URL of 8,193 characters": lambda: item(sources=[{"url": "x" * 8_193}]),
    "1,000,000 levels of nesting": lambda: raw_item(b'"x": ' + b"[" * 1_000_000 + b"]" * 1_000_000),
}


def attempt(live, request):
    response = live.api.post(**{"url": "/v1/runs", **request})
    if response.status_code != 202:
        return response.status_code
    run = live.api.get(f"/v1/runs/{response.json()['id']}", headers={"Prefer": "wait=110"}).json()
    return "scored" if run["counts"]["scored"] == run["counts"]["items"] else run["status_reason"] or run["status"]


def main(only):
    failures = 0
    with live_service() as live:
        live.api.score(list(answers(10)))
        for name, make in (AT_THE_LIMIT | PAST_THE_LIMIT).items():
            if not any(part in name for part in only):
                continue
            request, processes = make(), [psutil.Process(live.process.pid), *live.workers()]
            for process in processes:
                process.rlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
                Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # Resets the peak.
            cpu_before = sum(processes[0].cpu_times()[:2])
            seconds, outcome = timed(lambda request=request: attempt(live, request))
            cpu = sum(processes[0].cpu_times()[:2]) - cpu_before
            if name in AT_THE_LIMIT:
                good = outcome == "scored" and seconds < SCORING_SECONDS
            else:
                good = outcome in (400, 413, 422) and seconds < REFUSAL_SECONDS
            peaks = [peak_megabytes(process.pid) if process.is_running() else None for process in processes]
            good = good and all(peak is not None and peak < MOST_MEGABYTES for peak in peaks)
            failures += not good
            print(
                f"{'ok  ' if good else 'FAIL'} {name}: {outcome}, {seconds:.1f} s, API CPU {cpu:.1f} s, "
                f"API and worker MB {peaks}",
                flush=True,
            )
    return failures


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [""]))
