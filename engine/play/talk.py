"""A conversation with a character who knows only what they know."""

from collections.abc import Callable
from dataclasses import replace

from untold.engine.context import Context
from untold.engine.llm.prose import TALK_WORDS, TalkInputs
from untold.engine.reading.gate.prose import unwrapped
from untold.engine.reading.path import Admitted, commit_text
from untold.engine.reading.weak.mending import tidy
from untold.engine.sight.texts import direct
from untold.engine.sight.viewpoint import Part, PartMaker
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.schema.errors import InputError, ReplyError
from untold.schema.progress import Drafting
from untold.schema.readings import Passage, Verdict
from untold.schema.results import Answer, Learned
from untold.schema.sight import Seen
from untold.schema.steps import Speech

TURNS = 6


class Talk:
    def __init__(
        self, store: StoredWorld, character: str, to: str | None, record: bool, context: Callable[[], Context]
    ) -> None:
        snapshot = store.read(View.snapshot)
        speaker = snapshot.entity(character, "character")
        if speaker.player or not speaker.living:
            raise InputError(f"{speaker.name} is {'a player, whom Untold never voices' if speaker.player else 'dead'}.")
        addressed = snapshot.people([to] if to else [])
        self._listeners = tuple(id for id in addressed if id != speaker.id and snapshot.entities[id].living)
        if record and not self._listeners:
            raise InputError("To record a talk, name the living character or group who hears it.", "name_listener")
        self._store, self._speaker, self._record, self._context = store, speaker, record, context()
        self._turns: list[tuple[Seen, Seen]] = []
        self.name = speaker.name

    def ask(self, question: str) -> Answer:
        context = self._context
        if not question.strip() or len(question) > 4000:
            raise InputError("A question needs from 1 to 4,000 characters.")
        part = self._part(question)
        asked, name = part.sight.show(direct(question)), part.viewpoint.mind.name
        inputs = TalkInputs(viewpoint=part.viewpoint, turns=tuple(self._turns[-TURNS:]), question=asked)

        def attempt(number: int) -> str:
            seed = part.sight.snapshot.tick + len(self._turns) * 20 + number
            reply = context.writer.prose(inputs, seed, lambda text: context.listen(Drafting(text)))
            text = unwrapped(reply.text, "prose", reply.cut_off)
            text = tidy(text, "", TALK_WORDS, reply.cut_off) if context.weak_writer else text
            if not (speech := _unquoted(text.removeprefix(f"{name}:").strip())):
                raise ReplyError("it held no speech")
            return speech

        text = context.writer.insist("answer", attempt)
        context.listen(Drafting(""))
        self._turns.append((asked, part.sight.show(direct(text))))
        return Answer(character=name, text=text, learned=self._recorded(part, text) if self._record else ())

    def _part(self, question: str) -> Part:
        store, context = self._store, self._context
        maker = store.read(lambda view: PartMaker(view, self._speaker.id, self._listeners, question, context.rules))
        part = maker.part()
        if context.screener.screen(store, maker.secrets, part.sight.asked, everything=True):
            part = maker.part()
        context.report_withheld(part.viewpoint.mind.name, part.sight.withheld)
        return part

    def _recorded(self, part: Part, answer: str) -> tuple[Learned, ...]:
        """Only what they say counts: a talk brings no new facts, and changes nothing else."""
        context, snapshot, speaker = self._context, part.sight.snapshot, self._speaker.id
        audience = ", ".join(map(snapshot.name, self._listeners))
        speech = " ".join(answer.replace('"', "'").split())
        text = f'{self.name} said to {audience}, "{speech}"'
        passage = Passage(text, (speaker, *self._listeners), speaker, situations=part.shown, invent=False)
        verdict = context.read(passage, snapshot, snapshot.tick)
        context.report(verdict.dropped)
        said = Verdict(
            steps=tuple(step for step in verdict.steps if isinstance(step, Speech) and step.speaker == speaker)
        )
        admitted = Admitted(said, snapshot.tick, "record", f"{self.name} talked to {audience}", context.label)
        return commit_text(self._store, replace(admitted, people=self._listeners), context.rules).learned


def _unquoted(speech: str) -> str:
    inside = speech[1:-1]
    wrapped = speech[:1] in ('"', "“") and speech[-1:] in ('"', "”") and not set(inside) & set('"“”')
    return inside.strip() if wrapped else speech
