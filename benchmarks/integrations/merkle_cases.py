"""Runs the proof code on the inclusion and consistency cases of transparency-dev/merkle.

python -m benchmarks.integrations.merkle_cases DATA/merkle
"""

import json
import sys
from base64 import b64decode
from pathlib import Path

from groundscore_core.audit.proofs import BadProof, verify_consistency, verify_inclusion


def is_refused(case: dict) -> bool:
    proof = [b64decode(step) for step in case["proof"] or []]
    try:
        if "leafIdx" in case:
            leaf, root = b64decode(case["leafHash"]), b64decode(case["root"])
            verify_inclusion(leaf, case["leafIdx"], case["treeSize"], proof, root)
        else:
            verify_consistency(case["size1"], b64decode(case["root1"]), case["size2"], b64decode(case["root2"]), proof)
    except BadProof:
        return True
    return False


if __name__ == "__main__":
    files = [Path(sys.argv[1], f"{kind}.jsonl") for kind in ("inclusion", "consistency")]
    cases = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    wrong = [case for case in cases if is_refused(case) != case["wantErr"]]
    print(*wrong, f"{len(cases) - len(wrong)} of {len(cases)} right", sep="\n")
    sys.exit(bool(wrong))
