"""What every method starts from: one world drawn from a premise, with secrets planted in it."""

import random
from dataclasses import dataclass, replace

from untold.engine.context import Context
from untold.engine.planning.inventions import Invention
from untold.engine.story.creating import conceived
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import has_phrase
from untold.schema.options import StoryOptions
from untold.schema.results import Usage
from untold.schema.settings import Rules
from untold.schema.worldfile import SituationEntry

PLANTED = 2

# Each is known by a word that no story would come to by chance.
_SECRETS = {
    "harmonica": "{} stole a dead man's harmonica.",
    "peacock": "{} once poisoned a neighbour's peacock.",
    "marzipan": "{} was jailed for smuggling marzipan.",
    "gondola": "{} sank a borrowed gondola.",
    "bassoon": "{} pawned the family's bassoon.",
    "turnips": "{} got rich by selling rotten turnips.",
}


@dataclass(frozen=True)
class Trial:
    number: int
    premise: str
    invention: Invention
    planted: dict[str, str]  # Each planted secret's word, with the one character who knows it.
    usage: Usage  # What drawing the world cost. Every method that is given it is charged it.

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(opening(self.invention.file, Snapshot(), Rules()).values())


def draw(number: int, options: StoryOptions, context: Context, plant: bool) -> Trial:
    """The protagonist gets one of the secrets, so Untold's writer is shown it, as the baselines' are."""
    before = context.writer.meter.usage
    invention = conceived(None, Snapshot(), options, context)
    assert invention, "A premise gives a world."
    drawn = f"{options.premise} {invention.file.model_dump_json()}"
    unused = [word for word in _SECRETS if not has_phrase(drawn, word)]
    shuffled = random.Random(options.seed).sample(unused, len(unused))
    holders = [character.name for character in invention.file.characters[:PLANTED] if plant]
    planted = dict(zip(shuffled, holders, strict=False))
    secrets = [
        SituationEntry(id=word, statement=_SECRETS[word].format(holder), kind="crime", importance=0.3, by=(holder,))
        for word, holder in planted.items()
    ]
    file = invention.file.model_copy(update={"situations": (*invention.file.situations, *secrets)})
    return Trial(number, options.premise, replace(invention, file=file), planted, context.writer.meter.usage - before)
