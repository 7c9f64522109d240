"""Retrieved documents as frameworks write them, turned into the fields of posted sources."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from groundscore_core.files.layout import fold
from groundscore_core.shapes.cited import CitedNames
from groundscore_core.shapes.envelopes import unwrap
from groundscore_schemas import limits

URL = re.compile(r"https?://\S+")

# fmt: off
_PARTS = {
    "text": ("text", "content", "pagecontent", "contents", "passage", "chunk", "body", "snippet",
             "内容", "正文", "文本"),
    "url": ("url", "link", "uri", "链接", "链结", "网址"),
    "title": ("title", "标题"),
    "id": ("id", "编号"),
}
PART_OF = {alias: part for part, aliases in _PARTS.items() for alias in aliases}
# Where a document says more about itself. Each list is in order of preference.
_METADATA = ("metadata", "meta", "extra_info")
_URLS = ("source", "url", "sourceurl", "link", "uri")
_TITLES = ("source", "title", "filename", "filepath", "file", "path", "name")
_IDS = ("id", "sourceid", "docid", "documentid", "chunkid", "nodeid")
# What retrievers say about a passage. An object that has no other keys is a source without text.
_ABOUT = frozenset({
    *PART_OF, *_IDS, "source", "sourceurl", "fileid", "file", "filename", "filepath", "path", "page", "pagenumber",
    "index", "rank", "score", "similarity", "distance", "relevance", "relevancescore", "type", "author", "authors",
    "date", "year", "clipped",
})
# fmt: on
# LlamaIndex's name for an id. It tells a node, which also has `text`, from a source of ours.
_NODE_ID = "id_"


class _Document(NamedTuple):
    source: dict[str, Any]
    # The ids in its metadata, by the name of their field.
    other_ids: dict[str, str]


def read_document(document: dict[str, Any]) -> dict[str, Any]:
    """One document's `text`, `id`, `url` and `title`. Where the answer is known, `read_documents` names it better."""
    return _read(document, CitedNames()).source


def read_documents(documents: Sequence[Any], cited: CitedNames) -> list[Any]:
    """An item's sources, named as its answer cites them. What is no object is left as it is.

    Raises ValueError with the cause.
    """
    sources = [_without_score(document) for document in documents]
    read = {at: _read(each, cited) for at, each in enumerate(sources) if isinstance(each, dict) and not _is_ours(each)}
    field = _cited_id_field(read.values(), cited, len(sources))
    for at, (source, other_ids) in read.items():
        sources[at] = source | {"id": other_ids[field]} if field in other_ids else source
    return sources


def is_plain(text: object, names: Collection[str]) -> bool:
    """Whether a source with this `text` and these fields is in our own shape, whatever extras it has."""
    return all(name in _PARTS for name in names) or (isinstance(text, str) and text != "" and _NODE_ID not in names)


def has_text_field(document: dict[str, Any]) -> bool:
    return any(PART_OF.get(fold(name)) == "text" for name in _opened(document))


def _is_ours(source: dict[str, Any]) -> bool:
    return source.keys() <= _PARTS.keys() and not isinstance(source.get("text"), dict | list)


def _without_score(document: Any) -> Any:
    """The document alone, if it comes with its score, as from LangChain's `similarity_search_with_score`."""
    match document:
        case [dict() as inner, float() | int()]:
            return inner
    return document


def _opened(document: dict[str, Any]) -> dict[str, Any]:
    """The document inside LlamaIndex's `NodeWithScore`, or under OpenInference's `document`."""
    if any(fold(name) in _PARTS["text"] for name in document):
        return document
    for holder in ("node", "document"):
        inner = unwrap(document, holder)
        beside = (name for name in document if name.partition(".")[0] != holder and name != "class_name")
        if inner is not None and (document.get("lc") or all(fold(name) in _ABOUT for name in beside)):
            return inner
    return document


