"""What is given to whoever plays a character, in a talk or over MCP. A secret that they would keep is left out."""

from collections.abc import Iterable
from dataclasses import dataclass

from untold.engine.sight.handout import acquaintances
from untold.engine.sight.people import EARLIER_SCENES, clue, figure, mindset, recall_limit, recap, thoughts
from untold.engine.sight.rule import Sight, worded
from untold.engine.sight.secrets import Secrets
from untold.engine.store.view import View
from untold.engine.world.beliefs.nested import thinks
from untold.engine.world.snapshot import Snapshot
from untold.schema.names import fold
from untold.schema.records import Ids, Situation
from untold.schema.settings import Rules
from untold.schema.sight import BriefReport, Figure, Thought, Viewpoint


@dataclass(frozen=True)
class Part:
    """A viewpoint, with the sight that it came through and the situations that it holds."""

    viewpoint: Viewpoint
    sight: Sight
    shown: Ids

    def report(self) -> BriefReport:
        secrets = self.sight.secrets
        waiting = [text for text in self.sight.asked if secrets.unscreened(text) or secrets.is_undescribed(text)]
        return BriefReport(
            given=self.viewpoint,
            withheld=tuple(dict.fromkeys(self.sight.withheld)),
            unscreened=tuple(dict.fromkeys(text.source for text in waiting)),
        )


class PartMaker:
    """Gathers from the world once. It can then make the part again, outside the transaction, after a screening."""

    def __init__(self, view: View, character: str, others: Ids, topic: str, rules: Rules) -> None:
        self._character, self._rules = character, rules
        self._present = tuple(dict.fromkeys((character, *others)))
        self._familiar, situations = view.familiar(character), view.situations()
        kept = [id for id in sorted(self._familiar) if id in situations and character in situations[id].keepers]
        self._recalled = view.recall(character, topic, self._present, recall_limit(rules))
        snapshot = view.snapshot({*kept, *self._recalled}, self._present)
        for record in view.notes(self._present):
            snapshot.load(record)
        self._guarded = [id for id in kept if self._guards(snapshot, snapshot.situations[id])]
        self.secrets = Secrets.of(view, snapshot)
        self._earlier = view.attended(character, None, EARLIER_SCENES)

    def part(self) -> Part:
        """A guarded secret is swapped for its cover story, so no question can talk it out of a model."""
        snapshot, character = self.secrets.snapshot, self._character
        pressing = [id for id in self._recalled if id in self._guarded]
        covers = [rival.id for id in pressing for rival in snapshot.rivals(id) if self._is_cover(rival)]
        sight = Sight(self.secrets, {character: self._familiar}, covers, self._guarded)
        for id in self._guarded:
            sight.withhold(f"a secret of {snapshot.name(character)}", snapshot.situations[id].statement, "guarded")
        found = self._thoughts(sight)
        found |= {id: Thought(statement=sight.statement(id), certainty="sure") for id in covers}
        viewpoint = Viewpoint(
            mind=mindset(sight, snapshot.entities[character], found.values()),
            people=self._people(sight),
            earlier=tuple(recap(sight, character, scene, account) for scene, account in self._earlier),
            avoids=tuple(dict.fromkeys(filter(None, (clue(sight, id) for id in pressing)))),
        )
        # A player may be shown the sources, so someone who keeps up a guise goes by it there too.
        real_name, shown_name = snapshot.name(character), sight.name(character)
        sight.withheld = [
            item.model_copy(update={"source": item.source.replace(real_name, shown_name)}) for item in sight.withheld
        ]
        return Part(viewpoint, sight, tuple(found))

    def _guards(self, snapshot: Snapshot, secret: Situation) -> bool:
        return snapshot.guards(self._character, secret, self._present[1:], self._rules.confidant)

    def _is_cover(self, rival: Situation) -> bool:
        return rival.truth == "false"

    def _thoughts(self, sight: Sight) -> dict[str, Thought]:
        return thoughts(sight, self._character, self._recalled, self._present, self._rules.brief_tokens)

    def _people(self, sight: Sight) -> tuple[Figure, ...]:
        return tuple(figure(sight, sight.snapshot.entities[id]) for id in self._present)


class InsidePartMaker(PartMaker):
    """For a caller who may know no more than the character does. Whatever names it tries, it learns nothing by them.

    A name counts only if someone whom the character has met goes by it. Any other is a stranger's.
    """

    def __init__(self, view: View, character: str, names: Iterable[str], topic: str, rules: Rules) -> None:
        whole = view.whole()
        sight = Sight(Secrets.of(view, whole), {character: view.familiar(character)})
        met = sorted(acquaintances(whole, character) - {character})
        self._company: list[str | None] = []  # None is a stranger.
        for name in dict.fromkeys(map(fold, names)):
            self._company += [id for id in met if fold(sight.name(id)) == name] or [None]
        # To trust someone in a guise, or to be reminded of things by them, would say who they are.
        recognised = tuple(id for id in self._company if id and not sight.is_disguised(id))
        self._among_friends = bool(recognised) and len(recognised) == len(self._company)
        self._seen_to_hold = {
            id: {stance.situation for stance in thinks(whole, [character, id], rules) if stance.holds}
            for id in recognised
        }
        super().__init__(view, character, recognised, topic, rules)

    def _guards(self, snapshot: Snapshot, secret: Situation) -> bool:
        """It goes by what they think that a listener holds. What the listener really holds is not theirs to know."""

        def is_safe(listener: str) -> bool:
            trusted = (snapshot.trust(self._character, listener) or 0) >= self._rules.confidant
            return trusted or listener in secret.by or secret.id in self._seen_to_hold[listener]

        can_speak = self._among_friends and all(map(is_safe, self._present[1:]))
        return snapshot.own_secret(self._character, secret) and not can_speak

    def _is_cover(self, rival: Situation) -> bool:
        """A rumour that has never reached them is no story of theirs."""
        return super()._is_cover(rival) and rival.id in self._familiar

    def _thoughts(self, sight: Sight) -> dict[str, Thought]:
        """With nobody to compare them with, so `unknown_to` tells of no other mind."""
        return thoughts(sight, self._character, self._recalled, (), self._rules.brief_tokens)

    def _people(self, sight: Sight) -> tuple[Figure, ...]:
        entities, stranger = sight.snapshot.entities, Figure(name=worded("A stranger"))
        return tuple(figure(sight, entities[id]) if id else stranger for id in (self._character, *self._company))
