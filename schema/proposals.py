"""What models propose. None of it counts until the gate admits it."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator


class Proposed(BaseModel):
    """Lenient, since not every server enforces a schema: a null is as good as a missing key."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class ProposedCharacter(Proposed):
    name: str
    description: str = ""
    goal: str = ""


class ProposedPlace(Proposed):
    name: str
    atmosphere: str = ""


class ProposedSecret(Proposed):
    known_by: str = ""
    hidden_from: str = ""
    fact: str
    kind: str = ""
    clue: str = ""
    lie: str = ""


class ProposedWorld(Proposed):
    title: str = ""
    setting: str = ""
    characters: tuple[ProposedCharacter, ...]
    places: tuple[ProposedPlace, ...] = ()
    common_knowledge: tuple[str, ...] = ()
    secrets: tuple[ProposedSecret, ...]


class Claim(Proposed):
    statement: int
    sentence: int
    how: Literal["told", "denied", "found", "disproved", "used"]
    by: int = 0
    to: tuple[int, ...] = ()
    unseen: tuple[int, ...] = ()
    proof: bool = False


class Alleged(Proposed):
    kind: Literal["contradiction", "dead"]
    about: int
    sentence: int


class NewSituation(Proposed):
    statement: str
    kind: str = ""
    sentence: int
    said_by: int = 0
    known_to: tuple[int, ...] = ()
    ends: int = 0


class NewEntity(Proposed):
    name: str
    kind: Literal["character", "location", "object"]


class Shift(Proposed):
    person: int
    what: Literal["mood", "goal", "place", "trusts", "distrusts", "dies"]
    value: str = ""
    sentence: int


class ProposedReading(Proposed):
    first: str
    second: str
    events: tuple[Claim, ...] = ()
    faults: tuple[Alleged, ...] = ()
    new_facts: tuple[NewSituation, ...] = ()
    new_names: tuple[NewEntity, ...] = ()
    changes: tuple[Shift, ...] = ()
    summary: str = ""
    condition_met: bool = False
