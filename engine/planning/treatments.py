"""Conceives a story as a whole, and admits the people, places, facts and secrets that it needs."""

from collections.abc import Sequence
from dataclasses import replace

from untold.engine.planning.board import PEOPLE, Board
from untold.engine.planning.inputs import TellingInputs, TreatmentInputs
from untold.engine.planning.inventions import MOST_SECRETS, Invention
from untold.engine.planning.inventor import Inventor
from untold.engine.reading.gate.evidence import items
from untold.engine.world.text.words import coverage, one_line, words
from untold.schema.errors import NoUsableReplyError, ReplyError
from untold.schema.names import OMNISCIENT
from untold.schema.plots import (
    PlanOptions,
    ProposedHidden,
    ProposedPart,
    ProposedTreatment,
)
from untold.schema.records import BONDS, Entity, Ids, Treatment
from untold.schema.results import Lead
from untold.schema.worldfile import LocationEntry, WorldFile

TRIES = 2
TELLINGS, LEAST_TOLD, MOST_TOLD = 2, 800, 3000  # How many drafts there are, and the words of each.
TREATMENT_TOKENS = 6000
LEAST_WORDS, MOST_CHARACTERS = 20, 12_000
MOST_FACTS, MOST_PLACES, MOST_CHAPTERS = 16, 8, 40
# A story of more scenes or more words than these has chapters, of about this many words.
SHORT_SCENES, SHORT_WORDS, CHAPTER_WORDS, MOST_CHAPTER_SCENES = 15, 7500, 4500, 12


def chapter_scenes(board: Board, scenes: int) -> int:
    """How many scenes a chapter has, or 0 if so many need none. A story that has chapters goes on in them."""
    has_chapters = any(scene.title for scene in board.scenes)
    if scenes <= SHORT_SCENES and scenes * board.story.usual_words <= SHORT_WORDS and not has_chapters:
        return 0
    return min(max(round(CHAPTER_WORDS / board.story.usual_words), 2), MOST_CHAPTER_SCENES)


def chapters_in(scenes: int, each: int) -> int:
    return max(round(scenes / each), 1) if each else 1


def elements_of(drawn: Sequence[str], premise: str, options: PlanOptions) -> Ids:
    """What no edit may drop: the premise's promises, the author's plot points and their ending."""
    promised = [one_line(element, 120) for element in drawn if coverage(element, premise) >= 0.3]
    asked_for = [*(promised or [premise[:400]]), *options.points, options.ending]
    return tuple(dict.fromkeys(element for element in asked_for if element))


def conceive(
    board: Board,
    scenes: int,
    options: PlanOptions,
    leads: Sequence[Lead] = (),
    wanted: Ids = (),
    note: str = "",
    opening: str = "",
) -> Invention | None:
    """None if the model gives no usable treatment. `wanted` are names that a new world must have."""
    story, context, each = board.story, board.context, chapter_scenes(board, scenes)
    chapters = min(chapters_in(scenes, each), MOST_CHAPTERS)
    fresh = bool(story.premise) and not board.scenes
    shown = board.inputs()
    shown["last_page"] = opening or shown["last_page"]
    asked = TellingInputs(
        **shown,
        scenes=scenes,
        words=scenes * board.story.usual_words,
        told_in=_told_in(scenes * board.story.usual_words, context.planner.window),
        chapters=chapters if each else 0,
        options=options,
        wanted=wanted,
        may_add_people=not board.people or (story.invent and (fresh or not story.cast)),
        leads=tuple(leads) if story.invent else (),
        note=note,
    )
    context.say("Conceiving the story.")
    inputs = TreatmentInputs(**dict(_with_tellings(board, asked)))

    def attempt(_: int) -> Invention:
        proposal = context.planner.proposal(
            inputs, ProposedTreatment, TREATMENT_TOKENS + 150 * chapters, 0.9, board.seed
        )
        invention = _Admission(board, proposal, inputs, fresh).invention()
        assert invention.treatment, "An admitted treatment has one."
        return replace(invention, treatment=invention.treatment.model_copy(update={"chapter_scenes": each}))

    try:
        invention = context.planner.insist("write a treatment", attempt, TRIES)
    except NoUsableReplyError:
        return None
    context.report(invention.dropped)
    return invention


def _told_in(story_words: int, window: int | None) -> int:
    """A window has to hold every draft, at up to two tokens a word, and the treatment that is made of them."""
    room = (window - TREATMENT_TOKENS) // (2 * TELLINGS + 1) if window else MOST_TOLD
    return max(min(story_words, room, MOST_TOLD), LEAST_TOLD)


def _with_tellings(board: Board, inputs: TellingInputs) -> TellingInputs:
    """Whole drafts, which no writer is shown. A plot found in prose is more natural than one found in outline."""
    for _ in range(TELLINGS):
        try:
            reply = board.context.planner.text(inputs, 2 * inputs.told_in, 1.0, board.seed)
        except ReplyError as error:
            board.context.say(f"Dropped a telling of the story: {error}.")
            break
        inputs = inputs.model_copy(update={"tellings": (*inputs.tellings, reply.text)})
    return inputs


