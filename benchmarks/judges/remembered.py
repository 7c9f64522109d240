"""The local judge's models with their outputs kept on disk, so that only the first fit is slow."""

import json
import sqlite3

from groundscore_core.builtin_judges import local_parameters
from groundscore_core.entailment.inference import Inference
from groundscore_workers.models.case_models import CaseModels


class RememberedModels:
    def __init__(self, path):
        self._parameters = local_parameters(None)
        self._db = sqlite3.connect(path, isolation_level=None)
        self._db.execute("PRAGMA synchronous = off")
        self._db.execute("CREATE TABLE IF NOT EXISTS outputs (input PRIMARY KEY, output)")

    def nli(self, *, english):
        name = self._parameters["english_model" if english else "multilingual_model"]
        return _RememberedNli(CaseModels(self._parameters).nli(english=english), name, self._recall)

    def similarities(self, claim, sentences):
        compute = CaseModels(self._parameters).similarities
        return self._recall(self._parameters["embedding_model"], compute, claim, sentences)

    def _recall(self, model, compute, *arguments):
        key = json.dumps([model, *arguments])
        if row := self._db.execute("SELECT output FROM outputs WHERE input = ?", (key,)).fetchone():
            return json.loads(row[0])
        output = compute(*arguments)
        self._db.execute("INSERT INTO outputs VALUES (?, ?)", (key, json.dumps(output)))
        return output


class _RememberedNli:
    def __init__(self, nli, name, recall):
        self.window, self.count_tokens = nli.window, nli.count_tokens
        self.infer = lambda premise, hypothesis: Inference(*recall(name, nli.infer, premise, hypothesis))
