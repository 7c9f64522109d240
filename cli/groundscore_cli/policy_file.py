"""Reading a gate policy from YAML, of which JSON is a part."""

import re
from typing import Any, BinaryIO

import yaml

from groundscore_cli.exits import Failure
from groundscore_core.strict_json import convert
from groundscore_schemas.gates import NewPolicy

_TEXT = "tag:yaml.org,2002:str"


class _Loader(yaml.CSafeLoader):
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


def read_policy(file: BinaryIO, name: str) -> NewPolicy:
    try:
        fields = yaml.load(file, _Loader)
    except yaml.reader.ReaderError:
        raise Failure(f"{file.name} is not a policy. Save it as plain text in UTF-8.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise Failure(f"{file.name} is not a policy: {error}") from None
    if not isinstance(fields, dict):
        raise Failure(f"{file.name} is not a policy: it should hold `rules:` and settings, as `policies show` prints.")
    return convert(fields | {"name": name}, NewPolicy)
