"""What one pair of eyes may be shown. Every path into a brief goes through here."""

import re
from collections.abc import Iterable

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import joined, sentences
from untold.engine.world.text.words import betrays
from untold.schema.names import fold
from untold.schema.records import Entity, Ids, Scene
from untold.schema.staging import Fault, Figure, Redraft


class Firewall:
    """`viewpoint` is empty for an omniscient narrator, from whom nothing is kept."""

    def __init__(self, snapshot: Snapshot, viewpoint: str, disclosing: Iterable[str] = ()) -> None:
        self._snapshot = snapshot
        self._viewpoint = viewpoint
        self._disclosing = set(disclosing)

    def allows(self, situation: str) -> bool:
        if situation not in self._snapshot.situations:
            return False
        return (
            not self._viewpoint
            or situation in self._disclosing
            or bool(self._snapshot.stance(self._viewpoint, situation))
        )

    def name(self, entity: str) -> str:
        """Someone in a guise goes by it, until the viewpoint sees through it."""
        guises = [] if entity == self._viewpoint or not self._viewpoint else self._snapshot.guises(entity)
        return next(
            (each.guise for each in guises if not self._snapshot.holds(self._viewpoint, each.id)),
            self._snapshot.name(entity),
        )

    def masked(self, text: str) -> str:
        """The planner calls people by their real names."""
        for entity in self._snapshot.of_kind("character"):
            if (name := self.name(entity.id)) != entity.name:
                real = sorted(set(self._snapshot.spellings(entity.id)) - {name}, key=len, reverse=True)
                text = re.sub(rf"\b(?:{'|'.join(map(re.escape, real))})\b", name.replace("\\", ""), text, flags=re.I)
        return text

    def figure(self, entity: Entity, intention: str = "") -> Figure:
        if (name := self.name(entity.id)) != entity.name:
            return Figure(name=name, description="", traits=(), intention=intention)
        # A description that came from notes may hold what was later marked as a secret.
        things = [each.name for each in self._snapshot.entities.values() if each.id in fold(entity.description)]
        description = self.clear(entity.description, *things, tolerance=2)
        return Figure(name=name, description=description, traits=entity.traits, intention=intention)

    def remembers(self, scene: Scene) -> bool:
        """A scene's words hold whatever its brief did. They pass only to the same eyes, and only while that may."""
        outgrown = [
            id for id in scene.shown if id in self._snapshot.situations and not self._snapshot.situations[id].true
        ]
        still = all(id in outgrown or self.allows(id) for id in scene.shown)
        return not self._viewpoint or (scene.viewpoint == self._viewpoint and still)

    def clear(self, text: str, *seen: str, tolerance: int = 1) -> str:
        """Free text, less each sentence that touches on something withheld. Words in `seen` give nothing away."""
        if not self._viewpoint:
            return text
        snapshot = self._snapshot
        secrets = [each.statement for each in snapshot.situations.values() if not self.allows(each.id)]
        secrets += [each.goal for each in snapshot.of_kind("character") if each.goal and each.id != self._viewpoint]
        safe = [each.statement for each in snapshot.situations.values() if self.allows(each.id)]
        safe += [each.name for each in snapshot.of_kind("character")] + [snapshot.entities[self._viewpoint].goal]
        return joined([each for each in sentences(text) if not betrays(each.text, secrets, (*safe, *seen), tolerance)])

    def redraft(self, faults: Iterable[Fault] = (), so_far: str = "") -> Redraft:
        """A fault goes back as a code and a sentence, and as the sentence's number if its words are withheld."""
        cleared = [
            Fault(
                kind=fault.kind,
                sentence=fault.sentence,
                quote=self.clear(fault.quote) if fault.kind != "leak" or self.allows(fault.situation) else "",
            )
            for fault in faults
        ]
        return Redraft(
            faults=tuple(cleared), so_far=(joined(sentences(self.clear(so_far))[-3:]) or "…") if so_far else ""
        )

    def allowed(self, situations: Iterable[str]) -> Ids:
        return tuple(filter(self.allows, dict.fromkeys(situations)))
