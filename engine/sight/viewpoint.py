"""What is given to whoever plays a character, in a talk or over MCP. A secret that they would keep is left out."""

from dataclasses import dataclass

from untold.engine.sight.people import EARLIER_SCENES, clue, figure, mindset, recap, thoughts
from untold.engine.sight.rule import Sight
from untold.engine.sight.secrets import Secrets
from untold.engine.store.view import View
from untold.schema.records import Ids
from untold.schema.settings import Rules
from untold.schema.sight import BriefReport, Thought, Viewpoint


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
        limit = min(rules.brief_situations, rules.brief_tokens // 12)
        self._recalled = view.recall(character, topic, self._present, limit)
        snapshot = view.snapshot({*kept, *self._recalled}, self._present)
        for record in view.notes(self._present):
            snapshot.load(record)
        listeners = self._present[1:]
        self._guarded = [
            id for id in kept if snapshot.guards(character, snapshot.situations[id], listeners, rules.confidant)
        ]
        self.secrets = Secrets.of(view, snapshot)
        self._earlier = view.attended(character, None, EARLIER_SCENES)

    def part(self) -> Part:
        """A guarded secret is swapped for its cover story, so no question can talk it out of a model."""
        snapshot, character = self.secrets.snapshot, self._character
        pressing = [id for id in self._recalled if id in self._guarded]
        covers = [rival.id for id in pressing for rival in snapshot.rivals(id) if rival.truth == "false"]
        sight = Sight(self.secrets, {character: self._familiar}, covers, self._guarded)
        for id in self._guarded:
            sight.withhold(f"a secret of {snapshot.name(character)}", snapshot.situations[id].statement, "guarded")
        found = thoughts(sight, character, self._recalled, self._present, self._rules.brief_tokens)
        found |= {id: Thought(statement=sight.statement(id), certainty="sure") for id in covers}
        viewpoint = Viewpoint(
            mind=mindset(sight, snapshot.entities[character], found.values()),
            people=tuple(figure(sight, snapshot.entities[id]) for id in self._present),
            earlier=tuple(recap(sight, character, scene, account) for scene, account in self._earlier),
            avoids=tuple(dict.fromkeys(filter(None, (clue(sight, id) for id in pressing)))),
        )
        return Part(viewpoint, sight, tuple(found))
