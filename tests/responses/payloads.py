"""One answer, as each provider would return it."""

FIRST, SECOND = "长城🧱全长两万多公里。", "The tower is 330 m tall."
BOTH = f"{FIRST} {SECOND}"
WALL_URL, TOWER_URL = "https://wall.example/length", "https://tower.example/height"


def _openai(*output):
    from openai.types.responses import Response

    options = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "status": "completed"}
    response = Response(id="resp_1", created_at=0, model="m", object="response", output=list(output), **options)
    return response.model_dump(mode="json")


def _openai_message(*parts, phase="final_answer"):
    content = [{"type": "output_text", "text": text, "annotations": annotations} for text, annotations in parts]
    return {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "status": "completed",
        "phase": phase,
        "content": content,
    }


def openai_web():
    text, annotations = "", []
    for before, url in ((FIRST, f"{WALL_URL}?utm_source=openai"), ("", TOWER_URL), (f" {SECOND}", TOWER_URL)):
        link = f"([site]({url}))"
        text += f"{before} {link}"
        span = {"start_index": len(text) - len(link), "end_index": len(text)}
        annotations.append({"type": "url_citation", "url": url, "title": "Site", **span})
    search = {"id": "s", "type": "web_search_call", "status": "completed", "action": {"type": "search", "query": "q"}}
    remark = _openai_message(("Let me search.", []), phase="commentary")
    return _openai(remark, search, _openai_message((text, annotations)))


def _completion(content, **message):
    from openai.types.chat import ChatCompletion

    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content, **message}}
    return ChatCompletion(id="c", created=0, model="m", object="chat.completion", choices=[choice]).model_dump()


def openai_chat():
    (part,) = openai_web()["output"][-1]["content"]
    notes = [{"type": note.pop("type"), "url_citation": note} for note in part["annotations"]]
    return _completion(part["text"], annotations=notes)


def azure():
    chunks = [
        {"content": f"{name} chunk", "title": None, "url": WALL_URL, "filepath": "sights.pdf", "chunk_id": str(at)}
        for at, name in enumerate(("Unused", "Wall", "Tower"))
    ]
    return _completion(f"{FIRST}[doc2] {SECOND}[doc3]", context={"citations": chunks, "intent": '["sights"]'})


def openai_files():
    def part(text, name):
        return text, [
            {"type": "file_citation", "file_id": f"file-{name}", "filename": f"{name}.pdf", "index": len(text)}
        ]

    results = [{"file_id": "file-wall", "filename": "wall.pdf", "text": text} for text in ("Chunk one", "Chunk two")]
    search = {"id": "s", "type": "file_search_call", "status": "completed", "queries": ["q"], "results": results}
    return _openai(search, _openai_message(part(FIRST, "wall"), part(SECOND, "tower")))


def anthropic():
    from anthropic.types import Message

    place = {"type": "char_location", "document_index": 1, "start_char_index": 40, "end_char_index": 49}
    web = {"type": "web_search_result_location", "url": TOWER_URL, "encrypted_index": "x"}
    content = [
        {"type": "thinking", "thinking": "Hmm.", "signature": "x"},
        {"type": "text", "text": "Let me search."},
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "tower"}},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": []},
        {"type": "text", "text": "据资料，"},
        {"type": "text", "text": FIRST, "citations": [{**place, "cited_text": f"Quote {n}"} for n in ("one", "two")]},
        {"type": "text", "text": f" {SECOND}", "citations": [{**web, "cited_text": "Quoted from the web"}]},
    ]
    usage = {"input_tokens": 1, "output_tokens": 1}
    return Message(id="m", type="message", role="assistant", model="m", content=content, usage=usage).model_dump()


def anthropic_fetch():
    """The request held one document, so the pages are the second and the third."""
    from anthropic.types import Message

    def fetched(content):
        return {"type": "web_fetch_tool_result", "tool_use_id": "f", "content": content}

    def page(url, title, **source):
        document = {"type": "document", "title": title, "source": source}
        return fetched({"type": "web_fetch_result", "url": url, "content": document})

    wall = {"type": "char_location", "document_index": 1, "start_char_index": 5, "end_char_index": 9}
    tower = {"type": "page_location", "document_index": 2, "start_page_number": 1, "end_page_number": 2}
    content = [
        fetched({"type": "web_fetch_tool_result_error", "error_code": "url_not_accessible"}),
        page(WALL_URL, None, type="text", media_type="text/plain", data="Wall page"),
        page(TOWER_URL, "Tower", type="base64", media_type="application/pdf", data="JVBERg=="),
        {"type": "text", "text": FIRST, "citations": [{**wall, "cited_text": "page"}]},
        {
            "type": "text",
            "text": f" {SECOND}",
            "citations": [{**tower, "cited_text": "Tall", "document_title": "Tower"}],
        },
    ]
    usage = {"input_tokens": 1, "output_tokens": 1}
    return Message(id="m", type="message", role="assistant", model="m", content=content, usage=usage).model_dump()


