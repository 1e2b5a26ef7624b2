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
        reckonings = list(_reckonings(outlook, focus))
        last = outlook.last
        if last and last.role == focus.role == "aftermath":
            # After one aftermath through the lead's eyes, the next is someone else's.
            reckonings.sort(key=lambda option: last.viewpoint in option.present)
        return reckonings
    if not thread or not seekers(outlook, thread):
        return []
    moves = _Moves(outlook, thread, focus.role == "climax")
    untried = moves.disclosing() if focus.discloses else moves.quiet()
    workable = [option for option in map(moves.tried, untried) if option]
    if focus.role in ("climax", "hook"):
        return workable
    last_used = {scene.move: scene.number for scene in outlook.recent}
    return sorted(workable, key=lambda option: last_used.get(option.move, 0))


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
    involved = [id for id in situation.involves if id in outlook.actors] if situation else []
    ranked = [id for id in dict.fromkeys((outlook.story.lead, *stakes, *outlook.actors)) if id and id in outlook.actors]
    for seeker in ranked[:2]:
        outsiders = _least_seen(outlook, (seeker, *involved))[:1]
        company = [*outsiders, *involved] if focus.role == "aftermath" else [*involved, *outsiders]
        for other in [*company, None]:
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
        self._keepers.sort(key=lambda id: not self._is_their_secret(id))

    def disclosing(self) -> Iterator[Option]:
        seeker, audience = self._seeker, self._audience
        for keeper in self._keepers[:2]:
            present = with_viewpoint(self._outlook, *audience, keeper)
            confesses = self._is_their_secret(keeper)
            said = self._speech(keeper, [id for id in present if id != keeper], proof=confesses or self._climax)
            if confesses and (self._climax or self._snapshot.stance(seeker, self._thread.id)):
                yield Option("confront", seeker, keeper, present, said)
            yield Option("confess" if confesses else "reveal", seeker, keeper, present, said)
        if self._keepers and not self._climax and self._outlook.story.pov in (None, OMNISCIENT, seeker):
            keeper, *listeners = self._keepers
            listeners += _least_seen(self._outlook, (*audience, *self._keepers))
            if listeners:
                said = self._speech(keeper, [listeners[0]], proof=self._is_their_secret(keeper))
                overheard = said.model_copy(update={"unseen": (seeker,)})
                yield Option("overhear", seeker, keeper, (seeker, keeper, listeners[0]), overheard)
        present = with_viewpoint(self._outlook, *audience)
        discovery = Discover(discover=self._thread.id, by=present, untrue=not self._thread.true)
        yield Option("discover", seeker, None, present, discovery)

    def quiet(self) -> Iterator[Option]:
        seeker = self._seeker
        for keeper in self._keepers[:2]:
            present = with_viewpoint(self._outlook, seeker, keeper)
            yield Option("conceal", seeker, keeper, present)
            lies = [rival for rival in self._snapshot.rivals(self._thread.id) if rival.truth == "false"]
            if lies and self._thread.true and self._is_their_secret(keeper):
                to = tuple(id for id in present if id != keeper)
                yield Option("deceive", seeker, keeper, present, Tell(tell=lies[0].id, speaker=keeper, to=to))
        for companion in [*_least_seen(self._outlook, (seeker, *self._keepers))[:2], None]:
            yield Option("setback", seeker, None, with_viewpoint(self._outlook, seeker, companion))

    def tried(self, option: Option) -> Option | None:
        """A move that should change something and wouldn't is given proof, or else skipped."""
        step = option.step
        if step is None:
            return option
        changed = after(self._snapshot, [step], self._outlook.rules)
        moved = {stance.character: stance for stance in stances_moved(self._snapshot, changed, step.situation)}
        stance = moved.get(option.seeker)
        if stance and (option.move == "deceive" or stance.confidence >= self._outlook.rules.sure):
            return option
        if isinstance(step, Speech) and not step.proof and option.move != "deceive":
            return self.tried(replace(option, step=step.model_copy(update={"proof": True})))
        return None

    def _is_their_secret(self, character: str) -> bool:
        """Whether it is their own secret, so that telling it is a confession."""
        situation = self._situation
        stance = self._snapshot.stance(character, situation.id)
        doers = situation.by or situation.involves
        return character in doers and bool(stance and stance.stance == "knows")

    def _speech(self, speaker: str, to: list[str], proof: bool) -> Tell | Deny:
        if self._thread.true:
            return Tell(tell=self._thread.id, speaker=speaker, to=tuple(to), proof=proof)
        return Deny(deny=self._thread.id, speaker=speaker, to=tuple(to), proof=proof)
