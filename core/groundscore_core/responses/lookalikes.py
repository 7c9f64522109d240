"""Telling apart the three providers that use OpenAI's shapes.

Read as another's, a response would silently lose its sources.
"""

from typing import Any

from groundscore_schemas.responses import ResponseFormat

_MAKER_OF_OUTPUT: dict[str, ResponseFormat] = {
    "search_results": "perplexity",
    "fetch_url_results": "perplexity",
    "web_search_call": "openai",
    "file_search_call": "openai",
}


def maker_of(response: Any) -> ResponseFormat | None:
    """The provider whose own fields the response has, if it has any."""
    match response:
        case {"choices": [{"message": {"context": {"citations": _}}}, *_]}:
            return "azure"
        case {"choices": _, "search_results": [_, *_]} | {"choices": _, "citations": [_, *_]}:
            return "perplexity"
        case {"choices": [{"message": {"annotations": [_, *_]}}, *_]}:
            return "openai"
        case {"output": list() as outputs}:
            types = (str(output.get("type")) for output in outputs if isinstance(output, dict))
            return next((_MAKER_OF_OUTPUT[type] for type in types if type in _MAKER_OF_OUTPUT), None)
    return None
