"""List and download the local judge's models."""

import click

from groundscore_application.config.judges import configured_model, operator_models
from groundscore_cli.exits import Failure
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option
from groundscore_cli.output import print_json, print_table
from groundscore_core.builtin_judges import local_parameters
from groundscore_workers.judges.base import JudgeUnavailable
from groundscore_workers.models import files


@click.group(cls=OrderedGroup, help=__doc__)
def models() -> None:
    pass


@models.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """Show each model, and its folder if it is on this machine."""
    found = {model: files.find(model) for model in _all_models()}
    if as_json:
        print_json([{"model": model, "folder": folder and str(folder)} for model, folder in found.items()])
    else:
        print_table(None, ("Model", "Folder"), ((model, folder or "not downloaded") for model, folder in found.items()))


@models.command()
@json_option
@click.pass_context
def pull(context: click.Context, as_json: bool) -> None:
    """Download the models ahead of their first use, into GROUNDSCORE_MODELS_DIR if that is set."""
    _download_missing(_all_models())
    context.invoke(list_models, as_json=as_json)


def ensure_models(judge: str = "local") -> None:
    """Download any model that this judge lacks, with a progress bar, unless the operator supplies the models."""
    if not files.operator_root():
        name = judge.partition(":")[2]
        _download_missing(files.models_of(local_parameters(configured_model(name) if name else None)))


def _all_models() -> list[str]:
    return list(dict.fromkeys([*files.models_of(local_parameters(None)), *operator_models()]))


def _download_missing(wanted: list[str]) -> None:
    missing = [model for model in wanted if not files.find(model)]
    for number, model in enumerate(missing, 1):
        click.echo(f"Downloading model {number} of {len(missing)} for the local judge, once: {model}", err=True)
        try:
            files.pull(model)
        except JudgeUnavailable as error:
            raise Failure(str(error)) from None
