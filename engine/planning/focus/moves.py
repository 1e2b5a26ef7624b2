"""The moves that a thread allows, each tried out against the update rules."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.focus.pacing import Focus, seekers
from untold.engine.world.beliefs.events import after, stances_moved
from untold.schema.names import OMNISCIENT
from untold.schema.records import Ids, Move
from untold.schema.results import Thread
from untold.schema.steps import Deny, Disclosing, Discover, Speech, Tell


@dataclass(frozen=True)
class Option:
    move: Move
    seeker: str
    keeper: str | None
    present: Ids
    step: Disclosing | None = None


def options(outlook: Outlook, focus: Focus) -> list[Option]:
    """Best first. Outside the climax and the hook, a move that the story hasn't used lately is best."""
    thread = outlook.thread(focus.situation)
    if not focus.discloses and focus.role in ("aftermath", "ending", "closing"):
        # After one aftermath through the lead's eyes, the next is someone else's.
        seen = {scene.viewpoint for scene in outlook.recent[-1:] if scene.role == focus.role == "aftermath"}
        return sorted(_reckonings(outlook, focus), key=lambda option: bool(seen & set(option.present)))
    if not thread or not seekers(outlook, thread):
        return []
    moves = _Moves(outlook, thread, focus.role == "climax")
    found = [
        tried for each in (moves.disclosing() if focus.discloses else moves.quiet()) if (tried := moves.tried(each))
    ]
    if focus.role in ("climax", "hook"):
        return found
    last_used = {scene.move: scene.number for scene in outlook.recent}
    return sorted(found, key=lambda option: last_used.get(option.move, 0))


def with_viewpoint(outlook: Outlook, *people: str | None) -> Ids:
    fixed = [outlook.story.pov] if outlook.story.pov in outlook.actors else []
    return tuple(dict.fromkeys(id for id in (*people, *fixed) if id))


def _least_seen(outlook: Outlook, but: Ids) -> list[str]:
    seen = {id: scene.number for scene in outlook.recent for id in scene.present}
    return sorted((id for id in outlook.actors if id not in but), key=lambda id: (seen.get(id, 0), id))


def _reckonings(outlook: Outlook, focus: Focus) -> Iterator[Option]:
    """Those at the heart of the matter live with it: first apart, and at the end face to face."""
    situation = outlook.snapshot.situations.get(focus.situation) if focus.situation else None
    stakes = [id for id in (*situation.concerns, *situation.involves) if id in outlook.actors] if situation else []
    lead = outlook.story.lead
    for seeker in list(dict.fromkeys(id for id in (lead, *stakes, *outlook.actors) if id and id in outlook.actors))[:2]:
        involved = [id for id in situation.involves if id in outlook.actors] if situation else []
        others = _least_seen(outlook, (seeker, *involved))[:1]
        for other in [*(others + involved if focus.role == "aftermath" else involved + others), None]:
            if other != seeker:
                yield Option("reckon", seeker, other, with_viewpoint(outlook, seeker, other))


class _Moves:
    def __init__(self, outlook: Outlook, thread: Thread, climax: bool) -> None:
        self._outlook = outlook
        self._thread = thread
        self._climax = climax
        self._snapshot = snapshot = outlook.snapshot
        self._situation = snapshot.situations[thread.id]
        lacking = seekers(outlook, thread)
        self._seeker = lacking[0]
        staked = {snapshot.entity(gap.other).id for gap in thread.gaps if gap.stake}
        self._audience = [id for id in lacking if id == self._seeker or id in staked][: outlook.rules.scene_cast - 2]
        nearest = [snapshot.entity(gap.holder).id for gap in thread.gaps if gap.holder]
        sure = [id for id in dict.fromkeys((*nearest, *outlook.actors)) if id in outlook.actors and id not in lacking]
        self._keepers = [id for id in sure if snapshot.stance(id, thread.id)]
        self._keepers.sort(key=lambda id: not self._own(id))

    def disclosing(self) -> Iterator[Option]:
        seeker, audience = self._seeker, self._audience
        for keeper in self._keepers[:2]:
            present = with_viewpoint(self._outlook, *audience, keeper)
            own = self._own(keeper)
            said = self._speech(keeper, [id for id in present if id != keeper], proof=own or self._climax)
            if own and (self._climax or self._snapshot.stance(seeker, self._thread.id)):
                yield Option("confront", seeker, keeper, present, said)
            yield Option("confess" if own else "reveal", seeker, keeper, present, said)
        if self._keepers and not self._climax and self._outlook.story.pov in (None, OMNISCIENT, seeker):
            keeper = self._keepers[0]
            for other in [*self._keepers[1:], *_least_seen(self._outlook, (*audience, *self._keepers))][:1]:
                said = self._speech(keeper, [other], self._own(keeper)).model_copy(update={"unseen": (seeker,)})
                yield Option("overhear", seeker, keeper, (seeker, keeper, other), said)
        present = with_viewpoint(self._outlook, *audience)
        found = Discover(discover=self._thread.id, by=present, untrue=not self._thread.true)
        yield Option("discover", seeker, None, present, found)

    def quiet(self) -> Iterator[Option]:
        seeker = self._seeker
        for keeper in self._keepers[:2]:
            present = with_viewpoint(self._outlook, seeker, keeper)
            yield Option("conceal", seeker, keeper, present)
            for lie in [each for each in self._snapshot.rivals(self._thread.id) if each.truth == "false"][:1]:
                if self._thread.true and self._own(keeper):
                    to = tuple(id for id in present if id != keeper)
                    yield Option("deceive", seeker, keeper, present, Tell(tell=lie.id, speaker=keeper, to=to))
        for companion in [*_least_seen(self._outlook, (seeker, *self._keepers))[:2], None]:
            yield Option("setback", seeker, None, with_viewpoint(self._outlook, seeker, companion))

    def tried(self, option: Option) -> Option | None:
        """A move that should change something and wouldn't is given proof, or else skipped."""
        step = option.step
        if step is None:
            return option
        changed = after(self._snapshot, [step], self._outlook.rules)
        moved = [
            each for each in stances_moved(self._snapshot, changed, step.situation) if each.character == option.seeker
        ]
        if moved and (option.move == "deceive" or moved[0].confidence >= self._outlook.rules.sure):
            return option
        if isinstance(step, Speech) and not step.proof and option.move != "deceive":
            return self.tried(replace(option, step=step.model_copy(update={"proof": True})))
        return None

    def _own(self, character: str) -> bool:
        """Whether it is their own secret, so that telling it is a confession."""
        situation = self._situation
        stance = self._snapshot.stance(character, situation.id)
        doers = situation.by or situation.involves
        return character in doers and bool(stance and stance.stance == "knows")

    def _speech(self, speaker: str, to: list[str], proof: bool) -> Tell | Deny:
        if self._thread.true:
            return Tell(tell=self._thread.id, speaker=speaker, to=tuple(to), proof=proof)
        return Deny(deny=self._thread.id, speaker=speaker, to=tuple(to), proof=proof)
