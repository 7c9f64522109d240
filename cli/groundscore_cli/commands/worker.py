"""Run only a worker, which does the judging."""

import click

from groundscore_application.config.settings import load_settings
from groundscore_cli.processes import connected, on_stop_signal, require_servers, run_process
from groundscore_cli.startup import check_configuration
from groundscore_workers.worker import Worker


@click.command()
@click.option(
    "--local-models/--no-local-models",
    default=True,
    help="Take work for the `local` judge (the default), or leave it to other workers and save its models' memory.",
)
def worker(local_models: bool) -> None:
    """Run only a worker, which does the judging for `groundscore api`. Any number can run at once.

    It needs GROUNDSCORE_DATABASE_URL and GROUNDSCORE_REDIS_URL.
    """
    settings = require_servers(load_settings())
    check_configuration(settings)

    async def work() -> None:
        async with connected(settings) as backend:
            running = Worker(backend, local_models=local_models)
            on_stop_signal(running.stop)
            await running.run()

    run_process("worker", work())
