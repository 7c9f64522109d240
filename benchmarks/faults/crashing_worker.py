"""An ordinary worker, except that one item kills its process, as a fault in a judge's native code would.

It logs that, and each lease that it finds lost, so that the harness can tell which faults took effect.
"""

import os

from groundscore_cli.main import main
from groundscore_workers import chunk, scorers

CRASHED, LOST_A_LEASE = "The crashing item killed a worker.", "Worker {pid} lost a lease."

if __name__ == "__main__":
    score, save_progress = scorers.AnswerScorer.score, chunk.save_progress

    async def score_or_crash(self, item, ledger):
        if item.id == "poison":
            print(CRASHED, flush=True)
            os._exit(1)
        return await score(self, item, ledger)

    async def save_or_log(*arguments):
        if (status := await save_progress(*arguments)) is None:
            print(LOST_A_LEASE.format(pid=os.getpid()), flush=True)
        return status

    scorers.AnswerScorer.score, chunk.save_progress = score_or_crash, save_or_log
    main(["worker"])
