"""An ordinary worker, except that one item kills its process, as a fault in a judge's native code would."""

import os

from groundscore_cli.main import main
from groundscore_workers import scorers

if __name__ == "__main__":
    score = scorers.AnswerScorer.score

    async def score_or_crash(self, item, ledger):
        if item.id == "poison":
            os._exit(1)
        return await score(self, item, ledger)

    scorers.AnswerScorer.score = score_or_crash
    main(["worker"])
