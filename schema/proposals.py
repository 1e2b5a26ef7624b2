"""What models propose. None of it counts until the gate admits it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.json_schema import SkipJsonSchema


def at_most(count: int) -> Any:
    """Told to the server, which stops a weak model from rambling. A longer list is left to the gate."""
    return Field(json_schema_extra={"maxItems": count})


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
    who: str
    did: str
    hidden_from: str = ""
    also_known_by: str = ""
    kind: str = ""
    clue: str = ""
    lie: str = ""


class ProposedWorld(Proposed):
    title: str = ""
    setting: str = ""
    characters: Annotated[tuple[ProposedCharacter, ...], at_most(5)]
    places: Annotated[tuple[ProposedPlace, ...], at_most(4)] = ()
    common_knowledge: Annotated[tuple[str, ...], at_most(3)] = ()
    secrets: Annotated[tuple[ProposedSecret, ...], at_most(8)]


class Claim(Proposed):
    statement: int
    sentence: int
    how: Literal["told", "denied", "found", "disproved", "used"]
    by: int = 0
    to: Annotated[tuple[int, ...], at_most(12)] = ()
    unseen: Annotated[tuple[int, ...], at_most(6)] = ()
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
    known_to: Annotated[tuple[int, ...], at_most(12)] = ()
    ends: int = 0
    gives_away: Annotated[tuple[int, ...], at_most(6)] = ()


class NewEntity(Proposed):
    name: str
    kind: Literal["character", "location", "object"]


class Shift(Proposed):
    person: int
    what: Literal["mood", "goal", "place", "trusts", "distrusts", "dies"]
    value: str = ""
    sentence: int
    gives_away: Annotated[tuple[int, ...], at_most(6)] = ()


class ProposedState(Proposed):
    about: str
    what: str  # "dead", "holder", "place", or the name of a detail.
    value: str = ""
    sentence: int
    known_to: Annotated[tuple[int, ...], at_most(20)] = ()
    secret: bool = False
    changed: bool = False
    when: str = ""


class Observed(Proposed):
    """One sentence of a scene's account."""

    text: str
    seen_by: Annotated[tuple[int, ...], at_most(20)] = ()
    gives_away: Annotated[tuple[int, ...], at_most(6)] = ()


class Spoiler(Proposed):
    line: int
    gives_away: Annotated[tuple[int, ...], at_most(12)]


class Described(Proposed):
    note: int
    description: str


class ProposedScreening(Proposed):
    spoilers: tuple[Spoiler, ...]
    descriptions: tuple[Described, ...] = ()


class ProposedConfirmation(Proposed):
    shown: tuple[int, ...]


class ProposedReading(Proposed):
    first: str
    second: str
    events: Annotated[tuple[Claim, ...], at_most(8)] = ()
    faults: Annotated[tuple[Alleged, ...], at_most(3)] = ()
    new_facts: Annotated[tuple[NewSituation, ...], at_most(2)] = ()
    new_names: Annotated[tuple[NewEntity, ...], at_most(2)] = ()
    changes: Annotated[tuple[Shift, ...], at_most(4)] = ()
    states: Annotated[tuple[ProposedState, ...], at_most(3)] = ()
    asides: Annotated[tuple[Spoiler, ...], at_most(12)] = ()
    hidden: Annotated[tuple[int, ...], at_most(6)] = ()
    account: Annotated[tuple[Observed, ...], at_most(5)] = ()
    summary: str = ""
    condition_met: bool = False
    as_planned: bool = True


class ReadingWithScreening(ProposedReading):
    spoilers: tuple[Spoiler, ...] = ()


class AuthoredClaim(Claim):
    how: Literal["told", "denied", "found", "disproved", "used", "believed", "suspected"]  # type: ignore[assignment]


class AuthoredFault(Alleged):
    kind: Literal["contradiction", "dead", "place"]  # type: ignore[assignment]
    other: int = 0


class AuthoredFact(NewSituation):
    reach: Literal["common", "private", "secret"] = "private"
    done_by: Annotated[tuple[int, ...], at_most(6)] = ()
    believed_by: Annotated[tuple[int, ...], at_most(12)] = ()
    suspected_by: Annotated[tuple[int, ...], at_most(12)] = ()
    untrue: bool = False
    proof: bool = False
    who: int = 0
    relation: str = ""
    of: int = 0
    because: int = 0
    when: str = ""


class ProposedStudy(ProposedReading):
    """A writer's own text has more to tell, and may say what people think."""

    events: Annotated[tuple[AuthoredClaim, ...], at_most(20)] = ()
    faults: Annotated[tuple[AuthoredFault, ...], at_most(6)] = ()
    new_facts: Annotated[tuple[AuthoredFact, ...], at_most(6)] = ()
    states: Annotated[tuple[ProposedState, ...], at_most(8)] = ()
    new_names: SkipJsonSchema[tuple[NewEntity, ...]] = ()
    condition_met: SkipJsonSchema[bool] = False
    as_planned: SkipJsonSchema[bool] = True


class ProposedPerson(Proposed):
    name: str
    known: int = 0
    also_called: Annotated[tuple[str, ...], at_most(4)] = ()
    pronouns: str = ""
    here: bool = False


class ProposedSetup(Proposed):
    people: Annotated[tuple[ProposedPerson, ...], at_most(20)]
    viewpoint: str = ""
    first_person: bool = False
    place: str = ""
    date: str = ""
    then_passes: str = ""
    timing: str = "later"
    voice: str = ""
    language: str = ""


class ProposedSmallWorld(ProposedWorld):
    """For a story of a few scenes."""

    characters: Annotated[tuple[ProposedCharacter, ...], at_most(3)]
    places: Annotated[tuple[ProposedPlace, ...], at_most(2)] = ()
    common_knowledge: Annotated[tuple[str, ...], at_most(1)] = ()
    secrets: Annotated[tuple[ProposedSecret, ...], at_most(2)]
