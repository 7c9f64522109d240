"""Run only the API and the web console."""

import asyncio

import click

from groundscore_application.config.settings import load_settings
from groundscore_cli.options import address_options
from groundscore_cli.processes import bind, connected, on_stop_signal, require_servers, run_process, serve_api
from groundscore_cli.startup import check_configuration


@click.command()
@address_options
def api(bind_to: str, port: int) -> None:
    """Run only the API and the web console, on your own PostgreSQL and Redis.

    It needs GROUNDSCORE_DATABASE_URL and GROUNDSCORE_REDIS_URL, and at least one `groundscore worker`. To run
    everything in one command, use `groundscore serve`.
    """
    settings = require_servers(load_settings())
    check_configuration(settings)
    listener, url = bind(bind_to, port)

    async def work() -> None:
        stop = asyncio.Event()
        on_stop_signal(stop.set)
        async with connected(settings) as backend:
            await serve_api(backend, listener, lambda: print(f"groundscore is listening on {url}", flush=True), stop)

    run_process("api", work())
