"""The wrappers that serialisers put around a document or a message."""

from typing import Any

from groundscore_schemas.messages import coded


def unwrap(value: dict[str, Any], name: str) -> dict[str, Any] | None:
    """The object under `name`, under flat keys such as `name.content`, or in the `kwargs` of LangChain's `dumpd`.

    None if there is no such object. Raises ValueError if LangChain wrote that it could not serialise it.
    """
    if "lc" in value and value.get("type") == "not_implemented":
        message = coded(
            "unserialised_object", "LangChain could not serialise this object. Send its text, or its model_dump()."
        )
        raise ValueError(message)
    inner = value.get("kwargs" if "lc" in value else name)
    if isinstance(inner, dict):
        return inner
    prefix = f"{name}."
    return {key.removeprefix(prefix): entry for key, entry in value.items() if key.startswith(prefix)} or None
