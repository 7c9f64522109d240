import json

import pytest

from groundscore_core.intake import admit
from groundscore_schemas.errors import Invalid
from tests.files.saved import as_csv
from tests.files.test_batch import read
from tests.shapes.test_documents import FRAMEWORKS

ASKED, SAID = "How often?", "It leaves every forty minutes [1]."


def user(content):
    return {"role": "user", "content": content}


def assistant(content, **fields):
    return {"role": "assistant", "content": content, **fields}


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


CHATS = FRAMEWORKS["chats"] | {
    "langchain pairs": [["system", "Be brief."], ["human", ASKED], ["ai", SAID]],
    "langgraph": {"messages": FRAMEWORKS["chats"]["langchain dumpd"]},
    "openai with a tool": [
        user([text(ASKED), {"type": "image_url", "image_url": {"url": "data:,"}}]),
        assistant(None, tool_calls=[{"id": "c"}]),
        {"role": "tool", "content": "Forty."},
        assistant(SAID, refusal=None, annotations=[]),
    ],
    "openai responses": [
        user([{"type": "input_text", "text": ASKED}]),
        {"type": "reasoning", "summary": []},
        {"type": "function_call_output", "output": "Forty."},
        assistant([{"type": "output_text", "text": SAID, "annotations": []}], type="message"),
    ],
    "anthropic": [
        user(ASKED),
        assistant([text("I will look."), {"type": "tool_use", "input": {}}]),
        user([{"type": "tool_result", "content": "Forty."}]),
        assistant([{"type": "thinking", "thinking": "Hm."}, text(SAID[:9]), text(SAID[9:])]),
    ],
    "gemini": [
        {"role": "user", "parts": [{"text": ASKED}]},
        {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": SAID}]},
    ],
    "opentelemetry": [
        {"role": "user", "parts": [{"type": "text", "content": ASKED}]},
        {"role": "assistant", "parts": [{"type": "reasoning", "content": "Hm."}, {"type": "text", "content": SAID}]},
    ],
    "openinference": [
        {"message.role": "user", "message.content": ASKED},
        {"message.role": "assistant", "message.contents": [{"message_content.text": SAID}]},
    ],
}


def read_one(**fields):
    (item,) = admit([{"sources": [], **fields}]).items
    return item.question, item.answer


@pytest.mark.parametrize("name", CHATS)
def test_a_conversation_gives_the_question_and_the_answer(name):
    chat = CHATS[name]
    assert read_one(answer=chat) == read_one(messages=chat) == read_one(question=chat, answer=SAID) == (ASKED, SAID)
    (row,) = read(as_csv([["messages", "sources"], [json.dumps(chat), "S"]]))
    assert (row["question"], row["answer"]) == (ASKED, SAID)


def test_one_message_or_its_parts_will_do():
    assert read_one(question=user(ASKED), answer=assistant(SAID)) == (ASKED, SAID)
    assert read_one(question=[text(ASKED)], answer=[text(SAID)]) == (ASKED, SAID)
    assert read_one(answer=assistant(None, refusal="I cannot.")) == (None, "I cannot.")
    assert read_one(answer=assistant("")) == (None, "")


def test_earlier_turns_stand_above_the_question():
    chat = [user("Is there a ferry?"), assistant("Yes,\nthere is."), user(f"Context: ... {ASKED}"), assistant(SAID)]
    context = "User: Is there a ferry?\nAssistant: Yes, there is.\nUser: "
    assert read_one(answer=chat) == (f"{context}Context: ... {ASKED}", SAID)
    assert read_one(answer=chat, question=ASKED) == (context + ASKED, SAID)


def test_a_long_conversation_leaves_room_for_its_last_question():
    question, _ = read_one(answer=[user("x" * 9_000), assistant("y" * 9_000)] * 40 + [user(ASKED), assistant(SAID)])
    assert (question.count("\n"), len(question) < 3_200, question.endswith(f"…\nUser: {ASKED}")) == (6, True, True)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"answer": [assistant(SAID), user(ASKED)]}, "answer: The last message must be the assistant's"),
        ({"answer": assistant(None, tool_calls=[{"id": "c"}])}, "answer: The last message has no text"),
        ({"answer": assistant([{"words": SAID}])}, "answer: The last message has no text"),
        ({"answer": {"role": "assistant", "words": SAID}}, "answer: A message of the assistant has no content"),
        ({"answer": {"role": "clerk", "content": SAID}}, "answer: A message has the role 'clerk'"),
        ({"answer": assistant([text(SAID, citations=[{"document_index": 0}])])}, "name its format"),
        ({"answer": {"choices": []}}, "answer: Expected text, got an object"),
        ({"answer": ["One.", "Two."]}, "answer: Expected `str`, got `array`"),
        ({"answer": []}, "answer: Expected `str`, got `array`"),
        ({"answer": SAID, "question": [assistant(SAID)]}, "question: None of the messages is the user's"),
    ],
)
def test_what_is_no_answer_is_refused(fields, cause):
    with pytest.raises(Invalid, match=cause):
        read_one(**fields)


@pytest.mark.parametrize("cell", ['{"role": "manager", "content": "x"}', '{"role": "user"}', '{"content": "x"'])
def test_a_cell_that_only_looks_like_a_message_is_text(cell):
    assert read(as_csv([["answer", "sources"], [cell, "S"]]))[0]["answer"] == cell


def test_a_conversation_as_long_as_its_sources_is_one_record_and_no_table():
    record = {"messages": [user(ASKED), assistant(SAID)], "sources": ["One.", "Two."]}
    assert read(json.dumps(record)) == [{"question": ASKED, "answer": SAID, "sources": ["One.", "Two."]}]
