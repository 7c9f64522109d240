"""LangChain pipelines with a fake model, traced by one instrumentation package.

python pipelines.py PACKAGE [URL]

It runs in that package's own environment, and exports as the usual OTEL_ variables say, and to URL too. For each
pipeline it prints the item that its author would have posted, with the sources in the order of the prompt.
"""

import json
import sys

from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableLambda, RunnablePassthrough
from langchain_core.tools import tool
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

FERRY, FARE, BIKES = TEXTS = (
    "The ferry to Skarvik leaves every hour from pier 4.",
    'An adult ticket costs 12 euros.\nChildren under six travel free, as the "family rule" says.',
    "Bicycles are carried on the lower deck. 自行车免费。",
)
DOCUMENTS = [Document(text, metadata={"source": f"guide-{at}.md"}) for at, text in zip("abc", TEXTS, strict=True)]
PROMPT = ChatPromptTemplate.from_messages(
    [("system", "Answer from these sources, and cite them like [1].\n\n{context}"), ("human", "{question}")]
)


class Library(BaseRetriever):
    def _get_relevant_documents(self, query, *, run_manager):
        return DOCUMENTS


class Model(GenericFakeChatModel):
    model: str = "fake"

    @property
    def _identifying_params(self):
        return {"model": self.model}

    def bind_tools(self, tools, **_):
        return self


def says(*replies):
    return Model(messages=iter(replies))


def numbered(documents):
    return "\n\n".join(f"[{number}] {each.page_content}" for number, each in enumerate(documents, 1))


def answering(answer, choose=list):
    context = Library() | RunnableLambda(lambda documents: numbered(choose(documents)))
    return {"context": context, "question": RunnablePassthrough()} | PROMPT | says(answer) | StrOutputParser()


def in_order(config):
    question = "When does the ferry leave, and what does it cost?"
    answer = "The ferry to Skarvik leaves every hour [1]. An adult ticket costs 15 euros [2]."
    answering(answer).invoke(question, config)
    return question, answer, TEXTS


def reordered(config):
    """The prompt has the last two documents, last first."""
    question = "Can I bring a bicycle?"
    answer = "Bicycles are carried on the lower deck [1]. The ferry to Skarvik leaves every hour [3]."
    answering(answer, lambda documents: documents[:0:-1]).invoke(question, config)
    return question, answer, (BIKES, FARE)


def rewritten_and_graded(config):
    """One model call rewrites the question before the answer is written, and another grades the answer afterwards."""
    question, answer = "And for children?", "Children under six travel free [2]. Dogs travel free too [2]."
    rewrite = ChatPromptTemplate.from_template("Rewrite as a search: {question}") | says("child fare")
    grade = ChatPromptTemplate.from_template("Sources:\n{context}\n\nIs this grounded? {answer}") | says("yes")
    chain = (
        RunnablePassthrough.assign(context=rewrite | StrOutputParser() | Library() | numbered)
        | RunnablePassthrough.assign(answer=PROMPT | says(answer) | StrOutputParser())
        | RunnablePassthrough.assign(grade=grade | StrOutputParser())
    )
    chain.invoke({"question": question}, config)
    return question, answer, TEXTS


def agent(config):
    @tool
    def search(query: str) -> str:
        """Search the travel guide."""
        return numbered(Library().invoke(query))

    question, answer = "Which pier do I go to?", "The ferry to Skarvik leaves from pier 4 [1]. It has a cafe [3]."
    call = AIMessage("Let me look.", tool_calls=[{"name": "search", "args": {"query": "pier"}, "id": "call_1"}])
    create_agent(says(call, answer), [search]).invoke({"messages": [("user", question)]}, config)
    return question, answer, TEXTS


def small_talk(config):
    """Nothing is retrieved, so there is nothing to score."""
    (ChatPromptTemplate.from_template("{question}") | says("Hello!")).invoke({"question": "Hi"}, config)


def instrument(package, provider):
    """Gives the config that each call needs."""
    if package == "langfuse":
        from langfuse import Langfuse
        from langfuse.langchain import CallbackHandler

        Langfuse(tracer_provider=provider, span_exporter=OTLPSpanExporter())
        return {"callbacks": [CallbackHandler()]}
    if package == "openinference-instrumentation-langchain":
        from openinference.instrumentation.langchain import LangChainInstrumentor as Instrumentor
    elif package == "opentelemetry-instrumentation-langchain":
        from opentelemetry.instrumentation.langchain import LangchainInstrumentor as Instrumentor
    else:
        from opentelemetry.instrumentation.genai.langchain import LangChainInstrumentor as Instrumentor
    # Small batches, so that a trace arrives in several requests.
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_export_batch_size=4))
    Instrumentor().instrument(tracer_provider=provider)
    return {}


if __name__ == "__main__":
    provider = TracerProvider()
    trace.set_tracer_provider(provider)
    for url in sys.argv[2:]:
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url, headers={"authorization": "none"})))
    config = instrument(sys.argv[1], provider)
    for pipeline in (in_order, reordered, rewritten_and_graded, agent, small_talk):
        if made := pipeline(config):
            question, answer, sources = made
            print(json.dumps({"id": pipeline.__name__, "question": question, "answer": answer, "sources": sources}))
    provider.shutdown()
