"""LLM providers, as the operator configures them: by each one's usual variables, or in a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from groundscore_core.llm.prices import Price, PriceList
from groundscore_core.llm.tokens import WINDOW_SHARE
from groundscore_schemas.errors import Invalid
from groundscore_schemas.judges import DecisionsSpec, LlmSpec
from groundscore_schemas.messages import coded

Positive = Annotated[int, Meta(ge=1)]


class Provider(Struct, kw_only=True, forbid_unknown_fields=True):
    """The settings of one LLM provider."""

    name: str
    profile: str
    base_url: Annotated[str, Meta(pattern=r"^https?://[^/\s]\S*$")]
    key_variable: str
    api: Literal["openai", "anthropic"] = "openai"
    reply_format: Literal["json_schema", "json_object"] = "json_schema"
    output_cap: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    window: Annotated[int, Meta(ge=1_000)] = 32_000
    context: Annotated[int, Meta(ge=2_000)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    openai_fields: bool = False
    concurrency: Positive = 64
    requests_per_minute: Positive | None = None
    tokens_per_minute: Positive | None = None
    timeout: Annotated[float, Meta(gt=0)] = 120
    attempts: Positive = 6
    flex: bool = False
    batch: bool = False
    batch_size: Annotated[int, Meta(ge=1, le=50_000)] = 10_000
    batch_poll: Annotated[float, Meta(gt=0, le=3_600)] = 30
    price_list: str | None = None
    prices: dict[str, Price] = {}

    @property
    def key(self) -> str | None:
        """The API key. It is read when needed and kept in no field, so that no dump of a provider can contain it."""
        return os.environ.get(self.key_variable, "").strip() or None

    def pricing(self, spec: LlmSpec | None = None) -> PriceList:
        prices = PriceList(self.price_list, self.prices)
        return prices.for_decisions() if isinstance(spec, DecisionsSpec) else prices

    def takes(self, tier: Literal["batch", "flex"], spec: LlmSpec) -> bool:
        return (self.batch if tier == "batch" else self.flex) and not isinstance(spec, DecisionsSpec)


class Profile(NamedTuple):
    """The defaults and environment variables of one kind of provider.

    `path` is what an address from `url_variable` must end with.
    """

    url_variable: str
    key_variable: str
    defaults: dict[str, Any]
    path: str = ""


# Their servers sample at a temperature of 1 unless one is sent. Hosted models that reason refuse any.
_SELF_HOSTED = {"timeout": 600, "temperature": 0}
_OPENAI = {"output_cap": "max_completion_tokens", "openai_fields": True}
PROFILES = {
    "openai": Profile(
        "OPENAI_BASE_URL",
        "OPENAI_API_KEY",
        _OPENAI | {"base_url": "https://api.openai.com/v1", "price_list": "openai", "batch": True, "flex": True},
    ),
    "azure": Profile(
        "AZURE_OPENAI_ENDPOINT",
        "AZURE_OPENAI_API_KEY",
        _OPENAI | {"price_list": "azure"},
        path="/openai/v1",
    ),
    "anthropic": Profile(
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_API_KEY",
        {"base_url": "https://api.anthropic.com", "api": "anthropic", "price_list": "anthropic", "batch": True},
    ),
    "gemini": Profile(
        "GEMINI_BASE_URL",
        "GEMINI_API_KEY",
        {"base_url": "https://generativelanguage.googleapis.com/v1beta/openai", "price_list": "google"},
    ),
    "deepseek": Profile(
        "DEEPSEEK_BASE_URL",
        "DEEPSEEK_API_KEY",
        {"base_url": "https://api.deepseek.com", "reply_format": "json_object", "price_list": "deepseek"},
    ),
    "vllm": Profile("VLLM_BASE_URL", "VLLM_API_KEY", _SELF_HOSTED | {"context": 8_192}, path="/v1"),
    # Ollama silently cuts a prompt that overflows its context, which can be as small as 4,096 tokens.
    "ollama": Profile(
        "OLLAMA_BASE_URL", "OLLAMA_API_KEY", _SELF_HOSTED | {"context": 4_096, "concurrency": 4}, path="/v1"
    ),
}
_OVERRIDES = ("concurrency", "timeout", "attempts")


def find_provider(name: str) -> Provider:
    tables = _tables()
    if name in tables or _in_environment(name):
        return _build(name, tables.get(name, {}))
    if profile := PROFILES.get(name):
        variable = profile.key_variable if "base_url" in profile.defaults else profile.url_variable
        message = coded(
            "provider_not_configured",
            "The provider {provider!r} is not configured in the running service. Start the service with "
            "{variable} set.",
            provider=name,
            variable=variable,
        )
        raise Invalid(message)
    known = list(dict.fromkeys([*PROFILES, *tables]))
    message = coded(
        "no_provider",
        "There is no provider {provider!r}. Use one of {known}, or add it to the GROUNDSCORE_PROVIDERS file.",
        provider=name,
        known=known,
    )
    raise Invalid(message)


def configured_providers() -> list[Provider]:
    tables = _tables()
    return [_build(name, tables.get(name, {})) for name in sorted({*tables, *filter(_in_environment, PROFILES)})]


def _in_environment(name: str) -> bool:
    profile = PROFILES.get(name)
    if profile is None:
        return False
    has_address = "base_url" in profile.defaults
    return bool(os.environ.get(profile.url_variable) or (has_address and os.environ.get(profile.key_variable)))


class _ProvidersFile(Struct, forbid_unknown_fields=True):
    providers: dict[str, dict[str, Any]] = {}


def _tables() -> dict[str, dict[str, Any]]:
    path = os.environ.get("GROUNDSCORE_PROVIDERS")
    if not path:
        return {}
    try:
        return msgspec.convert(tomllib.loads(Path(path).read_text("utf-8-sig")), _ProvidersFile).providers
    except (OSError, ValueError, msgspec.ValidationError) as error:
        message = coded(
            "unreadable_providers_file",
            "The service cannot read its GROUNDSCORE_PROVIDERS file: {cause}",
            cause=str(error),
        )
        raise Invalid(message) from None


def _build(name: str, table: dict[str, Any]) -> Provider:
    profile_name = str(table.get("profile", name))
    profile = PROFILES.get(profile_name)
    if profile is None:
        message = coded(
            "provider_without_profile",
            "The provider {provider!r} needs a `profile` in GROUNDSCORE_PROVIDERS: {known}.",
            provider=name,
            known=list(PROFILES),
        )
        raise Invalid(message)
    # A second server of the same kind must not be sent the first one's key.
    fields = profile.defaults | {"key_variable": f"{name.upper().replace('-', '_')}_API_KEY"}
    if name == profile_name:
        fields["key_variable"] = profile.key_variable
        if address := os.environ.get(profile.url_variable, "").strip().rstrip("/"):
            fields["base_url"] = address.removesuffix(profile.path) + profile.path
    for field in _OVERRIDES:
        if value := os.environ.get(f"GROUNDSCORE_PROVIDER_{field.upper()}"):
            fields[field] = value
    try:
        provider = msgspec.convert(fields | table | {"name": name, "profile": profile_name}, Provider, strict=False)
    except msgspec.ValidationError as error:
        message = coded(
            "bad_provider_settings",
            "The service's settings for the provider {provider!r} are wrong: {cause}",
            provider=name,
            cause=str(error),
        )
        raise Invalid(message) from None
    if provider.context and "window" not in table:
        provider.window = int(WINDOW_SHARE * provider.context)
    return provider
