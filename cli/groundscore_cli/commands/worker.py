"""Run a worker alone, on your own servers."""

import click

from groundscore_cli.processes import connected, on_stop_signal, require_servers, run_process
from groundscore_store.settings import load_settings
from groundscore_store.startup import check_configuration
from groundscore_workers.worker import Worker


@click.command(help=__doc__)
@click.option("--local-models/--no-local-models", default=True, help="Whether to take the work that needs them.")
def worker(local_models: bool) -> None:
    settings = require_servers(load_settings())
    check_configuration(settings)

    async def work() -> None:
        async with connected(settings) as backend:
            running = Worker(backend, local_models=local_models)
            on_stop_signal(running.stop)
            await running.run()

    run_process("worker", work())
