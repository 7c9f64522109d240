"""Kills sealers at random moments under 8 writers, and checks the log.

python -m benchmarks.faults.sealer_kills [KILLS]
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from groundscore_application.backend import open_backend
from tests.audit.sealing import seal_under_fire


async def main(settings, kills):
    async with open_backend(settings) as backend:
        counts = await seal_under_fire(backend.db, settings, kills)
    print(f"{kills} kills: every event was sealed once, and no two checkpoints conflict. {counts}")


if __name__ == "__main__":
    # Here, because each sealer's process imports this module again.
    from tests.support.service import running_servers_in

    with tempfile.TemporaryDirectory() as folder, running_servers_in(Path(folder)) as servers:
        asyncio.run(main(servers, int(sys.argv[1]) if sys.argv[1:] else 40))
