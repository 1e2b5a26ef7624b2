"""Finds the later scenes that an edit to an earlier one has broken."""

from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.store.history.timeline import Timeline
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Disclosure, Scene
from untold.schema.results import Break


def find_breaks(view: View, now: Snapshot, was: Snapshot, after: Snapshot, tick: int) -> tuple[Break, ...]:
    """The edited scene was written at `tick`. `was` and `after` are the world just after its old and new text."""
    edit = _Edit(now, was, after)
    later = [change.scene for change in Timeline(view).standing() if change.kind == "scene" and change.tick > tick]
    disclosures = [record for record in now.records.values() if isinstance(record, Disclosure)]
    breaks = []
    for id in later:
        scene = now.records.get(f"scene:{id}")
        if not isinstance(scene, Scene):
            continue
        so_far = set(later[: later.index(id) + 1])
        since = [disclosure for disclosure in disclosures if disclosure.tick > tick and disclosure.scene in so_far]
        in_scene = [
            disclosure
            for disclosure in disclosures
            if disclosure.scene == id and disclosure.situation in after.situations
        ]
        reasons = (*edit.deaths(scene), *edit.lost_knowledge(scene, in_scene, since), *edit.old_news(in_scene))
        number = "closing" if scene.role == "closing" else scene.number
        breaks += [Break(scene=f"{scene.story}:{number}", reason=reason) for reason in reasons]
    return tuple(dict.fromkeys(breaks))


@dataclass(frozen=True)
class _Edit:
    """Each method gives the reasons of one kind why a later scene no longer fits."""

    now: Snapshot
    was: Snapshot
    after: Snapshot

    def deaths(self, scene: Scene) -> Iterator[str]:
        for id in scene.present:
            if id in self.after.entities and self.was.entities[id].living and not self.after.entities[id].living:
                yield f"{self.now.name(id)} is in it, and is now dead by then."

    def lost_knowledge(self, scene: Scene, in_scene: list[Disclosure], since: list[Disclosure]) -> Iterator[str]:
        """`since` has the disclosures after the edited scene, up to the end of this one."""
        uses = [(told.speaker, told.situation, "passes on") for told in in_scene if told.speaker and not told.lie]
        if scene.viewpoint:
            shown = [id for id in scene.shown if id in self.after.situations and id in self.was.situations]
            uses += [(scene.viewpoint, id, "has in mind") for id in shown]
        for character, situation, how in uses:
            lost = self.was.stance(character, situation) and not self.after.stance(character, situation)
            if lost and not any(other.situation == situation and character in _learners(other) for other in since):
                statement = self.now.situations[situation].statement
                yield f"{self.now.name(character)} {how} what they no longer learn: {statement}"

    def old_news(self, in_scene: list[Disclosure]) -> Iterator[str]:
        for disclosure in in_scene:
            situation = disclosure.situation
            for character in _learners(disclosure):
                if self.after.holds(character, situation) and not self.was.holds(character, situation):
                    statement = self.now.situations[situation].statement
                    yield f"{self.now.name(character)} learns what they now know already: {statement}"


def _learners(disclosure: Disclosure) -> tuple[str, ...]:
    return (*disclosure.perceivers, *disclosure.unseen)
