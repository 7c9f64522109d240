"""Judge versions: finding the one that a name means, and saving new ones."""

import os
import re

import asyncpg
import msgspec

from groundscore_core.builtin_judges import local_parameters, rule_parameters
from groundscore_core.llm.layout import least_window
from groundscore_core.llm.prompt import system_prompt
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Invalid, NotFound
from groundscore_schemas.judges import (
    CascadeSpec,
    JudgeSpec,
    JudgeVersion,
    LlmSpec,
    LocalSpec,
    NewCascade,
    NewJudge,
    NewLlmJudge,
    NewPanel,
    PanelSpec,
    RuleSpec,
    SavedName,
)
from groundscore_store.access import Caller
from groundscore_store.audit.rows import bind_rows
from groundscore_store.database import Connection, Pool, Queryable, lock, new_id, page_of
from groundscore_store.events import record_event
from groundscore_store.judges.local_models import configured_model
from groundscore_store.providers import find_provider

_ID = re.compile(r"jv_[0-9a-f]{23}")
_PINNED = re.compile(r"(.+)@([1-9][0-9]{0,8})")
_NAMES = "Use `rule`, `local`, PROVIDER:MODEL (such as `openai:gpt-6-luna`) or a saved judge's name."
_SPEC = msgspec.json.Decoder(JudgeSpec)


async def resolve_judge(conn: Connection, caller: Caller, name: str | None) -> JudgeVersion:
    """The version that a run naming this judge would use. One that is not saved by name is made on first use."""
    name = name or os.environ.get("GROUNDSCORE_DEFAULT_JUDGE") or "local"
    if not name.isprintable():
        raise Invalid(f"There is no judge {name!r}. {_NAMES}")
    # A model's own name may end in @ and digits too, so it is a pin only if that version exists.
    pinned = (pin := _PINNED.fullmatch(name)) and await _latest(conn, caller.project_id, pin[1], int(pin[2]))
    if not pinned and (spec := _implied_spec(name)):
        row = await _matching(conn, caller.project_id, name, spec)
        return _version(row) if row else await _add(conn, caller, name, spec)
    try:
        version = await find_judge(conn, caller.project_id, name)
    except NotFound as error:
        raise Invalid(f"{error.detail} {_NAMES}") from None
    check_runnable(version)
    return version


def check_default_judge() -> None:
    """As far as can be told without a project: any well-formed name may be a judge that one of them saves."""
    if not (name := os.environ.get("GROUNDSCORE_DEFAULT_JUDGE")):
        return
    try:
        if not _implied_spec(name):
            msgspec.convert(pin[1] if (pin := _PINNED.fullmatch(name)) else name, SavedName)
    except Invalid as error:
        raise Invalid(f"GROUNDSCORE_DEFAULT_JUDGE: {error.detail}") from None
    except msgspec.ValidationError:
        raise Invalid(f"GROUNDSCORE_DEFAULT_JUDGE: no judge can be named {name!r}. {_NAMES}") from None


async def preview_judge(db: Pool, caller: Caller, name: str | None) -> JudgeVersion:
    """As `resolve_judge`, but a version that is new is not kept."""
    async with db.acquire() as conn:
        trial = conn.transaction()
        await trial.start()
        try:
            return await resolve_judge(conn, caller, name)
        finally:
            await trial.rollback()


async def get_judge_version(conn: Queryable, project_id: str, version_id: str) -> JudgeVersion:
    row = await conn.fetchrow("SELECT * FROM judge_versions WHERE project_id = $1 AND id = $2", project_id, version_id)
    if row is None:
        raise NotFound(f"There is no judge version {version_id!r} in this project.")
    return _version(row)


async def find_judge(conn: Queryable, project_id: str, reference: str) -> JudgeVersion:
    """An existing version, by its id, by NAME@VERSION, or by name for the latest."""
    if _ID.fullmatch(reference):
        return await get_judge_version(conn, project_id, reference)
    name, number = (pin[1], int(pin[2])) if (pin := _PINNED.fullmatch(reference)) else (reference, None)
    row = await _latest(conn, project_id, name, number) if name.isprintable() else None
    if row is None:
        raise NotFound(f"There is no judge {reference!r} in this project.")
    return _version(row)


async def list_judges(conn: Queryable, project_id: str, name: str | None, limit: int, after: str) -> Page[JudgeVersion]:
    rows = await conn.fetch(
        """
        SELECT * FROM judge_versions WHERE project_id = $1 AND ($2::text IS NULL OR name = $2) AND id > $3
        ORDER BY id LIMIT $4
        """,
        project_id,
        name,
        after,
        limit + 1,
    )
    return page_of(rows, limit, _version)