class _Admission:
    """A `fresh` story is drawn from its premise, and what it needs becomes true. Any other adds as little as it can."""

    def __init__(self, board: Board, proposal: ProposedTreatment, inputs: TreatmentInputs, fresh: bool) -> None:
        self._board = board
        self._proposal = proposal
        self._inputs = inputs
        self._fresh = fresh
        self._invents = fresh or board.story.invent
        self._draft = Inventor(board.snapshot)

    def invention(self) -> Invention:
        board, proposal, draft = self._board, self._proposal, self._draft
        if len(words(proposal.treatment)) < LEAST_WORDS:
            raise ReplyError("it tells no story")
        people = self._people()
        cast = tuple(dict.fromkeys((*people, *board.people)))
        for hidden in proposal.secrets[:MOST_SECRETS] if self._invents else ():
            self._secret(hidden, cast)
        facts = [one_line(fact) for fact in proposal.facts[:MOST_FACTS] if self._invents]
        for fact in facts if self._fresh else ():
            draft.common(fact)
        places = [
            LocationEntry(name=name, atmosphere=draft.text(place.atmosphere), invented=True)
            for place in proposal.places[:MOST_PLACES]
            if self._invents
            and not draft.snapshot.names.find(place.name, "location")
            and (name := draft.new_name(place.name, "location"))
        ]
        newcomers = [
            draft.newcomer(id, part.description, part.goal, part.pronouns)
            for id, part in people.items()
            if id not in board.snapshot.entities
        ]
        viewpoints = self._viewpoints(tuple(people))
        treatment = Treatment(
            treatment=proposal.treatment.strip()[:MOST_CHARACTERS],
            theme=one_line(proposal.theme, 200),
            elements=elements_of(proposal.elements, board.story.premise if self._fresh else "", self._inputs.options),
            outline=tuple(one_line(line, 1200) for line in proposal.chapters[: self._inputs.chapters]),
            viewpoints=viewpoints,
            facts=(*items(board.secrets, proposal.threads), *(entry.id for entry in draft.situations if entry.id)),
            options=self._inputs.options.model_dump_json(),
        )
        return Invention(
            WorldFile(characters=tuple(newcomers), locations=tuple(places), situations=tuple(draft.situations)),
            title=one_line(proposal.title, 80),
            # What a story fixes for itself in someone's own world stays the story's.
            setting=one_line(" ".join([proposal.setting, *([] if self._fresh else facts)]), 3000),
            cast=tuple(dict.fromkeys((*viewpoints[:1], *people))),
            dropped=tuple(draft.dropped),
            voice=one_line(proposal.voice, 1000),
            upfront=not proposal.premise_spoils,
            treatment=treatment,
            parts=self._parts(people),
            undecided=not self._fresh,
        )

    def _people(self) -> dict[str, ProposedPart]:
        board, draft, people = self._board, self._draft, dict[str, ProposedPart]()
        for part in self._proposal.people[:PEOPLE]:
            known = board.snapshot.names.find(part.name, "character")
            if known:
                usable = known.living and not known.player and (self._inputs.may_add_people or known.id in board.people)
                id = known.id if usable else None
            else:
                id = draft.character(part.name) if self._inputs.may_add_people else None
            if id:
                people.setdefault(id, part)
            else:
                draft.dropped.append(f'"{one_line(part.name, 60)}", who can\'t be in this story')
        if not people:
            raise ReplyError("it has no usable character")
        if absent := [name for name in self._inputs.wanted if not draft.snapshot.names.find(name, "character")]:
            raise ReplyError(f"it leaves out {absent[0]}")
        return people

    def _viewpoints(self, people: Ids) -> Ids:
        pov = self._board.story.pov
        if pov == OMNISCIENT:
            return ()
        cast = (*people, *self._board.people)
        return self._named([pov] if pov else self._proposal.viewpoints, cast) or people[:1]

    def _named(self, names: Sequence[str], cast: Ids) -> Ids:
        return tuple(dict.fromkeys(id for name in names for id in self._draft.people(name, cast)))

    def _secret(self, hidden: ProposedHidden, cast: Ids) -> None:
        draft, fact = self._draft, one_line(hidden.statement)
        if reason := draft.unusable(fact):
            draft.dropped.append(f'"{one_line(fact, 80)}", which {reason}')
            return
        lacking = self._named(hidden.hidden_from, cast)
        by, knows = (
            [id for id in self._named(names, cast) if id not in lacking] for names in (hidden.by, hidden.known_to)
        )
        secret = draft.hide(
            fact,
            hidden.kind,
            draft.next_importance,
            by=by,
            involves=list(dict.fromkeys((*by, *draft.people(fact, cast)))),
            concerns=lacking,
            knows=[id for id in knows if id not in by],
        )
        in_the_know = list(dict.fromkeys((*by, *knows)))
        dupes = [id for id in self._named(hidden.believed_by, cast) if id not in in_the_know]
        draft.cover(secret, hidden.lie, believes=dupes, disbelieves=in_the_know)

    def _parts(self, people: dict[str, ProposedPart]) -> tuple[Entity, ...]:
        """Each one's inner conflict, need, secret and ties."""
        draft, cast, parts = self._draft, tuple(people), {}
        secrets = [self._board.snapshot.situations[id] for id in self._board.secrets]
        for id, part in people.items():
            made_up = [entry.id for entry in draft.situations if id in entry.by]
            own = [*made_up, *(secret.id for secret in secrets if id in secret.by and secret.true)]
            update = {"conflict": one_line(part.conflict, 200), "need": one_line(part.need, 200)}
            parts[id] = draft.snapshot.entities[id].model_copy(update=update | {"secret": next(iter(own), None)})
        for tie in self._proposal.ties:
            joined, bond = self._named([tie.person, tie.other], cast), BONDS[tie.kind]
            if len(joined) == 2:
                one, other = joined
                tied_to = tuple(dict.fromkeys((*getattr(parts[one], bond), other)))
                parts[one] = parts[one].model_copy(update={bond: tied_to})
            else:
                draft.dropped.append("a tie that doesn't join two of the characters")
        return tuple(parts.values())
