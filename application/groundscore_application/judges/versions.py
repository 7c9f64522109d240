"""Judge versions: finding the one that a name means, and saving new ones."""

import re

import msgspec

from groundscore_application.access import Caller
from groundscore_application.config.judges import default_judge
from groundscore_application.config.providers import find_provider
from groundscore_application.database import Connection, Pool, Queryable
from groundscore_application.judges.records import add_version, latest_version, matching_version, version_from
from groundscore_application.judges.specs import (
    JUDGE_NAMES,
    implied_spec,
    is_implied,
    llm_spec,
    members_of,
    pinned_name,
    present_spec,
    with_members,
)
from groundscore_application.judges.successors import successor_of
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_core.fitting.parameters import REFIT_ON
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Invalid, NotFound, bad_setting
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
    SavedName,
)
from groundscore_schemas.messages import Message, coded

_ID = re.compile(r"jv_[0-9a-f]{23}")
_PINNED = re.compile(r"(.+)@([1-9][0-9]{0,8})")

JUDGES = Listing(
    "SELECT * FROM judge_versions WHERE project_id = $1 AND ($2::text IS NULL OR name = $2)",
    searched=("name",),
    sorts={"created": "id", "name": "lower(name)"},
    default_sort="created",
)


async def resolve_judge(conn: Connection, caller: Caller, name: str | None) -> JudgeVersion:
    """The version that a run naming this judge would use: the successor, if an upgrade has outdated the one named.

    One that is not saved by name is made on first use.
    """
    name = name or default_judge() or "local"
    if not name.isprintable():
        raise Invalid(coded("bad_judge_name", "There is no judge {judge!r}. {advice}", judge=name, advice=JUDGE_NAMES))
    # A model's own name may end in @ and digits too, so it is a pin only if that version exists.
    pinned = (pin := _PINNED.fullmatch(name)) and await latest_version(conn, caller.project_id, pin[1], int(pin[2]))
    if not pinned and (spec := implied_spec(name)):
        row = await matching_version(conn, caller.project_id, name, spec)
        return version_from(row) if row else await add_version(conn, caller, name, spec)
    try:
        version = await find_judge(conn, caller.project_id, name)
    except NotFound as error:
        raise Invalid(error.message.followed_by(JUDGE_NAMES)) from None
    version = await successor_of(conn, caller.project_id, version)
    check_runnable(version)
    return version


def check_default_judge() -> None:
    """Check GROUNDSCORE_DEFAULT_JUDGE, as far as that can be done without a project.

    Any well-formed name passes, since a project may save a judge under it.
    """
    if not (name := default_judge()):
        return
    try:
        if not implied_spec(name):
            msgspec.convert(pin[1] if (pin := _PINNED.fullmatch(name)) else name, SavedName)
    except Invalid as error:
        raise Invalid(bad_setting(f"GROUNDSCORE_DEFAULT_JUDGE: {error.detail}")) from None
    except msgspec.ValidationError:
        message = bad_setting(f"GROUNDSCORE_DEFAULT_JUDGE: no judge can be named {name!r}. {JUDGE_NAMES}")
        raise Invalid(message) from None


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
        raise NotFound(coded("no_judge_version", "There is no judge version {id!r} in this project.", id=version_id))
    return version_from(row)


async def find_judge(conn: Queryable, project_id: str, reference: str) -> JudgeVersion:
    """An existing version, by its id, by NAME@VERSION, or by name for the latest."""
    if _ID.fullmatch(reference):
        return await get_judge_version(conn, project_id, reference)
    name, number = (pin[1], int(pin[2])) if (pin := _PINNED.fullmatch(reference)) else (reference, None)
    row = await latest_version(conn, project_id, name, number) if name.isprintable() else None
    if row is None:
        raise NotFound(coded("no_judge", "There is no judge {judge!r} in this project.", judge=reference))
    return version_from(row)


async def list_judges(
    conn: Queryable, project_id: str, query: ListQuery, name: str | None = None
) -> Page[JudgeVersion]:
    return converted(await fetch_page(conn, JUDGES, query, project_id, name), version_from)


async def save_judge(conn: Connection, caller: Caller, request: NewJudge) -> JudgeVersion:
    """Add the name's next version, unless its latest is already the same."""
    check_name(request.name)
    spec: JudgeSpec
    match request:
        case NewLlmJudge():
            spec = llm_spec(request)
        case NewPanel():
            spec = PanelSpec([await _member(conn, caller, name) for name in request.members])
            if len({member.id for member in spec.members}) < len(spec.members):
                raise Invalid(coded("repeated_panel_member", "A panel's members must be different judges."))
            if any(isinstance(member.spec, PanelSpec) for member in spec.members):
                message = coded("panel_in_panel", "A panel cannot be a member of a panel. List its members instead.")
                raise Invalid(message)
        case NewCascade():
            screen, expert = await _member(conn, caller, request.screen), await _member(conn, caller, request.expert)
            if screen.id == expert.id:
                message = coded("same_screen_and_expert", "A cascade's `screen` and `expert` must be different judges.")
                raise Invalid(message)
            spec = CascadeSpec(screen, expert, request.share, request.escalate)
    return await add_version(conn, caller, request.name, spec)


def check_name(name: str) -> None:
    if is_implied(name) or _ID.fullmatch(name):
        raise Invalid(coded("reserved_name", "The name {name!r} is reserved. Choose another.", name=name))


def check_runnable(version: JudgeVersion) -> None:
    """Refuse a version that this service would not judge with exactly as it is recorded."""
    if isinstance(version.spec, LlmSpec):
        find_provider(version.spec.provider)
    if version.spec != present_spec(version):
        message = coded(
            "judge_not_runnable",
            "This release cannot run the judge {judge!r} as it is recorded.",
            judge=pinned_name(version),
        )
        raise Invalid(message)
    for member in members_of(version.spec):
        check_runnable(member)


def successor_warnings(reference: str | None, judge: JudgeVersion) -> list[Message]:
    """A warning if the caller asked for one exact version, and `resolve_judge` gave its successor `judge`."""
    if not reference or reference in (judge.id, pinned_name(judge)):
        return []
    pin = _PINNED.fullmatch(reference)
    # A name of the form NAME@VERSION is a successor's, or a model's own.
    if _ID.fullmatch(reference) or (pin and (reference != judge.name or not is_implied(reference))):
        return [
            coded(
                "judge_replaced",
                "An upgrade replaced the judge version {judge}, so this run has its successor, {successor}.",
                judge=reference,
                successor=judge.id,
            )
        ]
    return []


def refit_warnings(judge: JudgeVersion) -> list[Message]:
    """A warning for each judge in this one that an upgrade has left unfitted."""
    unfitted = (
        (each.name.partition("@")[0], gold)
        for each in with_members(judge)
        if isinstance(each.spec, LocalSpec) and (gold := each.spec.parameters.get(REFIT_ON))
    )
    return [
        coded(
            "judge_needs_fitting",
            "The judge {judge!r} was fitted to an earlier `local`, so it now judges as plain `local` does. Run "
            "`groundscore judges fit {judge} --gold {gold}`, and use the version that it saves.",
            judge=name,
            gold=gold,
        )
        for name, gold in dict.fromkeys(unfitted)
    ]


async def _member(conn: Connection, caller: Caller, name: str) -> JudgeVersion:
    member = await resolve_judge(conn, caller, name)
    if isinstance(member.spec, CascadeSpec):
        message = coded(
            "cascade_in_judge",
            "The cascade {judge!r} cannot be part of another judge: its weighting would be lost.",
            judge=name,
        )
        raise Invalid(message)
    return member
