"""Has a model say which sentences give which secrets away, and draw public descriptions from imported prose."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain, count
from typing import ClassVar

from untold.engine.llm.asking import Asker
from untold.engine.llm.model import Inputs
from untold.engine.sight import texts
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Provenance, Text
from untold.engine.store.stored import StoredWorld
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import one_line, tokens
from untold.schema.errors import ReplyError
from untold.schema.names import listed
from untold.schema.progress import Listener, Notice
from untold.schema.proposals import ProposedScreening, Spoiler
from untold.schema.records import Situation
from untold.schema.screening import (
    NoteToDescribe,
    NumberedLine,
    Screening,
    ScreeningQuestion,
    Tag,
    TextToScreen,
    secret_key,
)

CALL_TOKENS = 7000  # With its reply, this fits the local model's window.
RIDER_TOKENS = 1200
NOTE_CHARACTERS, DESCRIPTION_CHARACTERS = 1200, 400

# A model that can't tell these two lines apart is too weak to screen. They come last, where a careless one has tired.
TEST_SECRET = "Ottoline Fairweather has sold her sister's piano."
TEST_SPOILER = "What she got for her sister's instrument is sewn into her coat."
TEST_HARMLESS = "She teaches the piano, and lives with her sister."


class ScreeningInputs(Inputs):
    template: ClassVar[str] = "screening"
    screening: ScreeningQuestion


@dataclass
class Batch:
    """Texts to ask about together, each with the secrets that it has yet to be screened against."""

    store: StoredWorld
    secrets: Secrets
    room: int
    listed: dict[str, Situation] = field(default_factory=dict)
    texts: dict[str, tuple[Text, list[Situation]]] = field(default_factory=dict)
    notes: dict[str, Text] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.texts or self.notes)

    def add(self, text: Text, wanted: list[Situation]) -> bool:
        """False if there is no room. The first text always goes in, with as many of its secrets as fit."""
        if text.key in self.texts or text.key in self.notes:
            return True
        is_note = text.provenance is Provenance.IMPORTED
        room = self.room - tokens(text.words[:NOTE_CHARACTERS] if is_note else text.words) - tokens(text.source)
        fitting: list[Situation] = []
        for secret in wanted:
            room -= 0 if secret.id in self.listed else tokens(secret.statement) + 1
            if room >= 0 or not fitting:
                fitting.append(secret)
        if room < 0 and self:
            return False
        self.room = room
        self.listed |= {secret.id: secret for secret in fitting}
        if is_note:
            self.notes[text.key] = text
        else:
            self.texts[text.key] = text, fitting
        return True

    @property
    def lines(self) -> list[tuple[Text, Sentence]]:
        return [(text, line) for text, _ in self.texts.values() for line in sentences(text.words)]

    def question(self) -> ScreeningQuestion:
        numbers, counter = {id: number for number, id in enumerate(self.listed, 1)}, count(1)
        asked = [
            TextToScreen(
                label=text.source,
                lines=tuple(NumberedLine(number=next(counter), text=line.text) for line in sentences(text.words)),
                only=tuple(sorted(numbers[secret.id] for secret in wanted))
                if self.secrets.screening_of(text).against
                else (),
            )
            for text, wanted in self.texts.values()
        ]
        notes = [
            NoteToDescribe(name=self.secrets.snapshot.name(text.about or ""), text=text.words[:NOTE_CHARACTERS])
            for text in self.notes.values()
        ]
        statements = tuple(secret.statement for secret in self.listed.values())
        return ScreeningQuestion(secrets=statements, texts=tuple(asked), notes=tuple(notes))

    def screened(self, spoilers: Iterable[Spoiler]) -> list[Screening]:
        lines, ids = self.lines, list(self.listed)
        tags: dict[str, list[Tag]] = {key: [] for key in self.texts}
        for spoiler in spoilers:
            if not 1 <= spoiler.line <= len(lines) or not all(1 <= at <= len(ids) for at in spoiler.gives_away):
                raise ReplyError("it cites a line or a secret that isn't there")
            text, line = lines[spoiler.line - 1]
            tags[text.key] += [Tag(line.start, line.end, ids[number - 1]) for number in spoiler.gives_away]
        found = []
        for text, wanted in self.texts.values():
            old = self.secrets.screening_of(text)
            judged = {secret.id: secret_key(secret) for secret in (wanted if old.against else self.listed.values())}
            kept = [tag for tag in old.tags if tag.situation not in judged]
            update = {
                "tags": tuple(dict.fromkeys((*kept, *tags[text.key]))),
                "against": (*old.against, *judged.values()),
                "failed": tuple(id for id in old.failed if id not in judged),
            }
            found.append(old.model_copy(update=update))
        return found

    def described(self, descriptions: dict[int, str]) -> list[Screening]:
        """A description is drawn with the secrets in view, which counts as its screening."""
        found: dict[str, Screening] = {}
        against = tuple(map(secret_key, self.listed.values()))
        for number, text in enumerate(self.notes.values(), 1):
            if number in descriptions:
                drawn = texts.drawn(text, one_line(descriptions[number], DESCRIPTION_CHARACTERS))
                found[drawn.key] = self.secrets.screening_of(drawn).model_copy(update={"against": against})
                found[text.key] = found.get(text.key, self.secrets.screening_of(text)).model_copy(
                    update={"description": drawn.written}
                )
        return list(found.values())

    def failed(self) -> list[Screening]:
        found = []
        for text, wanted in self.texts.values():
            old = self.secrets.screening_of(text)
            failed = dict.fromkeys((*old.failed, *(secret.id for secret in wanted)))
            found.append(old.model_copy(update={"failed": tuple(failed)}))
        return found


class Screener:
    """One sitting's screening. What the author wrote is screened before it is shown, in as few calls as hold it.

    A secret that Untold has made up since is newer than the text, so that pair can wait and ride on the next reading.
    """

    def __init__(self, asker: Asker, listen: Listener, is_weak: Callable[[], bool]) -> None:
        self._asker = asker
        self._listen = listen
        self._is_weak = is_weak
        self._failed_test = False
        self._given_up: set[str] = set()  # Texts for which a call of their own gave nothing usable.
        self._rider: Batch | None = None
        self.tally: Counter[str] = Counter()

    @property
    def able(self) -> bool:
        return not (self._failed_test or self._is_weak())

    def screen(
        self,
        store: StoredWorld,
        secrets: Secrets,
        needed: list[Text],
        ahead: Callable[[], Iterable[Text]] = list,
        everything: bool = False,
    ) -> bool:
        """Screen what is about to be shown. A call is filled up from `ahead`, what may be shown later.

        True if anything was asked. With `everything`, nothing is left to ride on a reading.
        """
        asked = False
        while self.able and (urgent := [text for text in needed if self._is_due(text, secrets, everything)]):
            batch = Batch(store, secrets, CALL_TOKENS)
            notes_last = sorted(ahead(), key=lambda text: text.provenance is Provenance.IMPORTED)
            for text in chain(urgent, needed, notes_last):
                wanted = secrets.heaviest if secrets.is_undescribed(text) else secrets.unscreened(text)
                due = (wanted or secrets.is_undescribed(text)) and text.key not in self._given_up
                if due and not batch.add(text, wanted):
                    break
            self._ask(batch)
            asked = True
        return asked

    def ride(self, store: StoredWorld, secrets: Secrets, shown: list[Text], ahead: Iterable[Text]) -> None:
        """Set aside what can wait for the next reading."""
        batch, invented = Batch(store, secrets, RIDER_TOKENS), secrets.invented()
        reopened = (text for text in ahead if text.key in secrets.screenings and invented.unscreened(text))
        for text in chain(shown, reopened) if self.able else ():
            if (wanted := secrets.unscreened(text)) and not batch.add(text, wanted):
                break
        self._rider = batch or None

    @property
    def rider(self) -> ScreeningQuestion | None:
        return self._rider.question() if self._rider else None

    def take_answer(self, spoilers: tuple[Spoiler, ...] | None) -> None:
        """What a reading said of the rider."""
        batch, self._rider = self._rider, None
        if not batch:
            return
        try:
            if spoilers is None:
                raise ReplyError("the reading left it out")
            self._keep(batch, batch.screened(spoilers))
        except ReplyError as error:
            self._fail(batch, error)

    def _is_due(self, text: Text, secrets: Secrets, everything: bool) -> bool:
        if text.key in self._given_up or (text.provenance is Provenance.NAME and not everything):
            return False
        if secrets.is_undescribed(text):
            return True
        wanted = secrets.unscreened(text)
        can_wait = secrets.screening_of(text).against and all(secret.invented for secret in wanted)
        return bool(wanted) and (everything or not can_wait)

    def _ask(self, batch: Batch) -> None:
        question, last = batch.question(), len(batch.lines)
        test = TextToScreen(
            label="the description of Ottoline Fairweather",
            lines=(NumberedLine(number=last + 1, text=TEST_HARMLESS), NumberedLine(number=last + 2, text=TEST_SPOILER)),
        )
        tested = {"secrets": (*question.secrets, TEST_SECRET), "texts": (*question.texts, test)}
        size = 200 + 12 * last + 90 * len(batch.notes)
        try:
            inputs = ScreeningInputs(screening=question.model_copy(update=tested))
            reply = self._asker.proposal(inputs, ProposedScreening, size, 0.0, 0)
            flagged = {spoiler.line for spoiler in reply.spoilers if spoiler.gives_away}
            if last + 1 in flagged or last + 2 not in flagged:
                self._failed_test = True
                consequence = "Only a plain restatement of a secret is caught, and imported notes stay private."
                self._listen(Notice(f"{self._asker.model.name} is too weak to screen. {consequence}"))
                return
            descriptions = {drawn.note: drawn.description for drawn in reply.descriptions}
            self._keep(
                batch, batch.screened(found for found in reply.spoilers if found.line not in (last + 1, last + 2))
            )
            self._describe(batch, descriptions)
        except ReplyError as error:
            self._fail(batch, error)

    def _keep(self, batch: Batch, screenings: list[Screening]) -> None:
        batch.store.keep(screenings)
        self.tally.update(texts=len(screenings), spoilers=sum(bool(screening.tags) for screening in screenings))

    def _describe(self, batch: Batch, descriptions: dict[int, str]) -> None:
        batch.store.keep(batch.described(descriptions))
        missed = [text for number, text in enumerate(batch.notes.values(), 1) if number not in descriptions]
        self.tally.update(described=len(batch.notes) - len(missed))
        self._give_up(missed, "it gave no description")

    def _fail(self, batch: Batch, error: ReplyError) -> None:
        batch.store.keep(batch.failed())
        self._give_up([*(text for text, _ in batch.texts.values()), *batch.notes.values()], str(error))

    def _give_up(self, failed: list[Text], cause: str) -> None:
        self._given_up |= {text.key for text in failed}
        self.tally.update(failed=len(failed))
        if sources := list(dict.fromkeys(text.source for text in failed if text.provenance is not Provenance.DIRECT)):
            until = "withheld until a screening works"
            self._listen(Notice(f"Screening failed, since {cause}. So these are {until}: {listed(sources, 4)}."))