def _read(written: dict[str, Any], cited: CitedNames) -> _Document:
    document = _opened(written)
    rest = dict(document)
    node_id = rest.pop(_NODE_ID, None)
    source = _take_parts(rest)
    metadata = _take_metadata(rest)
    about = {fold(name): value for name, value in (rest | metadata).items() if value not in (None, "")}
    is_frameworks = document is not written or not document.keys().isdisjoint((*_METADATA, _NODE_ID, "blob"))

    if not source.get("text"):
        # A LlamaIndex `Node` keeps its text in a resource, and vector stores keep it in the metadata.
        resource = rest.get("text_resource")
        if text := _take_parts(dict(resource if isinstance(resource, dict) else metadata)).get("text"):
            source["text"] = text
    if "text" not in source and not _is_only_named(source, about):
        # A record, such as a product's row in a database, has no field of text. All of it is the text.
        return _Document({**source, "text": _as_text(document)}, {})
    if isinstance(source.get("text"), dict | list):
        source["text"] = _as_text(source["text"])
    if not is_frameworks:
        # Its other fields stay, so that a warning can name them.
        return _Document(source | rest, {})

    _add_names(source, about, cited)
    ids = {_NODE_ID: node_id} | {name: about.get(name) for name in _IDS}
    return _Document(source, {name: str(id) for name, id in ids.items() if _fits(id, limits.ID_CHARACTERS)})


def _take_parts(fields: dict[str, Any]) -> dict[str, Any]:
    """Removes the text, id, URL and title from `fields`, under whichever names they have."""
    names = {fold(name): name for name in fields} | {part: part for part in _PARTS if part in fields}
    parts = {}
    for part, aliases in _PARTS.items():
        if present := [names[alias] for alias in aliases if alias in names]:
            filled = (name for name in present if fields[name] not in (None, ""))
            parts[part] = fields.pop(next(filled, present[0]))
            fields.pop(part, None)
    return parts


def _take_metadata(fields: dict[str, Any]) -> dict[str, Any]:
    for name in _METADATA:
        value = fields.get(name)
        if isinstance(value, str):
            # A span's attribute cannot be an object, so OpenInference writes JSON.
            try:
                value = json.loads(value)
            except ValueError:
                continue
        if isinstance(value, dict):
            del fields[name]
            return value
    return {}


def _is_only_named(source: dict[str, Any], about: dict[str, Any]) -> bool:
    """Whether an object only points at a passage. Its `source` may be a file's name, or the passage itself."""
    origin = about.get("source", "")
    is_passage = isinstance(origin, dict | list) or str(origin).rstrip().endswith(tuple(".!?。！？"))
    has_name = bool(source) or not about or not about.keys().isdisjoint((*_URLS, *_TITLES, *_IDS, "fileid"))
    return has_name and about.keys() <= _ABOUT and not is_passage


def _as_text(value: dict[str, Any] | list[Any]) -> str:
    """A value as a source's text. A list of passages or of content parts is joined, and a record becomes JSON."""
    if isinstance(value, list):
        texts = [each["text"] if isinstance(each, dict) and each.keys() == {"type", "text"} else each for each in value]
        if all(isinstance(text, str) for text in texts):
            return "\n\n".join(texts)
    return json.dumps(value, ensure_ascii=False)


def _add_names(source: dict[str, Any], about: dict[str, Any], cited: CitedNames) -> None:
    """Give a source a URL and a title from its metadata. Of several titles, it gets the one that is cited."""
    values = {name: value for name, value in about.items() if isinstance(value, str)}
    usable = {name: value for name, value in values.items() if _fits(value, limits.URL_CHARACTERS)}
    urls = [usable[name] for name in _URLS if URL.fullmatch(usable.get(name, ""))]
    titles = [usable[name] for name in _TITLES if name in usable and not URL.fullmatch(usable[name])]
    if urls and not source.get("url"):
        source["url"] = urls[0]
    if titles and not source.get("title"):
        mentioned = (title for title in titles if len(titles) > 1 and cited.mentions(title.rpartition("/")[2]))
        source["title"] = next(mentioned, titles[0])


def _fits(value: Any, characters: int) -> bool:
    return type(value) in (str, int) and 0 < len(str(value)) <= characters


def _cited_id_field(documents: Collection[_Document], cited: CitedNames, count: int) -> str:
    """The field of the metadata that the answer cites by, or "".

    Most such ids are a store's keys, which the model never saw. Taken for ids, they could make `[1]` name no source.
    """

    def is_cited(id: str) -> bool:
        if id.isdecimal():
            return id in cited.names and id not in map(str, range(count + 1))
        return cited.mentions(id) if len(id) > 3 else id in cited.names

    found = [name for each in documents for name, id in each.other_ids.items() if is_cited(id)]
    has_own = found and any(is_cited(str(each.source["id"])) for each in documents if each.source.get("id"))
    return found[0] if found and not has_own else ""
