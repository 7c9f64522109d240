"""Projects, their API keys, and the keys' roles."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from groundscore_schemas.common import Name

# The key that the embedded service makes for commands run on its own machine.
LOCAL_KEY_NAME = "local commands"


class Role(StrEnum):
    """What a key may do.

    An admin does everything, a submitter posts and reads runs, a reviewer labels, and an auditor only reads.
    """

    ADMIN = "admin"
    SUBMITTER = "submitter"
    REVIEWER = "reviewer"
    AUDITOR = "auditor"


class KeyRequest(Struct, forbid_unknown_fields=True):
    role: Role
    name: Annotated[Name | None, Meta(description="What or whom the key is for.", examples=["billing-backend"])] = None


class ApiKey(Struct):
    """An API key's record. Only a hash of the secret is kept."""

    id: str
    project_id: str
    name: str | None
    role: Role
    created_at: datetime
    revoked_at: datetime | None


class NewApiKey(ApiKey):
    """A key with its secret, which is shown this once."""

    key: str


class ProjectRequest(Struct, forbid_unknown_fields=True):
    name: Annotated[Name, Meta(examples=["support-bot"])]


class Project(Struct):
    """The owner of keys, runs and every other record. Nothing crosses projects."""

    id: str
    name: str
    created_at: datetime


class NewProject(Project):
    """A project that was just made, with its first admin key."""

    admin_key: NewApiKey
