"""The routes for what a user has put into a style: the sign-off, the never list and their edits."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from penname.server.errors import ApiError, Json
from penname.server.notices import caught_notices
from penname.server.security import AdminRoute
from penname.server.styles import find
from penname.style import Style, store

router = APIRouter(route_class=AdminRoute)  # an edit is part of the sample


class Edited(BaseModel, extra="forbid"):
    before: str = Field(description="What the model wrote.")
    after: str = Field(description="What the user made of it.")
    notes: str = Field("", description="What it was to say.")


class Changes(BaseModel, extra="forbid"):
    sign_off: str | None = Field(None, description='How the user signs a message; "" for not at all.')
    never: list[str] = Field([], max_length=1000, description="Phrases to add to the never list.")
    allow: list[str] = Field([], max_length=1000, description="Phrases to take off it.")
    edit: Edited | None = Field(None, description="An edit to learn from.")
    forget: Edited | None = Field(None, description="An edit to undo.")


@router.get("/v1/styles/{name}/preferences")
def show_preferences(name: str) -> Json:
    return _preferences(find(name))


@router.patch("/v1/styles/{name}/preferences")
def change_preferences(name: str, changes: Changes) -> Json:
    """Make all the changes or none. A built-in style is saved as a copy, which then hides it."""
    with store.locked(), caught_notices():
        style = find(name).without_never(*changes.allow).with_never(*changes.never)
        if changes.sign_off is not None:
            style = style.with_sign_off(changes.sign_off)
        if changes.forget:
            style = style.without_edit(_place_of(changes.forget, style))
        if edit := changes.edit:
            style = style.with_edit(edit.before, edit.after, notes=edit.notes)
        style.save(name=name)
    return _preferences(style)


def _place_of(edited: Edited, style: Style) -> int:
    """An edit is named by its texts, since another client may have moved it in the list."""
    for index, edit in enumerate(style.edits):
        if (edit.before.split(), edit.after.split()) == (edited.before.split(), edited.after.split()):
            return index
    raise ApiError(404, "Cannot forget that edit: the style does not have it.", code="edit_not_found")


def _preferences(style: Style) -> Json:
    edits = [{"before": edit.before, "after": edit.after, "passage": edit.passage} for edit in style.edits]
    return {"sign_off": style.sign_off, "never": style.never, "offered": style.never_offers, "edits": edits}