async def save_judge(conn: Connection, caller: Caller, request: NewJudge) -> JudgeVersion:
    """Add the name's next version, unless its latest is already the same."""
    if request.name in ("rule", "local") or _ID.fullmatch(request.name):
        raise Invalid(f"The name {request.name!r} is reserved. Choose another.")
    spec: JudgeSpec
    match request:
        case NewLlmJudge():
            spec = _llm_spec(request)
        case NewPanel():
            spec = PanelSpec([await _member(conn, caller, name) for name in request.members])
            if len({member.id for member in spec.members}) < len(spec.members):
                raise Invalid("A panel's members must be different judges.")
            if any(isinstance(member.spec, PanelSpec) for member in spec.members):
                raise Invalid("A panel cannot be a member of a panel. List its members instead.")
        case NewCascade():
            screen, expert = await _member(conn, caller, request.screen), await _member(conn, caller, request.expert)
            if screen.id == expert.id:
                raise Invalid("A cascade's `screen` and `expert` must be different judges.")
            spec = CascadeSpec(screen, expert, request.share)
    return await _add(conn, caller, request.name, spec)


def check_runnable(version: JudgeVersion) -> None:
    """Refuse a version that this service would not judge with exactly as it is recorded."""
    match version.spec:
        case LlmSpec(provider=provider):
            find_provider(provider)
        case RuleSpec() | LocalSpec() if version.spec != _implied_spec(version.name):
            raise Invalid(
                f"The judge {version.name!r} has changed since its version {version.version}. "
                "Start a new run with it, and save again any panel or cascade that holds it."
            )
    for member in members_of(version.spec):
        check_runnable(member)


def members_of(spec: JudgeSpec) -> list[JudgeVersion]:
    if isinstance(spec, CascadeSpec):
        return [spec.screen, spec.expert]
    return spec.members if isinstance(spec, PanelSpec) else []


async def _member(conn: Connection, caller: Caller, name: str) -> JudgeVersion:
    member = await resolve_judge(conn, caller, name)
    if isinstance(member.spec, CascadeSpec):
        raise Invalid(f"The cascade {name!r} cannot be part of another judge: its weighting would be lost.")
    return member


def _implied_spec(name: str) -> JudgeSpec | None:
    kind, colon, model = name.partition(":")
    if name == "rule":
        return RuleSpec(rule_parameters())
    if kind == "local":
        return LocalSpec(local_parameters(configured_model(model) if model else None))
    return _llm_spec(NewLlmJudge(name=name, provider=kind, model=model)) if colon else None


def _llm_spec(request: NewLlmJudge) -> LlmSpec:
    if not (model := request.model.strip()):
        raise Invalid(f"The judge {request.name!r} names no model. {_NAMES}")
    provider = find_provider(request.provider)
    if provider.api == "anthropic" and request.effort in ("none", "minimal"):
        raise Invalid(f"The lowest `effort` of the provider {provider.name!r} is `low`.")
    guidance = (request.guidance or "").strip() or None
    prompt = system_prompt(guidance)
    spec = LlmSpec(provider.name, model, request.effort, guidance, request.window or provider.window, prompt)
    if spec.window < (least := least_window(prompt)):
        raise Invalid(
            f"The prompt leaves no room for answers in a window of {spec.window} tokens. "
            f"Give a `window` of at least {least}{', or shorten the guidance' if guidance else ''}."
        )
    return spec


async def _add(conn: Connection, caller: Caller, name: str, spec: JudgeSpec) -> JudgeVersion:
    async with conn.transaction():
        await lock(conn, f"judge {caller.project_id} {name}")
        latest, body = await _latest(conn, caller.project_id, name), msgspec.json.encode(spec)
        if latest and latest["spec"] == body:
            return _version(latest)
        (row,) = await conn.fetch(
            """
            INSERT INTO judge_versions (id, project_id, name, version, spec, created_by)
            VALUES ($1, $2, $3, $4, $5, $6) RETURNING *
            """,
            new_id("jv"),
            caller.project_id,
            name,
            latest["version"] + 1 if latest else 1,
            body,
            caller.actor,
        )
        members = [member.id for member in members_of(spec)]
        bound = await bind_rows(conn, "judge_versions", id=row["id"])
        await record_event(conn, caller, "judge.created", row["id"], members=members, rows=[bound])
        return _version(row)


async def _latest(conn: Queryable, project_id: str, name: str, number: int | None = None) -> asyncpg.Record | None:
    return await conn.fetchrow(
        """
        SELECT * FROM judge_versions WHERE project_id = $1 AND name = $2 AND ($3::integer IS NULL OR version = $3)
        ORDER BY version DESC LIMIT 1
        """,
        project_id,
        name,
        number,
    )


async def _matching(conn: Queryable, project_id: str, name: str, spec: JudgeSpec) -> asyncpg.Record | None:
    return await conn.fetchrow(
        "SELECT * FROM judge_versions WHERE project_id = $1 AND name = $2 AND spec = $3 ORDER BY version LIMIT 1",
        project_id,
        name,
        msgspec.json.encode(spec),
    )


def _version(row: asyncpg.Record) -> JudgeVersion:
    return JudgeVersion(row["id"], row["name"], row["version"], _SPEC.decode(row["spec"]), row["created_at"])
