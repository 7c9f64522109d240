"""Who is acting, and what each role may do.

Each route declares its permission, and the service's guard checks it before the handler runs. A use case does not check
it again. It asks only what a route cannot know: whether a request's content takes an admin, as a waiver does, and how
much of a result the caller may see.
"""

from dataclasses import dataclass
from enum import Enum

from groundscore_schemas.errors import Forbidden
from groundscore_schemas.keys import Role
from groundscore_schemas.messages import coded


class Permission(Enum):
    """Something that a caller may do, as the set of roles that may do it."""

    VIEW = frozenset(Role)
    # Reviewers label blind, so they never see the judge's verdict on an item.
    INSPECT = frozenset({Role.ADMIN, Role.SUBMITTER, Role.AUDITOR})
    SUBMIT = frozenset({Role.ADMIN, Role.SUBMITTER})
    LABEL = frozenset({Role.ADMIN, Role.REVIEWER})
    AUDIT = frozenset({Role.ADMIN, Role.AUDITOR})
    ADMINISTER = frozenset({Role.ADMIN})

    @property
    def roles(self) -> list[str]:
        return [role.value for role in Role if role in self.value]


@dataclass(frozen=True)
class Caller:
    """Who is acting, and in which project.

    `actor` is an API key's id, `system` for the service itself, or `operator` for a command run on the server.
    """

    project_id: str
    actor: str
    role: Role

    @classmethod
    def system(cls, project_id: str) -> "Caller":
        return cls(project_id, "system", Role.ADMIN)

    @classmethod
    def operator(cls, project_id: str) -> "Caller":
        return cls(project_id, "operator", Role.ADMIN)

    def may(self, permission: Permission) -> bool:
        return self.role in permission.value

    def require(self, permission: Permission) -> None:
        if not self.may(permission):
            message = coded(
                "role_not_allowed",
                "This key's role is {role}. The action needs one of: {roles}.",
                role=self.role,
                roles=permission.roles,
            )
            raise Forbidden(message)
