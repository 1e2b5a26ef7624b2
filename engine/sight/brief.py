"""What the writer of one scene is told."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from untold.engine.sight import texts
from untold.engine.sight.people import EARLIER_SCENES, clue, figure, mindset, recall_limit, recap, thoughts
from untold.engine.sight.rule import Sight, worded
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Provenance, Text
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import excerpt, sentences
from untold.engine.world.text.words import coverage
from untold.schema.readings import Fault
from untold.schema.records import Account, Ids, Scene, Story
from untold.schema.settings import Rules
from untold.schema.sight import NOTHING, Brief, Figure, Happening, Manner, Mindset, Objection, Quiet, Redraft, Seen
from untold.schema.staging import Staging
from untold.schema.steps import Disclosing, Speech, against

ENDING_CHARACTERS = 400


@dataclass(frozen=True)
class Briefing:
    """A brief, with the sight that it came through and the situations that it holds."""

    brief: Brief
    sight: Sight
    shown: Ids

    @property
    def snapshot(self) -> Snapshot:
        return self.sight.snapshot

    def objections(self, faults: Iterable[Fault]) -> Redraft:
        """To quote a lucky guess at a secret would confirm it, so that sentence goes back by its number."""
        objections = []
        for fault in faults:
            confirms = fault.kind == "leak" and not (fault.situation and self.sight.may_see(fault.situation))
            quote = NOTHING if confirms else self.sight.show(Text(fault.quote, Provenance.READ, "a draft"))
            objections.append(Objection(kind=fault.kind, sentence=fault.sentence, quote=quote))
        return Redraft(faults=tuple(objections))

    def carrying_on(self, draft: str) -> Redraft:
        return Redraft(so_far=self.sight.show(texts.direct(excerpt(draft, sentences(draft)[-3:]))))


class Briefer:
    """Gathers from the world once. It can then brief again, outside the transaction, after a screening."""

    def __init__(
        self, view: View, story: Story, staging: Staging, recent: Sequence[Scene], rules: Rules, note: str, also: Ids
    ) -> None:
        """`also` are more situations for the snapshot, which the reader may need."""
        self._story, self._staging, self._rules = story, staging, rules
        self.note = texts.direct(note, "your note")
        self._disclosed = [step.situation for step in staging.steps]
        stakes = [*filter(None, [staging.focus]), *self._disclosed]
        situations = view.situations()
        cue = " ".join([note, *(situations[id].statement for id in stakes if id in situations)])
        around = [*staging.present, *filter(None, [staging.location])]
        minds = [staging.viewpoint] if staging.viewpoint else staging.present
        self._recalled = {id: view.recall(id, cue, around, recall_limit(rules)) for id in minds}
        self._snapshot = view.snapshot(
            {*stakes, *also, *view.about(staging.present)}.union(*self._recalled.values()), staging.present
        )
        for record in view.notes(around):
            self._snapshot.load(record)
        self.secrets = Secrets.of(view, self._snapshot)
        self._eyes = {staging.viewpoint: view.familiar(staging.viewpoint)} if staging.viewpoint else {}
        self._earlier: Sequence[tuple[Scene, Account | None]] = [(scene, None) for scene in recent[-EARLIER_SCENES:]]
        if staging.viewpoint:
            self._earlier = view.attended(staging.viewpoint, story.id, EARLIER_SCENES)

    def briefing(self) -> Briefing:
        story, staging, snapshot = self._story, self._staging, self._snapshot
        sight = Sight(self.secrets, self._eyes, self._disclosed)
        minds, shown = self._minds(sight)
        said = " ".join([story.setting, *(snapshot.situations[id].statement for id in shown)])
        players = [id for id in snapshot.names.people_in(said) if snapshot.entities[id].player]
        place = snapshot.entities[staging.location] if staging.location else None
        voice = max(texts.voices(story), key=lambda passage: coverage(said, passage.words), default=None)
        beat, (least, most) = staging.beat, story.scene_words
        actor = snapshot.entities[staging.viewpoint or beat.characters[0]] if beat else None
        out = staging.focus in shown and all(snapshot.holds(id, staging.focus or "") for id in staging.present)
        brief = Brief(
            premise=sight.in_guises(sight.show(texts.premise(story))),
            setting=sight.show(texts.setting(story)),
            style=sight.show(texts.direct(story.style) if story.style else texts.manner(story)),
            language=sight.show(texts.direct(story.language)),
            words=(min(least, 100), min(most, 250)) if staging.role == "closing" else (least, most),
            role=staging.role,
            ends=staging.ends,
            place=sight.show(texts.name_of(place)) if place else NOTHING,
            atmosphere=self._atmosphere(sight),
            viewpoint=sight.name(staging.viewpoint) if staging.viewpoint else None,
            people=tuple(self._figure(sight, id) for id in staging.present),
            minds=minds,
            silent=tuple(map(sight.name, players)),
            earlier=tuple(self._recap(sight, scene, account) for scene, account in self._earlier),
            ending=self._ending(sight),
            happenings=tuple(self._happening(sight, step) for step in staging.steps),
            quiet=self._quiet(sight),
            seeker=sight.name(staging.seeker),
            keeper=sight.name(staging.keeper) if staging.keeper else None,
            topic=clue(sight, staging.focus),
            matter=sight.statement(staging.focus) if staging.focus and out else None,
            note=sight.show(self.note),
            form=story.form,
            voice=sight.show(voice) if voice else NOTHING,
            direction=sight.in_guises(sight.show(texts.card(beat))) if beat else NOTHING,
            feeling=sight.in_guises(sight.show(texts.feeling(beat)))
            if beat and actor and actor.id == beat.characters[0]
            else NOTHING,
            need=sight.in_guises(sight.show(texts.inner(actor, "need"))) if actor else NOTHING,
            actor=sight.name(actor.id) if actor else None,
        )
        return Briefing(brief, sight, shown)

    def _minds(self, sight: Sight) -> tuple[tuple[Mindset, ...], Ids]:
        """Also the situations that the brief then holds."""
        snapshot, focus = self._snapshot, self._staging.focus
        pressing = [focus, *(rival.id for rival in snapshot.rivals(focus))] if focus in snapshot.situations else []
        budget, shown, minds = self._rules.brief_tokens // len(self._recalled), dict.fromkeys(self._disclosed), []
        for character, recalled in self._recalled.items():
            found = thoughts(sight, character, [*pressing, *recalled], self._staging.present, budget)
            kept = list(found)[: max(self._rules.brief_situations - len(shown), 0)]
            shown |= dict.fromkeys(kept)
            minds.append(mindset(sight, snapshot.entities[character], (found[id] for id in kept)))
        return tuple(minds), tuple(shown)

    def _atmosphere(self, sight: Sight) -> Seen:
        if not self._staging.location:
            return NOTHING
        place = self._snapshot.entities[self._staging.location]
        return sight.show(texts.atmosphere(place) if place.atmosphere else texts.description(place, self._snapshot))

    def _figure(self, sight: Sight, character: str) -> Figure:
        """With something to play, and never the reason for it."""
        staging, intention = self._staging, NOTHING
        if character == staging.keeper and character != staging.viewpoint:
            if staging.move == "conceal":
                topic = clue(sight, staging.focus) or worded("anything personal")
                intention = worded("steer the talk away from {}", topic)
            elif staging.move in ("deceive", "reveal"):
                intention = worded("be believed")
            elif staging.move == "confront":
                intention = worded("hold out as long as possible")
        return figure(sight, self._snapshot.entities[character]).model_copy(update={"intention": intention})

    def _recap(self, sight: Sight, scene: Scene, account: Account | None) -> Seen:
        if self._staging.viewpoint:
            return recap(sight, self._staging.viewpoint, scene, account)
        return sight.show(Text(scene.summary, Provenance.READ)) or worded("{}.", list(map(sight.name, scene.present)))

    def _ending(self, sight: Sight) -> Seen:
        """How their own last scene ended. Its words came from their brief, or from the author."""
        viewpoint = self._staging.viewpoint
        own = [scene.text for scene, _ in self._earlier if viewpoint in (None, scene.viewpoint)]
        ending = excerpt(own[-1], sentences(own[-1], self._story.form)[-2:]) if own else ""
        return sight.show(texts.direct(" ".join(ending[-ENDING_CHARACTERS:].split())))

    def _quiet(self, sight: Sight) -> Quiet | None:
        staging = self._staging
        if staging.steps:
            return None
        if staging.move == "conceal":
            in_the_know = staging.focus and sight.may_see(staging.focus) and staging.viewpoint != staging.seeker
            return "evading" if in_the_know else "evaded"
        return "reckon" if staging.move == "reckon" else "setback"

    def _happening(self, sight: Sight, step: Disclosing) -> Happening:
        speaker = step.speaker if isinstance(step, Speech) else None
        audience = step.to if isinstance(step, Speech) else step.by
        return Happening(
            statement=sight.statement(step.situation),
            against=against(step),
            speaker=sight.name(speaker) if speaker else None,
            to=tuple(sight.name(id) for id in audience if id != speaker),
            hidden=tuple(map(sight.name, step.unseen)),
            manner=self._manner(step),
            clue=clue(sight, step.situation),
        )

    def _manner(self, step: Disclosing) -> Manner:
        if not isinstance(step, Speech):
            return "finds"
        if step.speaker == self._staging.keeper and self._staging.move in ("confront", "confess"):
            return "is pressed" if self._staging.move == "confront" else "admits"
        return "proves" if step.proof else "says"
