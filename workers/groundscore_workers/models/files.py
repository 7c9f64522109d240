"""Where a model's files are: in the operator's folder if there is one, and otherwise in the model hub's cache."""

import os
from pathlib import Path

from groundscore_schemas.messages import coded
from groundscore_workers.judges.base import JudgeUnavailable

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_FOLDER_SETTING = "GROUNDSCORE_MODELS_DIR"


def models_of(parameters: dict[str, str]) -> list[str]:
    """The models that a version of the local judge needs."""
    return list(dict.fromkeys(parameters[role] for role in ("english_model", "multilingual_model", "embedding_model")))


def find(model: str) -> Path | None:
    """The model's folder, if all its files are there. This never uses the network."""
    folder = _operator_folder(model)
    if folder is None:
        from huggingface_hub import try_to_load_from_cache

        name, _, revision = model.partition("@")
        config = try_to_load_from_cache(name, FILES[0], revision=revision)
        folder = Path(config).parent if isinstance(config, str) else None
    return folder if folder and all((folder / file).is_file() for file in FILES) else None


def obtain(model: str) -> Path:
    """The model's folder, downloaded first if need be.

    An operator who names a folder decides what goes into it, so only `pull` downloads there.
    """
    if found := find(model):
        return found
    if folder := _operator_folder(model):
        message = coded(
            "model_missing",
            "The model {model} is not in {variable}: {folder} needs {files}. Run `groundscore models pull` with "
            "that setting on a machine that reaches the model hub, and copy the folder here.",
            model=model,
            variable=_FOLDER_SETTING,
            folder=str(folder),
            files=list(FILES),
        )
        raise JudgeUnavailable(message)
    return pull(model)


def pull(model: str) -> Path:
    """Download what is missing, with a progress bar on standard error."""
    from huggingface_hub import hf_hub_download

    name, _, revision = model.partition("@")
    try:
        paths = [hf_hub_download(name, file, revision=revision, local_dir=_operator_folder(model)) for file in FILES]
    except Exception as error:  # The hub's client lets through its own errors, its HTTP library's and the disk's.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        message = coded(
            "model_not_downloaded",
            "The model {model} could not be downloaded ({cause}). Run `groundscore models pull` once the model "
            "hub can be reached, or pull it on another machine and set {variable} to a copy.",
            model=model,
            cause=cause,
            variable=_FOLDER_SETTING,
        )
        raise JudgeUnavailable(message) from error
    return Path(paths[0]).parent


def operator_root() -> str | None:
    return os.environ.get(_FOLDER_SETTING)


def _operator_folder(model: str) -> Path | None:
    root = operator_root()
    return Path(root).expanduser().joinpath(*model.split("@")) if root else None
