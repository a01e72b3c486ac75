"""The routes for setting encounters up and saving them, which only the host may call."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from affray.encounter.document import read_document
from affray.encounter.registry import examples_of, find_system, system_names
from affray.engine.schema.keys import read_name
from affray.errors import AffrayError
from affray.reports.reference import summary
from affray.web import drafts, forms, library, uploads
from affray.web.bodies import Body, Encounter, Json, NewName
from affray.web.dependencies import ServicesDep, require_host
from affray.web.errors import NotFoundError, error_json
from affray.words import quoted

router = APIRouter(tags=["host"], dependencies=[Depends(require_host)])

Name = Annotated[str, Query(max_length=200)]
Kind = Literal["characters", "dice"]

_FIRST_FIGHT = "custom:map"


class SavedEncounter(Encounter):
    """An encounter to save, with the text that it was written as."""

    text: str = Field("", description="As a file, with its comments.")
    over: str | None = Field(None, description="Refuse, with 409, unless this is the saved text.")


class Draft(Body):
    """An encounter that is being edited. Its text is first changed to fit the other two."""

    text: str = ""
    encounter: Json | None = Field(None, description="Its tables, if they are newer than the text.")
    changes: Json = Field({}, description="New values by path, as --set takes them.")


class Upload(Body):
    """A file that the user chose."""

    name: str = Field(max_length=200, description="Its ending says whether it is a roster.")
    content: str = Field(description="In base 64.")
    beside: Json | None = Field(None, description="An encounter whose game a roster is for.")


class Uploads(Body):
    """An encounter's file, with any that it names."""

    files: list[Upload] = Field(min_length=1, max_length=50)


class Thing(Body):
    """A character or some dice to save."""

    value: Json


@router.get("/systems")
def systems() -> Json:
    """The games, each with its examples; and the example to offer as a `first_fight`."""
    found = map(find_system, system_names())
    listed = [summary(each) | {"is_custom": each.needs_a_game} for each in found]
    return {"systems": listed, "first_fight": _FIRST_FIGHT}


@router.get("/example")
def example(name: Name, with_text: bool = False) -> Json:
    """A bundled encounter or template; and if asked, its `text`."""
    files = {k: v for each in system_names() for k, v in examples_of(find_system(each)).items()}
    if name not in files:
        raise NotFoundError(f"there is no example called {quoted(name)}")
    document = read_document(files[name], name)
    text, tables = document.text, document.tables
    if not with_text:
        return {"encounter": tables}
    if isinstance(tables.get("game"), str):  # so that rules can be added under `[game]`
        text = drafts.text_with(text, tables | {"game": {"extends": tables["game"]}}, {})
    return {"encounter": tables, "text": text}


@router.post("/check")
def check(body: Encounter) -> Json:
    """The `form` for an encounter's system, and its first `error` with the `path` to it."""
    return forms.check_encounter(body.encounter)


@router.post("/drafts")
def draft(body: Draft) -> Json:
    """The draft's `text` and `encounter`, brought into step; its `form`; and its `mistakes`."""
    return drafts.examine(drafts.text_with(body.text, body.encounter, body.changes))


@router.post("/drafts/files")
def open_files(body: Uploads) -> Json:
    """Make the `text` of one draft from files, with any `notices`. Nothing is kept."""
    return uploads.as_one_draft({it.name: uploads.decoded(it.content) for it in body.files})


@router.post("/library")
def fighters_to_add(body: Encounter, services: ServicesDep) -> Json:
    """The `fighters` that could join an encounter: saved, of the game's own, and from examples."""
    saved = services.store.saved.all_of("characters")
    return {"fighters": library.fighters_for(body.encounter, saved)}


@router.post("/uploads")
def upload(body: Upload) -> Json:
    """Read a file into `tables`; or say in `error` why that cannot be done. Nothing is kept."""
    data = uploads.decoded(body.content)
    try:
        return uploads.read_upload(body.name, data, body.beside)
    except AffrayError as error:
        return {"error": error_json(error)}


@router.post("/toml")
def toml(body: Encounter) -> Json:
    """Tables as the `text` of a file."""
    return {"text": forms.as_toml_text(body.encounter)}


@router.get("/encounters")
def encounters(services: ServicesDep) -> Json:
    """The names of the saved encounters."""
    return {"encounters": services.store.saved.encounters()}


@router.get("/encounter")
def saved(name: Name, services: ServicesDep, with_text: bool = False) -> Json:
    """A saved encounter; and if asked, its `text`."""
    found = services.store.saved.encounter(name)
    return found if with_text else {"encounter": found["encounter"]}


@router.put("/encounter", status_code=204)
def save(name: Name, body: SavedEncounter, services: ServicesDep, replace: bool = False) -> None:
    """Save an encounter, which may be unfinished."""
    services.store.saved.save_encounter(name, body.encounter, body.text, replace, body.over)


@router.patch("/encounter", status_code=204)
def rename_encounter(name: Name, body: NewName, services: ServicesDep) -> None:
    """Rename a saved encounter."""
    services.store.saved.rename_encounter(name, body.name)


@router.delete("/encounter", status_code=204)
def discard(name: Name, services: ServicesDep) -> None:
    """Delete a saved encounter."""
    services.store.saved.delete_encounter(name)


@router.get("/saved")
def saved_things(kind: Kind, services: ServicesDep) -> Json:
    """The saved characters or dice, by name."""
    return {"saved": services.store.saved.all_of(kind)}


@router.put("/saved", status_code=204)
def save_thing(kind: Kind, name: Name, body: Thing, services: ServicesDep) -> None:
    """Save a character or some dice, in the place of any of that name."""
    services.store.saved.put(kind, read_name(name), body.value)


@router.delete("/saved", status_code=204)
def delete_thing(kind: Kind, name: Name, services: ServicesDep) -> None:
    """Delete a saved character or some dice."""
    services.store.saved.delete(kind, name)
