"""Whether a contrast example's wording gives its label away: python -m training.judge.claim_alone

A regression on words and pairs of words sees each faithful line and its mistaken twin, and no source. It is measured on
domains that it was not fitted on.
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from training.judge.contrast import read_examples

_WORD = r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+"


def _line_at(text: str, offset: int) -> str:
    return text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0]


def main() -> None:
    for language in ("en", "zh"):
        rows = [
            (_line_at(answer, edit.start), is_mistaken, example.domain, edit.kind)
            for example in read_examples()
            if example.language == language
            for edit in example.edits
            for answer, is_mistaken in ((example.answer, False), (example.with_edit(edit), True))
        ]
        lines, mistaken, domains, kinds = map(np.array, zip(*rows, strict=True))
        words = TfidfVectorizer(token_pattern=_WORD, ngram_range=(1, 2), min_df=2).fit_transform(lines)
        regression, folds = LogisticRegression(solver="liblinear"), GroupKFold(5)
        scores = cross_val_predict(regression, words, mistaken, groups=domains, cv=folds, method="decision_function")
        print(f"{language} ({len(rows) // 2} pairs): area under the curve {roc_auc_score(mistaken, scores):.2f}")
        by_kind = {kind: roc_auc_score(mistaken[kinds == kind], scores[kinds == kind]) for kind in sorted(set(kinds))}
        print(*(f"{kind} {area:.2f}" for kind, area in by_kind.items()), sep=", ")


if __name__ == "__main__":
    main()
