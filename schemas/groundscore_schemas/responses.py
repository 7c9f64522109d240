"""The providers whose own responses can be posted as items."""

from typing import Literal

ResponseFormat = Literal["openai", "anthropic", "gemini", "cohere", "perplexity", "bedrock", "azure"]
