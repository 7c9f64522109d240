"""Run the API and the console alone, on your own servers."""

import asyncio

import click

from groundscore_cli.options import address_options
from groundscore_cli.processes import bind, connected, on_stop_signal, require_servers, run_process, serve_api
from groundscore_store.settings import load_settings
from groundscore_store.startup import check_configuration


@click.command(help=__doc__)
@address_options
def api(bind_to: str, port: int) -> None:
    settings = require_servers(load_settings())
    check_configuration(settings)
    listener, url = bind(bind_to, port)

    async def work() -> None:
        stop = asyncio.Event()
        on_stop_signal(stop.set)
        async with connected(settings) as backend:
            await serve_api(backend, listener, lambda: print(f"groundscore is listening on {url}", flush=True), stop)

    run_process("api", work())
