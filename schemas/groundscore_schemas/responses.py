from typing import Literal

ResponseFormat = Literal["openai", "anthropic", "gemini", "cohere", "perplexity", "bedrock", "azure"]
