"""Gathers what the writer of one scene is told."""

from collections.abc import Sequence
from dataclasses import dataclass

from untold.engine.sight.firewall import Firewall
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.screenplay import prose_of
from untold.engine.world.text.sentences import joined, sentences
from untold.engine.world.text.speech import as_spoken
from untold.engine.world.text.words import coverage, mentions, tokens
from untold.schema.names import fold, listed
from untold.schema.records import Ids, Scene, Story
from untold.schema.settings import Rules
from untold.schema.staging import Brief, Happening, Mindset, Staging, Thought, certainty_of
from untold.schema.steps import Disclosing, Discover, Speech, Witness, against

EARLIER_SCENES = 3


@dataclass(frozen=True)
class Briefing:
    """A brief, with the world that it was drawn from and the firewall that it came through."""

    brief: Brief
    snapshot: Snapshot
    firewall: Firewall


def brief_for(
    view: View, story: Story, staging: Staging, recent: Sequence[Scene], rules: Rules, note: str = "", others: Ids = ()
) -> Briefing:
    """`others` are situations that the writer won't see, but that free text must be kept clear of."""
    stakes = [staging.focus, *(step.situation for step in staging.steps)]
    near = view.snapshot(stakes)
    cue = " ".join([note, *(each.statement for each in near.situations.values() if each.id in stakes)])
    minds = [staging.viewpoint] if staging.viewpoint else staging.present
    around = [*staging.present, staging.location]
    limit = min(rules.brief_situations, rules.brief_tokens // 12)
    recalled = {id: view.recall(id, cue, around, limit) for id in minds}
    own = [scene for scene in recent if not staging.viewpoint or staging.viewpoint in scene.present][-EARLIER_SCENES:]
    wanted = {
        *stakes,
        *others,
        *(id for ids in recalled.values() for id in ids),
        *(id for each in own for id in each.shown),
    }
    snapshot = view.snapshot(wanted, staging.present)
    firewall = Firewall(snapshot, staging.viewpoint, (step.situation for step in staging.steps))
    pressing = (
        [staging.focus, *(each.id for each in snapshot.rivals(staging.focus))]
        if staging.focus in snapshot.situations
        else []
    )
    briefer = _Briefer(snapshot, staging, firewall, rules, fold(story.language) in ("", "english"))
    mindsets = tuple(briefer.mindset(id, [*pressing, *recalled[id]], len(minds)) for id in minds)
    return Briefing(briefer.brief(story, mindsets, own, note), snapshot, firewall)


class _Briefer:
    def __init__(self, snapshot: Snapshot, staging: Staging, firewall: Firewall, rules: Rules, english: bool) -> None:
        self._english = english
        self._snapshot = snapshot
        self._staging = staging
        self._firewall = firewall
        self._rules = rules
        self._shown = [step.situation for step in staging.steps]

    def brief(self, story: Story, minds: tuple[Mindset, ...], earlier: list[Scene], note: str) -> Brief:
        snapshot, staging, firewall = self._snapshot, self._staging, self._firewall
        place = snapshot.entities.get(staging.location)
        knows_focus = firewall.allows(staging.focus)
        said = " ".join([story.setting, *(snapshot.situations[id].statement for id in self._shown)])
        spoken_of = [each for each in snapshot.of_kind("character") if mentions(said, snapshot.spellings(each.id))]
        remembered = [scene for scene in earlier if firewall.remembers(scene)]
        quiet = {"conceal": "evading" if knows_focus and staging.viewpoint != staging.seeker else "evaded"}
        least, most = story.scene_words
        return Brief(
            setting=story.setting,
            style=story.style,
            language=story.language,
            words=(min(least, 100), min(most, 250)) if staging.role == "closing" else (least, most),
            role=staging.role,
            ends=staging.ends,
            place=place.name if place else "",
            atmosphere=place.atmosphere if place else "",
            viewpoint=snapshot.name(staging.viewpoint) if staging.viewpoint else "",
            people=tuple(firewall.figure(snapshot.entities[id], self._intention(id)) for id in staging.present),
            minds=minds,
            silent=tuple(firewall.name(each.id) for each in spoken_of if each.player),
            earlier=tuple(map(self._recap, earlier)),
            ending=firewall.clear(joined(sentences(prose_of(remembered[-1].text, story.form))[-2:]))[-400:].replace(
                "\n\n", " "
            )
            if remembered
            else "",
            happenings=tuple(map(self._happening, staging.steps)),
            quiet="" if staging.steps else quiet.get(staging.move, staging.move),
            seeker=firewall.name(staging.seeker),
            keeper=firewall.name(staging.keeper) if staging.keeper else "",
            topic=self._clue(staging.focus),
            matter=snapshot.situations[staging.focus].statement if self._all_know(staging.focus) else "",
            note=firewall.clear(note),
            form=story.form,
            voice=firewall.clear(max(story.examples, key=lambda each: coverage(said, each), default="")),
            direction=self._direction(story.setting),
            undercurrent=self._undercurrent(),
            shown=tuple(dict.fromkeys(self._shown)),
        )

    def mindset(self, character: str, situations: list[str], sharing: int) -> Mindset:
        """Their stances in order, until the budget is spent. A false belief reads just as a true one does."""
        snapshot, thoughts = self._snapshot, list[Thought]()
        budget = self._rules.brief_tokens // sharing
        for id in self._firewall.allowed(situations):
            stance, statement = snapshot.stance(character, id), snapshot.situations[id].statement
            if (
                not stance
                or (thoughts and tokens(statement) > budget)
                or len(set(self._shown)) >= self._rules.brief_situations
            ):
                continue
            others = [each for each in self._staging.present if each != character]
            unaware = [each for each in others if not snapshot.stance(each, id) and not snapshot.held_rivals(each, id)]
            thoughts.append(
                Thought(
                    statement=statement,
                    certainty=certainty_of(stance),
                    unknown_to=tuple(map(self._firewall.name, unaware)),
                )
            )
            budget -= tokens(statement) + 4 * len(unaware)
            self._shown.append(id)
        own = snapshot.entities[character]
        return Mindset(name=own.name, goal=own.goal, mood=own.mood, thoughts=tuple(thoughts))

    def _direction(self, setting: str) -> str:
        """This scene's beat, and no other. A planner hints on purpose, so a beat may come a word nearer to a secret."""
        firewall, beat = self._firewall, self._staging.beat
        things = [firewall.clear(each.name) for each in self._snapshot.entities.values() if each.kind != "character"]
        return firewall.masked(firewall.clear(beat.description, setting, *things, tolerance=2)) if beat else ""

    def _undercurrent(self) -> str:
        """A need or a feeling is shown only from the inside."""
        if not (beat := self._staging.beat):
            return ""
        own = self._snapshot.entities[self._staging.viewpoint or beat.characters[0]]
        feels = f"{own.name} feels {beat.feels.rstrip('.')}." if beat.feels and own.id == beat.characters[0] else ""
        needs = f"Underneath, {own.name} needs: {own.need.rstrip('.')}." if own.need else ""
        return self._firewall.masked(self._firewall.clear(f"{feels} {needs}"))

    def _intention(self, character: str) -> str:
        """Something to play, and never the reason for it."""
        staging = self._staging
        if character != staging.keeper or character == staging.viewpoint:
            return ""
        if staging.move == "conceal":
            return f"steer the talk away from {self._clue(staging.focus) or 'anything personal'}"
        return {"deceive": "be believed", "reveal": "be believed", "confront": "hold out as long as possible"}.get(
            staging.move, ""
        )

    def _happening(self, step: Disclosing) -> Happening:
        name = self._firewall.name
        spoken = isinstance(step, Speech)
        manners = {"confront": "is pressed", "confess": "admits"}
        audience = step.by if isinstance(step, Discover | Witness) else [id for id in step.to if id != step.speaker]
        own = isinstance(step, Speech) and step.speaker == self._staging.keeper
        plain = "proves" if isinstance(step, Speech) and step.proof else "says" if spoken else "finds"
        return Happening(
            statement=self._snapshot.situations[step.situation].statement,
            line=self._line(step),
            against=against(step),
            speaker=name(step.speaker) if isinstance(step, Speech) else "",
            to=listed(map(name, audience)),
            hidden=listed(map(name, step.unseen)) if step.unseen else "",
            manner=manners.get(self._staging.move, plain) if own else plain,
            clue=self._clue(step.situation),
        )

    def _line(self, step: Disclosing) -> str:
        statement = self._snapshot.situations[step.situation].statement
        if not isinstance(step, Speech) or self._snapshot.situations[step.situation].guise:
            return statement
        listener = self._snapshot.spellings(step.to[0]) if len(step.to) == 1 else []
        return as_spoken(statement, self._snapshot.spellings(step.speaker), listener) if self._english else statement

    def _clue(self, situation: str) -> str:
        """A thing that it involves, unless the thing's very name says too much."""
        found = self._snapshot.situations.get(situation)
        things = [self._snapshot.entities[id] for id in found.involves] if found else []
        names = [self._firewall.clear(each.name) for each in things if each.kind in ("object", "concept")]
        name = next(filter(None, names), "")
        return name[0].lower() + name[1:] if name.split(" ")[0] in ("The", "A", "An") else name

    def _recap(self, scene: Scene) -> str:
        """Of a scene told through other eyes, only where it was and who was seen there."""
        if self._firewall.remembers(scene) and (summary := self._firewall.clear(scene.summary, scene.text)):
            return summary
        unseen = scene.viewpoint if scene.move == "overhear" and scene.viewpoint != self._staging.viewpoint else ""
        people = listed(
            self._firewall.name(id) for id in scene.present if id != unseen and id in self._snapshot.entities
        )
        place = self._snapshot.entities.get(scene.location)
        return f"{people}{f', at {place.name}' if place else ''}."

    def _all_know(self, situation: str) -> bool:
        return situation in self._shown and all(self._snapshot.holds(id, situation) for id in self._staging.present)
