"""Reading a file of labelled pairs, to import it as a gold set."""

import re
from pathlib import Path
from typing import BinaryIO

import click
import msgspec

from groundscore_cli.exits import Failure
from groundscore_cli.options import table_options, together
from groundscore_cli.output import warn
from groundscore_core.gold.pair_files import read_pairs
from groundscore_core.gold.versions import NewPair
from groundscore_schemas import limits
from groundscore_schemas.gold import GoldImport, PairText, PostedGoldPair, ShownPair
from groundscore_schemas.trust import LabelledBy


def _read_guideline(_: click.Context, __: click.Parameter, file: BinaryIO | None) -> str | None:
    try:
        return file.read().decode("utf-8-sig") if file else None
    except UnicodeDecodeError:
        raise click.BadParameter("Save the file as plain text in UTF-8.") from None


guideline_option = click.option(
    "--guideline",
    type=click.File("rb"),
    callback=_read_guideline,
    help="A UTF-8 text file of the instructions that the annotators follow. It is kept with their labels.",
)
labelled_by_option = click.option(
    "--labelled-by",
    type=click.Choice(["people", "model"]),
    default="people",
    show_default=True,
    help="Who gives the labels. A model's labels can measure a judge, but only people's can validate it.",
)
append_option = click.option(
    "--append", is_flag=True, help="Add these pairs to those of the set's latest version, in place of replacing them."
)
import_options = together(
    click.option(
        "--name", help="The gold set's name. By default, the file's name. A set that exists gets its next version."
    ),
    table_options,
    guideline_option,
    labelled_by_option,
    append_option,
)


def as_posted(pair: NewPair | ShownPair, text: PairText) -> PostedGoldPair:
    """A pair in the form that an import takes and an export gives."""
    return PostedGoldPair(
        id=pair.id,
        claim=text.claim,
        source=list(text.sources),
        label=pair.label,
        question=text.question,
        tags={**pair.tags},
        hard=pair.hard,
        group=pair.group,
        context=list(text.context) or None,
    )


def import_body(
    file: BinaryIO,
    name: str | None,
    columns: dict[str, str],
    sheet: str | None,
    encoding: str | None,
    guideline: str | None,
    labelled_by: LabelledBy,
    append: bool,
) -> bytes:
    """The body of a request to import the file. The other arguments are those of `import_options`.

    The file is checked here, where an error can name its row and column.
    """
    found = read_pairs(file, file.name, columns, sheet=sheet, encoding=encoding)
    for warning in found.warnings:
        warn(warning.text)
    pairs = [as_posted(pair, pair.text) for pair in found.pairs]
    name = name or re.sub(r"[@\s]+", " ", Path(file.name).stem).strip()[:200]
    body = msgspec.json.encode(GoldImport(name, pairs, guideline, labelled_by, append))
    if len(body) > limits.REQUEST_BYTES:
        limit = limits.REQUEST_BYTES >> 20
        raise Failure(f"The pairs are over {limit} MB. Split the file, and import the parts with --name and --append.")
    return body
