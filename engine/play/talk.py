"""A conversation with a character who knows only what they know."""

from collections.abc import Callable, Sequence

from untold.engine.context import Context
from untold.engine.play.prep import would_hide
from untold.engine.reading.gate.admission import admit
from untold.engine.sight.brief import Briefing, brief_for
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.story.prose import tidy
from untold.engine.world.beliefs.events import after
from untold.engine.world.phrases import learned
from untold.schema.changes import Pending
from untold.schema.errors import InputError, ReplyError
from untold.schema.progress import Drafting
from untold.schema.readings import Passage
from untold.schema.records import Ids, Pacing, Story
from untold.schema.results import Answer
from untold.schema.settings import Rules
from untold.schema.staging import Brief, Redraft, Staging, Thought, Viewpoint
from untold.schema.steps import Speech

TURNS = 6
WORDS = (5, 120)


def briefing_among(view: View, character: str, others: Ids, topic: str, rules: Rules) -> Briefing:
    """For a character who is with some others, outside any story."""
    eyes = {"viewpoint": character, "seeker": character, "present": tuple(dict.fromkeys((character, *others)))}
    staging = Staging(number=0, pacing=Pacing(), role="side", move="conceal", focus="", **eyes)
    return brief_for(view, Story(id="", title="", scene_words=WORDS), staging, (), rules, topic)


def viewpoint(view: View, character: str, others: Sequence[str], topic: str, rules: Rules) -> Viewpoint:
    state = view.snapshot()
    brief = briefing_among(view, state.entity(character, "character").id, state.people(others), topic, rules).brief
    return Viewpoint(mind=brief.minds[0], people=brief.people)


class Talk:
    def __init__(
        self, store: StoredWorld, character: str, to: str, record: bool, context: Callable[[], Context]
    ) -> None:
        state = store.read(View.snapshot)
        speaker = state.entity(character, "character")
        if speaker.player or not speaker.living:
            raise InputError(f"{speaker.name} is {'a player, whom Untold never voices' if speaker.player else 'dead'}.")
        self._listeners = tuple(
            id for id in state.people([to] if to else []) if id != speaker.id and state.entities[id].living
        )
        if record and not self._listeners:
            raise InputError("--record needs --to, naming the living character or group who hears it.")
        self._store, self._speaker, self._record, self._context = store, speaker, record, context()
        self._turns: list[str] = []
        self.name = speaker.name

    def ask(self, question: str) -> Answer:
        context = self._context
        if not question.strip() or len(question) > 4000:
            raise InputError("A question needs from 1 to 4,000 characters.")
        briefing = self._store.read(
            lambda view: briefing_among(view, self._speaker.id, self._listeners, question, context.rules)
        )
        brief, covers = self._guarded(briefing, question)

        def attempt(number: int) -> str:
            seed = briefing.snapshot.tick + len(self._turns) * 10 + number
            reply = context.writer.prose("talk", brief, Redraft(), seed, lambda text: context.listen(Drafting(text)))
            if not (
                text := tidy(reply.text, "", WORDS[1], reply.cut_off).removeprefix(f"{self.name}:").strip('"“” \n')
            ):
                raise ReplyError("it held no speech")
            return text

        text = context.writer.insist("answer", attempt)
        context.listen(Drafting(""))
        self._turns += [f"Asked: {question}", f"You said: {text}"]
        news = self._recorded(briefing, covers, text) if self._record else ()
        return Answer(character=self.name, text=text, learned=news)

    def _guarded(self, briefing: Briefing, question: str) -> tuple[Brief, list[str]]:
        """A secret that they would keep is swapped for its cover story, so no question can talk it out of the model."""
        store, brief, id = briefing.snapshot, briefing.brief, self._speaker.id
        hidden = [
            each
            for shown in brief.shown
            if would_hide(store, id, each := store.situations[shown], self._listeners, self._context.rules)
        ]
        covers = [rival for each in hidden for rival in store.rivals(each.id) if rival.truth == "false"]
        withheld = {each.statement for each in (*hidden, *covers)}
        thoughts = [each for each in brief.minds[0].thoughts if each.statement not in withheld]
        thoughts += [Thought(statement=each.statement, certainty="sure") for each in covers]
        things = [store.entities[each] for secret in hidden for each in secret.involves]
        update = {
            "minds": (
                brief.minds[0].model_copy(
                    update={"thoughts": tuple(thoughts), "goal": "" if hidden else brief.minds[0].goal}
                ),
            ),
            "topic": ", ".join(dict.fromkeys(each.name for each in things if each.kind in ("object", "concept"))),
            "earlier": tuple(self._turns[-2 * TURNS :]),
            "note": question,
        }
        return brief.model_copy(update=update), [each.id for each in covers]

    def _recorded(self, briefing: Briefing, covers: list[str], answer: str) -> tuple[str, ...]:
        context, state, id = self._context, briefing.snapshot, self._speaker.id
        audience = ", ".join(map(state.name, self._listeners))
        speech = " ".join(answer.replace('"', "'").split())
        text = f'{self.name} said to {audience}, "{speech}"'
        passage = Passage(text, (id, *self._listeners), id, situations=(*covers, *briefing.brief.shown))
        verdict = admit(passage, context.reader.read(passage, state, state.tick), state, context.rules, invent=False)
        context.report(verdict.dropped)
        steps = [step for step in verdict.steps if isinstance(step, Speech) and step.speaker == id]
        news: list[tuple[str, ...]] = [()]

        def decide(view: View) -> list[Pending]:
            before = view.snapshot(
                [step.situation for step in verdict.steps if isinstance(step, Speech)], self._listeners
            )
            changed = after(before, steps, context.rules)
            news.append(learned(before, changed))
            return (
                [Pending("record", f"{self.name} talked to {audience}", changed.take(), context.label)] if steps else []
            )

        self._store.commit(decide)
        return news[-1]
