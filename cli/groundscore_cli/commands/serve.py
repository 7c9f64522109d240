"""Run the API, the console and workers."""

import click

from groundscore_application.backend import Backend
from groundscore_application.config.settings import load_settings
from groundscore_application.keys import create_key, operator_of, search_keys
from groundscore_application.listing import ListQuery
from groundscore_application.sessions import sign_in_path
from groundscore_application.threads import usable_cores
from groundscore_cli.embedded.host import host
from groundscore_cli.options import address_options
from groundscore_cli.startup import check_configuration
from groundscore_schemas.keys import LOCAL_KEY_NAME, KeyRequest, Role

# A container sees every core of its host, whatever its quota.
_MOST_WORKERS = 4


@click.command()
@address_options
@click.option(
    "--workers", type=click.IntRange(0, 64), help=f"Worker processes. By default one a core, up to {_MOST_WORKERS}."
)
@click.option("--on-demand", is_flag=True, hidden=True)
def serve(bind_to: str, port: int, workers: int | None, on_demand: bool) -> None:
    """Run the API, the console and workers.

    PostgreSQL and Valkey are started too, unless GROUNDSCORE_DATABASE_URL and GROUNDSCORE_REDIS_URL name your own.
    """
    settings = load_settings()
    check_configuration(settings)
    workers = min(usable_cores(), _MOST_WORKERS) if workers is None else workers
    host(settings, (bind_to, port), workers, None if on_demand else _greeting)


async def _greeting(backend: Backend, url: str) -> str:
    operator = await operator_of(backend.db)
    lines = [
        f"groundscore is listening on {url}",
        f"API reference: {url}/docs",
        f"Console (the link works once, for 15 minutes): {url}{await sign_in_path(backend.db, operator)}",
    ]
    keys = await search_keys(backend.db, operator, ListQuery(100))
    if not any(key.role == Role.ADMIN and key.name != LOCAL_KEY_NAME for key in keys.data):
        first = await create_key(backend.db, operator, KeyRequest(Role.ADMIN, "first admin"))
        lines.append(f"Admin key, shown only this once: {first.key}")
    return "\n".join(lines)
