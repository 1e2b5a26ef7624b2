"""What the writer of one scene is told."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from untold.engine.sight import texts
from untold.engine.sight.bible import Bible, atmosphere
from untold.engine.sight.cards import unknowable
from untold.engine.sight.memory import Memory, Remembered
from untold.engine.sight.people import clue, figure, mindset, recall_limit, thoughts
from untold.engine.sight.rule import Sight, worded
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Provenance, Text
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence, excerpt, sentences
from untold.engine.world.text.words import coverage, words
from untold.schema.plots import Plot
from untold.schema.readings import Fault
from untold.schema.records import Beat, Ids, Scene, Situation
from untold.schema.settings import Rules
from untold.schema.sight import (
    NOTHING,
    Brief,
    Card,
    Figure,
    Happening,
    Manner,
    Mindset,
    Objection,
    Quiet,
    Redraft,
    Seen,
    Withheld,
)
from untold.schema.staging import Staging
from untold.schema.steps import Disclosing, Speech, against

DICTATED_SECRETS = 8  # Those that a dictated scene is likeliest to touch, for its reader.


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
            fact = fault.situation
            known = self.sight.statement(fact) if fact and self.sight.may_see(fact) else NOTHING
            if fault.against:
                known = self.sight.show(Text(fault.against, Provenance.INNER, "an earlier scene", fault.seen_by))
            who = self.sight.name(fault.character) if known and fault.character else NOTHING
            objections.append(Objection(kind=fault.kind, sentence=fault.sentence, quote=quote, against=known, who=who))
        return Redraft(faults=tuple(objections))

    def carrying_on(self, draft: str) -> Redraft:
        return Redraft(so_far=self.sight.show(texts.direct(excerpt(draft, sentences(draft)[-3:]))))


@dataclass(frozen=True)
class Steering:
    """What the author tells the writer, and the scene that is to be written again, if one is."""

    note: str = ""
    old: Scene | None = None


class Briefer:
    """Gathers from the world once. It can then brief again, outside the transaction, after a screening."""

    def __init__(
        self, view: View, staging: Staging, memory: Memory, plot: Plot, rules: Rules, steering: Steering, also: Ids
    ) -> None:
        """`also` are more situations for the snapshot, which the reader may need."""
        self._story, self._staging, self._rules, self._memory = memory.story, staging, rules, memory
        self._old, self._bible = steering.old, Bible.of(plot, staging.viewpoint) if memory.budget else Bible((), (), ())
        self.note = texts.direct(steering.note, "your note")
        self._disclosed = [step.situation for step in staging.steps]
        stakes = [*filter(None, [staging.focus]), *self._disclosed]
        situations, beat = view.situations(), staging.beat
        card = [*beat.pays_off, beat.description] if beat else []
        self._cue = " ".join([steering.note, *card, *(situations[id].statement for id in stakes if id in situations)])
        around = [*staging.present, *filter(None, [staging.location])]
        minds = [staging.viewpoint] if staging.viewpoint else staging.present
        told = (
            Secrets(view.snapshot(), situations, {}).sharing_a_word(beat.description) if beat and beat.dictated else []
        )
        told = sorted(told, key=lambda secret: -coverage(secret.statement, self._cue))[:DICTATED_SECRETS]
        self._recalled = {id: view.recall(id, self._cue, around, recall_limit(rules)) for id in minds}
        wanted = {*stakes, *also, *plot.facts, *view.about(staging.present), *(secret.id for secret in told)}
        wanted = wanted.union(*self._recalled.values())
        self._snapshot = view.snapshot(wanted, staging.present)
        for record in view.notes({*around, *self._bible.people, *self._bible.places}):
            self._snapshot.load(record)
        self.secrets = Secrets(self._snapshot, situations | self._snapshot.situations, view.screenings())
        ended = (id for id in plot.facts if id in situations and situations[id].truth == "past")
        self._once_common = view.once_common(ended)
        seeing = staging.present if beat else filter(None, [staging.viewpoint])
        self._familiar = {id: view.familiar(id) | self._once_common for id in seeing}
        self._eyes = {staging.viewpoint: self._familiar[staging.viewpoint]} if staging.viewpoint else {}

    def briefing(self) -> Briefing:
        story, staging, snapshot, beat = self._story, self._staging, self._snapshot, self._staging.beat
        sight = Sight(self.secrets, self._eyes, self._disclosed)
        remembered = self._memory.through(sight, self._cue)
        facts = self._bible.fixed(sight, staging.viewpoint, self._once_common if remembered.complete else ())
        minds, shown = self._minds(sight, facts, remembered)
        said = " ".join([story.setting, *(snapshot.situations[id].statement for id in shown)])
        players = [id for id in snapshot.names.people_in(said, staging.present) if snapshot.entities[id].player]
        place = snapshot.entities[staging.location] if staging.location else None
        voice = max(texts.voices(story), key=lambda passage: coverage(said, passage.words), default=None)
        actor = snapshot.entities[staging.viewpoint or beat.characters[0]] if beat else None
        out = staging.focus in shown and all(snapshot.holds(id, staging.focus or "") for id in staging.present)
        brief = Brief(
            premise=sight.in_guises(sight.show(texts.premise(story))),
            setting=sight.show(texts.setting(story)),
            style=sight.show(texts.direct(story.style) if story.style else texts.manner(story)),
            language=sight.show(texts.direct(story.language)),
            words=self._length(),
            role=staging.role,
            ends=staging.ends and not (beat and beat.dictated),
            place=sight.show(texts.name_of(place)) if place else NOTHING,
            atmosphere=atmosphere(sight, place) if place else NOTHING,
            viewpoint=sight.name(staging.viewpoint) if staging.viewpoint else None,
            people=tuple(self._figure(sight, id) for id in staging.present),
            minds=minds,
            silent=tuple(map(sight.name, players)),
            cast=self._bible.cast(sight, " ".join(fact.statement for fact in facts.values())),
            places=self._bible.settings(sight),
            facts=tuple(facts.values()),
            terse=not self._memory.budget,
            first=staging.number == 1 and staging.role != "closing",
            **vars(remembered),
            happenings=tuple(self._happening(sight, step) for step in staging.steps),
            quiet=self._quiet(sight),
            seeker=sight.name(staging.seeker),
            keeper=sight.name(staging.keeper) if staging.keeper else None,
            topic=clue(sight, staging.focus),
            matter=sight.statement(staging.focus) if staging.focus and out else None,
            note=sight.show(self.note),
            form=story.form,
            voice=sight.show(voice) if voice else NOTHING,
            direction=self._direction(sight, beat) if beat else NOTHING,
            card=self._card(sight, beat) if beat and beat.description else None,
            old=sight.show(texts.direct(self._old.text)) if self._old and self._memory.budget else NOTHING,
            old_note=sight.show(texts.direct(self._old.note)) if self._old else NOTHING,
            feeling=sight.in_guises(sight.show(texts.feeling(beat)))
            if beat and actor and actor.id == beat.characters[0]
            else NOTHING,
            need=sight.in_guises(sight.show(texts.inner(actor, "need"))) if actor else NOTHING,
            actor=sight.name(actor.id) if actor else None,
        )
        return Briefing(brief, sight, tuple(dict.fromkeys((*shown, *facts))))

    def once_held(self) -> frozenset[tuple[str, str]]:
        """What those present can still speak of, though it is over and they hold it no longer."""
        ended = {id for id, situation in self._snapshot.situations.items() if situation.truth == "past"}
        return frozenset((person, id) for person, familiar in self._familiar.items() for id in familiar & ended)

    def given_away(self, beat: Beat) -> set[str]:
        """The statements that its card tells, and that someone there lacks."""
        sights = (Sight(self.secrets, {id: familiar}) for id, familiar in self._familiar.items())
        spoilers = (found for sight in sights for _, found in sight.spoilers(texts.card(beat)))
        return {statement for found in spoilers if found.reason != "unscreened" for statement in found.situations}

    def unknowable(self, beat: Beat) -> list[tuple[Sentence, str, Withheld]]:
        return list(unknowable(self.secrets, texts.card(beat), self._familiar))

    def _length(self) -> tuple[int, int]:
        (least, most), beat = self._story.scene_words, self._staging.beat
        if wanted := len(words(self._old.text)) if self._old and self._memory.budget else beat and beat.words:
            return round(wanted * 0.9), round(wanted * 1.1)
        return (min(least, 100), min(most, 250)) if self._staging.role == "closing" else (least, most)

    def _direction(self, sight: Sight, beat: Beat) -> Seen:
        """The author's own words stand whole. Any other card loses what the gate would only turn down."""
        if beat.dictated:
            return sight.show(texts.card(beat))
        impossible = {line: found for line, _, found in self.unknowable(beat)}
        return sight.in_guises(sight.show(texts.card(beat), impossible))

    def _card(self, sight: Sight, beat: Beat) -> Card:
        def shown(details: Iterable[str]) -> tuple[Seen, ...]:
            return tuple(filter(None, (sight.in_guises(sight.show(texts.on_card(beat, text))) for text in details)))

        return Card(
            when=sight.show(texts.direct(beat.when) if beat.dictated else texts.on_card(beat, beat.when)),
            outcome=sight.in_guises(sight.show(texts.outcome(beat))),
            plants=shown((*beat.plants, *beat.deadlines)),
            pays_off=shown(beat.pays_off),
            in_summary=beat.in_summary,
            dictated=beat.dictated,
            opens_chapter=self._staging.pacing.chapter_first == self._staging.number,
            part=beat.part,
        )

    def _minds(self, sight: Sight, facts: Collection[str], remembered: Remembered) -> tuple[tuple[Mindset, ...], Ids]:
        """Also the situations that they hold. What the bible or the pages already say isn't said again."""
        snapshot, focus = self._snapshot, self._staging.focus

        pages = "\n".join(page.text for page in remembered.pages)

        def is_news(situation: Situation) -> bool:
            if (situation.id in facts and situation.common) or (situation.quote and situation.quote in pages):
                return False
            from_a_scene = situation.invented and situation.id not in self._bible.facts
            return not (remembered.complete and from_a_scene and coverage(situation.statement, pages) >= 0.6)

        pressing = [focus, *(rival.id for rival in snapshot.rivals(focus))] if focus in snapshot.situations else []
        budget, shown, minds = self._rules.brief_tokens // len(self._recalled), dict.fromkeys(self._disclosed), []
        for character, recalled in self._recalled.items():
            news = [id for id in recalled if id in snapshot.situations and is_news(snapshot.situations[id])]
            found = thoughts(sight, character, [*pressing, *news], self._staging.present, budget)
            kept = list(found)[: max(self._rules.brief_situations - len(shown), 0)]
            shown |= dict.fromkeys(kept)
            # A mood is only as fresh as the last reading that noted one, and the pages show it better.
            person = snapshot.entities[character].model_copy(update={"mood": ""} if pages else {})
            minds.append(mindset(sight, person, (found[id] for id in kept)))
        return tuple(minds), tuple(shown)

    def _figure(self, sight: Sight, character: str) -> Figure:
        """With something to play, and never the reason for it."""
        staging, intention = self._staging, NOTHING
        has_card = staging.beat and staging.beat.description
        if character == staging.keeper and character != staging.viewpoint and not has_card:
            if staging.move == "conceal":
                topic = clue(sight, staging.focus) or worded("anything personal")
                intention = worded("steer the talk away from {}", topic)
            elif staging.move in ("deceive", "reveal"):
                intention = worded("be believed")
            elif staging.move == "confront":
                intention = worded("hold out as long as possible")
        return figure(sight, self._snapshot.entities[character]).model_copy(update={"intention": intention})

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
