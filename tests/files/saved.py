"""One batch, saved in the ways that people save it."""

import csv
import io
import json

from groundscore_core.files.sheets import write_xlsx

WESTERN = [
    {
        "id": "1",
        "question": "How tall is the café’s tower?",
        "answer": 'The "Iron Lady" is 330 m tall; it was built in 1889 [1].\nA ticket costs €29, or less [2].',
        "sources": ['The "Iron Lady" is 330 m tall; it was built in 1889.', "A ticket costs €35 – more in summer."],
    },
    {"id": "2", "question": "Who built it?", "answer": "Müller’s firm built it [3].", "sources": ["Eiffel built it."]},
]
CHINESE = {
    "id": "3",
    "question": "长城有多长？",
    "answer": "长城全长21196公里[1]。",
    "sources": ["长城全长21196公里。"],
}
ITEMS = [*WESTERN, CHINESE]
HEADER = list(CHINESE)


def rows_of(items):
    return [[*list(item.values())[:3], json.dumps(item["sources"], ensure_ascii=False)] for item in items]


def as_csv(rows, **dialect):
    output = io.StringIO()
    csv.writer(output, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return output.getvalue()


def as_xlsx(rows):
    return write_xlsx(rows[0], rows[1:])


ROWS = rows_of(ITEMS)
TABLE = [HEADER, *ROWS]
LINES = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in ITEMS)
UNTIDY = [["Vendor answers, March"], [], [None, *HEADER], [None, *ROWS[0]], [], *([None, *row] for row in ROWS[1:])]

_TEXTS = {
    "jsonl": LINES,
    "jsonl with CRLF and blank lines": LINES.replace("\n", "\r\n\r\n"),
    "jsonl copied from a chat": f"```json\n// Three answers\n{LINES}```\n",
    "json": json.dumps(ITEMS, indent=2),
    "csv": as_csv(TABLE),
    "semicolons": as_csv(TABLE, delimiter=";"),
    "tabs": as_csv(TABLE, delimiter="\t"),
    "a sep line": "sep=;\n" + as_csv(TABLE, delimiter=";"),
    "a title row and empty rows": as_csv(UNTIDY, delimiter=";") + ";;;;\n\n",
    "a repeated header": as_csv([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "other letter case": as_csv([["ID", " Question", "ANSWER ", "Sources"], *ROWS]),
    "Chinese headers": as_csv([["编号", "问题", "回答", "来源"], *ROWS]),
    "CRLF": as_csv(TABLE).replace("\n", "\r\n"),
}
SAVED = {
    **{way: (ITEMS, text.encode()) for way, text in _TEXTS.items()},
    **{
        f"{way} in {encoding}": (ITEMS, _TEXTS[way].encode(encoding))
        for way in ("csv", "jsonl")
        for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "gb18030")
    },
    "csv in cp1252": (WESTERN, as_csv([HEADER, *rows_of(WESTERN)]).encode("cp1252")),
    "xlsx": (ITEMS, as_xlsx([HEADER, *([int(row[0]), *row[1:]] for row in ROWS)])),
    "xlsx with a title and empty rows": (ITEMS, as_xlsx(UNTIDY)),
}
