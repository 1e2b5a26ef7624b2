"""Finds where a card has someone say what they can't know. The gate would turn down any scene that obeyed it."""

import re
from collections.abc import Collection, Iterator, Mapping

from untold.engine.sight.rule import Sight
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Text
from untold.engine.world.text.sentences import Sentence
from untold.schema.sight import Withheld

_TELLS = re.compile(
    r",? (?:\w+ly |then )?(?:tells|told|says|said|lets? slip|blurt|reveal|admit|confess|explain|accus|confront|inform"
    r"|announc|warn|mention|whisper|shout|declar)",
    re.I,
)


def unknowable(
    secrets: Secrets, card: Text, people: Mapping[str, Collection[str]]
) -> Iterator[tuple[Sentence, str, Withheld]]:
    """Each such sentence, with its speaker. `people` has what each of those present is familiar with.

    Only a secret's first sentence counts, since anyone can repeat what they have just heard or found.
    """
    names = secrets.snapshot.names
    tellers = {
        mention.start: mention.entity
        for mention in names.mentions(card.words, "character")
        if mention.entity in people and _TELLS.match(card.words, mention.end)
    }
    truths = {secret.statement for secret in secrets.hidden if secret.true} if tellers else set()
    for speaker in dict.fromkeys(tellers.values()):
        met: set[str] = set()
        for line, found in Sight(secrets, {speaker: people[speaker]}).spoilers(card):
            new = tuple(statement for statement in found.situations if statement in truths - met)
            met.update(new)
            first = next((id for at, id in tellers.items() if line.start <= at < line.end), None)
            if new and first == speaker and found.reason != "unscreened":
                yield line, speaker, found.model_copy(update={"reason": "unknowable", "situations": new})