def gemini_interaction():
    def output(text, *annotations):
        return {"type": "model_output", "content": [{"type": "text", "text": text, "annotations": list(annotations)}]}

    web = {"type": "url_citation", "url": WALL_URL, "title": "wall.example", "end_index": len(FIRST.encode())}
    span = {"start_index": len(FIRST.encode()) + 1, "end_index": len(BOTH.encode())}
    file = {"type": "file_citation", "document_uri": "stores/a", "file_name": "tower.pdf", "source": "Tall", **span}
    steps = [
        output("An earlier turn.", web | {"end_index": 2}),
        {"type": "user_input", "content": [{"type": "text", "text": "How big are they?"}]},
        {"type": "thought", "summary": [{"type": "text", "text": "Hmm."}]},
        output("Let me search."),
        {"type": "google_search_call", "id": "s", "arguments": {"queries": ["wall"]}},
        {"type": "google_search_result", "call_id": "s", "result": [{"search_suggestions": "<div></div>"}]},
        output(BOTH, web, file),
    ]
    return {"id": "i", "status": "completed", "model": "m", "steps": steps}


def gemini():
    second = {"startIndex": len(FIRST.encode()) + 1, "endIndex": len(BOTH.encode()), "text": SECOND}
    grounding = {
        "groundingChunks": [
            {"web": {"uri": "https://redirect.example/abc", "title": "wall.example"}},
            {"retrievedContext": {"uri": "gs://docs/tower.pdf", "title": "Tower", "text": "Tower chunk"}},
        ],
        "groundingSupports": [
            {"segment": {"partIndex": 1, "endIndex": len(FIRST.encode()), "text": FIRST}, "groundingChunkIndices": [0]},
            {"segment": {"partIndex": 1, **second}, "groundingChunkIndices": [1]},
        ],
    }
    content = {"role": "model", "parts": [{"text": "Hmm.", "thought": True}, {"text": BOTH}]}
    return {"candidates": [{"content": content, "finishReason": "STOP", "groundingMetadata": grounding}]}


def _span(text):
    return {"start": BOTH.index(text), "end": BOTH.index(text) + len(text), "text": text}


def cohere():
    def source(number, text):
        return {"type": "document", "id": f"doc:{number}", "document": {"id": f"doc:{number}", "snippet": text}}

    citations = [
        {**_span("两万多公里"), "type": "TEXT_CONTENT", "content_index": 1, "sources": [source(0, "Wall chunk")]},
        {**_span("330 m"), "type": "TEXT_CONTENT", "content_index": 1, "sources": [source(1, "Tower chunk")]},
        {"start": 0, "end": 3, "text": "Hmm", "type": "THINKING_CONTENT", "sources": [source(0, "Wall chunk")]},
    ]
    content = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": BOTH}]
    message = {"role": "assistant", "content": content, "citations": citations}
    return {"id": "c", "finish_reason": "COMPLETE", "message": message}


def cohere_v1():
    documents = [{"id": "doc_0", "snippet": "Wall chunk"}, {"id": "doc_1", "title": "Tower", "snippet": "Tower chunk"}]
    return {"text": BOTH, "citations": [{**_span("330 m"), "document_ids": ["doc_1"]}], "documents": documents}


def perplexity():
    message = {"role": "assistant", "content": f"{FIRST}[1] {SECOND}[2]"}
    return {
        "id": "p",
        "created": 0,
        "model": "sonar",
        "choices": [{"index": 0, "message": message, "delta": {"role": "assistant", "content": ""}}],
        "citations": [WALL_URL, TOWER_URL],
        "search_results": [
            {"url": TOWER_URL, "title": "Tower", "snippet": "Tower snippet"},
            {"url": WALL_URL, "title": "Wall", "snippet": "Wall snippet"},
        ],
    }


def perplexity_agent(text=f"{FIRST}[web:4] {SECOND}[2]", annotations=()):
    def search(id, url, name):
        result = {"id": id, "url": url, "title": name, "snippet": f"{name} snippet", "source": "web"}
        return {"type": "search_results", "queries": [name], "results": [result]}

    pages = [{"url": url, "title": "Page", "snippet": "Fetched"} for url in (WALL_URL, "https://other.example")]
    part = {"type": "output_text", "text": text, "annotations": list(annotations)}
    output = [
        search(2, TOWER_URL, "Tower"),
        search(4, WALL_URL, "Wall"),
        {"type": "fetch_url_results", "contents": pages},
        {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]},
    ]
    return {"id": "p", "object": "response", "created_at": 0, "model": "m", "status": "completed", "output": output}


def bedrock():
    def citation(text, chunk):
        span = {"start": BOTH.index(text), "end": BOTH.index(text) + len(text) - 1}
        location = {"type": "S3", "s3Location": {"uri": "s3://docs/sights.pdf"}}
        return {
            "generatedResponsePart": {"textResponsePart": {"text": text, "span": span}},
            "retrievedReferences": [{"content": {"type": "TEXT", "text": chunk}, "location": location}],
        }

    citations = [citation(FIRST, "Wall chunk"), citation(SECOND, "Tower chunk")]
    return {"sessionId": "session", "output": {"text": BOTH}, "citations": citations}


ALL = {
    "openai": openai_web,
    "anthropic": anthropic,
    "gemini": gemini,
    "cohere": cohere,
    "perplexity": perplexity,
    "bedrock": bedrock,
    "azure": azure,
}
EVERY_SHAPE = [
    *ALL.items(),
    ("openai", openai_chat),
    ("anthropic", anthropic_fetch),
    ("gemini", gemini_interaction),
    ("perplexity", perplexity_agent),
]
