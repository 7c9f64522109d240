"""Declaring the console's routes. Every form is read and checked before its handler runs."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar
from urllib.parse import parse_qs

import msgspec
from litestar import get, post

from groundscore_application.access import Permission
from groundscore_core.strict_json import invalid_from
from groundscore_schemas import limits
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.console.visitors import check_origin, check_token, visitor
from groundscore_service.context import AnyRequest
from groundscore_service.uploads import Upload, read_upload

PAGE_SIZE = 50
# For a list that has no next page: the choices of a form, or a record's sign-offs.
WHOLE_LIST = 1_000
RUNS_OFFERED = 200

S = TypeVar("S", bound=msgspec.Struct)


@dataclass(frozen=True)
class Form:
    """A posted form, in which a field that was left blank is absent."""

    fields: dict[str, list[str]]
    upload: Upload | None = None

    def get(self, name: str) -> str:
        return self.all(name)[-1].strip() if self.all(name) else ""

    def all(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def to(self, shape: type[S], /, **settled: Any) -> S:
        """The request that the API would take, held to the same rules."""
        given = {name: value for name in shape.__struct_fields__ if (value := self.get(name))}
        try:
            return msgspec.convert(given | settled, shape, strict=False)
        except msgspec.ValidationError as error:
            raise invalid_from(error) from None


def page(path: str, permission: Permission | None) -> get:
    return get(path, opt=needs(permission, identify=visitor), include_in_schema=False)


def action(path: str, permission: Permission | None) -> post:
    opt = needs(permission, identify=visitor)
    return post(path, opt=opt, include_in_schema=False, status_code=200, before_request=_receive_form)


def form_of(request: AnyRequest) -> Form:
    form: Form = request.state.form
    return form


def query_of(request: AnyRequest) -> Form:
    return Form(parse_qs(request.url.query))


def upload_of(request: AnyRequest) -> Upload:
    upload = form_of(request).upload
    if upload is None or not upload.content:
        raise Invalid(coded("no_file_chosen", "Choose a file that is not empty."))
    return upload


async def _receive_form(request: AnyRequest) -> None:
    check_origin(request)
    is_signed_in = request.route_handler.opt["permission"] is not None
    if is_signed_in and request.content_type[0] == "multipart/form-data":
        upload = await read_upload(request)
        options = {name: value.strip() for name, value in upload.fields.items() if name != "token"}
        form = Form({name: [value] for name, value in upload.fields.items()}, replace(upload, fields=options))
    else:
        form = Form(parse_qs((await read_body(request, limits.SMALL_REQUEST_BYTES)).decode(errors="replace")))
    if is_signed_in:
        check_token(request, form.get("token"))
    request.state.form = form
