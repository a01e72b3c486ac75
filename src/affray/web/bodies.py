"""The types of requests' and replies' bodies."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

Json = dict[str, Any]


class Body(BaseModel):
    """The base of every request's body. A subclass's name is public, in the OpenAPI document."""

    model_config = ConfigDict(extra="forbid")


class Encounter(Body):
    """An encounter, as JSON."""

    encounter: Json = Field(description="The tables of an encounter file. It can name no file.")


class NewName(Body):
    """What to call something from now on."""

    name: str = Field(max_length=200)
