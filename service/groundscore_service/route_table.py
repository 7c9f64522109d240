"""Finding every route of the API and the console."""

from collections.abc import Iterator
from types import ModuleType

from litestar.handlers import HTTPRouteHandler

from groundscore_application.discovery import modules_of
from groundscore_service import routes
from groundscore_service.console import pages


def handlers() -> Iterator[tuple[ModuleType, HTTPRouteHandler]]:
    for module in (*modules_of(routes), *modules_of(pages)):
        for handler in vars(module).values():
            if isinstance(handler, HTTPRouteHandler):
                if "permission" not in handler.opt:
                    raise TypeError(f"{handler} must say who may call it, with opt=needs(...)")
                yield module, handler
