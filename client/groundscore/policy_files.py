"""Reading a gate policy from YAML, of which JSON is a part."""

import re
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import yaml

from groundscore.errors import Invalid
from groundscore_schemas.gates import Policy, PolicyFile

_TEXT = "tag:yaml.org,2002:str"


class _Loader(yaml.CSafeLoader):
    """A YAML loader that refuses a repeated key, and reads a rule's tag and value as they were typed."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, value in node.value:
            # PyYAML keeps only the last, so that a second `rules:` would silently turn the first ones off.
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem=f"`{name}` is given twice", problem_mark=key.start_mark)
            seen.add(name)
            # Tags are text, and YAML would read `no` as false and `007` as 7.
            if name in ("tag", "value") and isinstance(value, yaml.ScalarNode) and _is_text(value):
                value.tag = _TEXT
        return super().construct_mapping(node, deep)


# JSON's 1e-05 is no number in the version of YAML that PyYAML reads.
_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[0-9.]+[eE][-+]?[0-9]+$"), list("0123456789"))


def _is_text(node: yaml.ScalarNode) -> bool:
    return node.value.lower() not in ("true", "false", "null", "~", "")


def read_policy(file: BinaryIO) -> Policy:
    try:
        fields = yaml.load(file, _Loader)
        if not isinstance(fields, dict):
            raise ValueError("it should hold `rules:` and settings, as `policies show` prints.")
        fields.pop("name", None)  # A request to save a policy has one, and its body may be kept as the file.
        return msgspec.convert(fields, Policy)
    except yaml.reader.ReaderError:
        detail = f"{file.name} is not a policy. Save it as plain text in UTF-8."
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        detail = f"{file.name} is not a policy: {error}"
    raise Invalid(detail, code="bad_policy_file", values={"file": file.name})


def read_policy_file(path: Path) -> PolicyFile:
    """Read a policy with its file's name, but not its folder's: that may name a person, and records are permanent."""
    with path.open("rb") as file:
        return PolicyFile(path.name, read_policy(file))
