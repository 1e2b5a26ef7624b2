"""Everything that can be asked of one world, or done to it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from untold.engine.api.character import CharacterView
from untold.engine.api.editing import Editing, When
from untold.engine.api.models import ModelPool, Models
from untold.engine.api.screening import screen_world
from untold.engine.api.storytelling import Storytelling
from untold.engine.api.wiring import Wiring
from untold.engine.api.writing import StoryRunner
from untold.engine.exporting.formats import export, export_handout, is_book
from untold.engine.exporting.handouts.atlas import handout_atlas
from untold.engine.exporting.pages.atlas import atlas, check_size
from untold.engine.exporting.pages.kit import kit_of
from untold.engine.exporting.pages.rendering import atlas_page
from untold.engine.learning.datasets import dataset
from untold.engine.play import prep, talk
from untold.engine.play.simulation import simulate
from untold.engine.sight.handout import handout
from untold.engine.sight.viewpoint import PartMaker
from untold.engine.store.bulk import uncollected
from untold.engine.store.history.moments import Moments
from untold.engine.store.history.timeline import Timeline, moment, story_text
from untold.engine.store.questions import knowledge, things
from untold.engine.store.questions.relations import relations
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.user_queries import inquire
from untold.engine.store.view import View
from untold.schema.changes import Pending
from untold.schema.errors import InputError
from untold.schema.names import READER, fold
from untold.schema.progress import Notice, Withholding
from untold.schema.results import (
    Dataset,
    Happened,
    Holding,
    Knowledge,
    Located,
    LogEntry,
    Login,
    Prep,
    Provenance,
    Relation,
    Reversal,
    Rows,
    Screened,
    Simulated,
    StoryInfo,
    StoryText,
    Thread,
)
from untold.schema.sight import BriefReport, Handout, Viewpoint, Withheld

T = TypeVar("T")


class World(Editing, Storytelling):
    """`story` can be left out in a world with only one. `label` names the change that a call makes, for `at`."""

    def __init__(self, wiring: Wiring, store: StoredWorld) -> None:
        self._wiring = wiring
        super().__init__(store, wiring.settings.rules)
        self.name = store.name

    def gaps(
        self, story: str | None = None, about: Sequence[str] = (), limit: int = 10, at: When = None
    ) -> list[Thread]:
        """The heaviest threads: for a story's cast, or on which some characters have a gap."""
        return self._at(
            at, lambda view, tick: knowledge.gaps(view, self._rules, story or "", about, limit, tick), bare=True
        )

    def knows(
        self,
        character: str,
        thinks: Sequence[str] = (),
        at: When = None,
        story: str | None = None,
        given_up: bool = False,
    ) -> list[Knowledge]:
        """What someone or a group holds, or what they think the next one thinks. `story` says which Reader.

        With `given_up`, also what they know better than, as disbelieved.
        """
        chain = [character, *thinks]
        return self._at(
            at, lambda view, tick: knowledge.knows(view, chain, story, tick, self._rules, given_up), character
        )

    def why(self, character: str, situation: str, at: When = None, story: str | None = None) -> Provenance:
        return self._at(at, lambda view, tick: knowledge.why(view, character, situation, story, tick), character)

    def who(self, situation: str, at: When = None, seen_by: str | None = None) -> list[Holding]:
        """Who has which stance on a situation: truly, or as one character thinks."""
        return self._at(at, lambda view, tick: things.who(view, situation, tick, seen_by, self._rules))

    def where(self, thing: str, at: When = None, seen_by: str | None = None) -> Located:
        """Who has a thing, or where it is: truly, or as a character or a group thinks."""
        return self._at(at, lambda view, tick: things.where(view, thing, tick, seen_by))

    def timeline(self, story: str | None = None, about: str | None = None, at: When = None) -> list[Happened]:
        """The steps in story order: all, a story's, or those about an entity or a fact."""
        return self._at(at, lambda view, tick: things.timeline(view, tick, story, about))

    def relations(self, seen_by: str | None = None, at: When = None, story: str | None = None) -> list[Relation]:
        """Who is what to whom, from both ends: as it is, or as one character sees it."""
        if seen_by is not None and not seen_by.strip():
            raise InputError("The name of whoever is to see this is empty.")
        return self._at(at, lambda view, tick: relations(view, seen_by or "", story or "", tick), seen_by)

    def prep(self, party: Sequence[str], limit: int = 8) -> Prep:
        return self._stored.read(lambda view: prep.prepare(view, party, limit, self._rules))

    def talk(
        self,
        character: str,
        to: str | None = None,
        record: bool = False,
        models: Models | None = None,
        label: str | None = None,
    ) -> talk.Talk:
        """A conversation. With `record`, what is said in it reaches the world through the gate."""
        runner = StoryRunner(self._wiring, models, label)
        return talk.Talk(self._stored, character, to, record, lambda: runner.context)

    def query(self, cypher: str, limit: int = 1000, seconds: float = 10) -> Rows:
        """Read-only Cypher. `$world` is this world's name."""
        return inquire(self._stored, cypher, limit, seconds)

    def brief(self, character: str, others: Sequence[str] = (), topic: str | None = None) -> Viewpoint:
        """All that is safe to show whoever plays a character, among some others, with a topic on their mind."""
        return self.explain_brief(character, others, topic).given

    def explain_brief(self, character: str, others: Sequence[str] = (), topic: str | None = None) -> BriefReport:
        """A brief for its author: also what is withheld from it, and why."""

        def gather(view: View) -> PartMaker:
            snapshot = view.snapshot()
            owner = snapshot.entity(character, "character")
            return PartMaker(view, owner.id, snapshot.people(others), topic or "", self._rules)

        return self._stored.read(gather).part().report()

    def handout(self, seen_by: str, story: str | None = None, at: When = None, over_time: bool = False) -> Handout:
        """The world as one character has it, or all of a group."""

        def gather(view: View, tick: int) -> tuple[Handout, tuple[Withheld, ...]]:
            return handout(
                view, seen_by, tick, view.story(story).id if story else None, self._rules if over_time else None
            )

        theirs, withheld = self._at(at, gather)
        if withheld:
            self._wiring.listen(Withholding(theirs.name, withheld))
        return theirs

    def as_character(self, name: str) -> CharacterView:
        """One character's view and nothing else, to hand to a player's client."""
        return CharacterView(self._stored, name, self._rules)

    def screen(self, models: Models | None = None) -> Screened:
        """Have a model screen every text now, and draw public descriptions from imported notes."""
        pool = ModelPool(self._wiring.services, models)
        reader = pool.reader()
        self._wiring.listen(Notice(f"Model: {reader.name}"))
        return screen_world(self._stored, pool, reader, self._wiring.listen)

    def browser(self) -> Login:
        """Where to open Neo4j Browser on this world."""
        label = next(info.label for info in self._wiring.catalogue.worlds() if info.name == self.name)
        picture = f"MATCH p = (:Character:{label})--(:Situation) RETURN p LIMIT 300"
        return self._wiring.services.login(picture, self._stored.read(lambda view: kit_of(view, self._rules)))

    def export_kit(self, path: Path | str, force: bool = False) -> Path:
        """Browser's colours and questions for this world, as a zip."""
        return self._written(
            path, ".zip", force, lambda: self._stored.read(lambda view: kit_of(view, self._rules)).exported()
        )

    def atlas(self, path: Path | str, at: When = None, seen_by: str | None = None, force: bool = False) -> Path:
        """One HTML page. With `seen_by`, it holds only what that character does."""

        def page() -> bytes:
            if seen_by is None:
                return atlas_page(self._at(at, lambda editor, tick: atlas(editor, tick, self._rules), bare=True))
            self._stored.read(check_size)
            return atlas_page(handout_atlas(self.handout(seen_by, at=at, over_time=True)))

        return self._written(path, ".html", force, page)

    def stories(self) -> list[StoryInfo]:
        return self._stored.read(View.stories)

    def show(self, story: str | None = None, at: When = None) -> StoryText:
        """A story's text."""
        return self._at(
            at, lambda view, tick: story_text(view, story or "", None if at is None else tick), as_told=True
        )

    def export(
        self,
        path: Path | str,
        story: str | None = None,
        at: When = None,
        force: bool = False,
        seen_by: str | None = None,
    ) -> Path:
        """Write a story, the world, or with `seen_by` a handout. The extension chooses the format."""
        suffix = Path(path).suffix

        def content() -> bytes:
            if seen_by is None:
                if at is None or suffix.lower() == ".zip":
                    return self._stored.read(lambda view: export(view, suffix, story or "", at))
                return self._at(
                    at, lambda view, tick: export(view, suffix, story or "", tick), as_told=is_book(suffix), bare=True
                )
            return export_handout(self.handout(seen_by, story, at), suffix)

        return self._written(path, suffix, force, content)

    def dataset(self, kind: Dataset, path: Path | str, story: str | None = None, force: bool = False) -> int:
        """Write examples for fine-tuning as JSONL, and say how many."""
        lines = self._stored.read(lambda view: dataset(view, kind, story or "", self._rules))
        self._written(path, ".jsonl", force, lambda: b"".join(lines))
        return len(lines)

    def simulate(self, steps: int, seed: int = 0, label: str | None = None) -> Simulated:
        """Let the world age, with no model. One undo takes it back."""
        return simulate(self._stored, steps, seed, self._rules, label or "")

    def log(self) -> list[LogEntry]:
        return self._stored.read(lambda view: Timeline(view).log())

    def undo(self, when: When = None, label: str | None = None) -> Reversal:
        """Take back the last write, or the one at `when` if nothing has built on it."""
        return self._reverse(lambda timeline: timeline.undo(when, label or ""))

    def redo(self, label: str | None = None) -> Reversal:
        return self._reverse(lambda timeline: timeline.redo(label or ""))

    def fork(self, name: str, at: When = None) -> "World":
        """A new world with this one's history up to a moment. The two never merge."""
        with uncollected():
            history = self._stored.read(lambda view: view.history().up_to(moment(view, at)))
            forked = self._wiring.catalogue.create(name, history)
        self._wiring.choose(forked.name)
        return World(self._wiring, forked)

    def _at(
        self,
        when: When,
        ask: Callable[[Editor, int], T],
        eyes: str | None = None,
        as_told: bool = False,
        bare: bool = False,
    ) -> T:
        """`ask` is given the tick at which the world shows that moment. A Reader goes by the order of telling."""

        def wound(editor: Editor) -> T:
            if fold(eyes or "") == READER:
                return ask(editor, moment(editor, when))
            moments = Moments(editor, self._rules, lambda remark: self._wiring.listen(Notice(remark)))
            return ask(editor, moments.wind(editor, when, as_told, bare))

        return self._stored.suppose(wound)

    def _reverse(self, reversing: Callable[[Timeline], Pending]) -> Reversal:
        def apply(editor: Editor) -> Reversal:
            timeline = Timeline(editor)
            change = editor.apply(reversing(timeline))
            ticks = tuple(earlier.tick for earlier in timeline.changes if earlier.write == change.reverses)
            return Reversal(tick=change.tick, summary=change.summary, reversed=ticks)

        return self._stored.commit(apply)

    def _written(self, path: Path | str, suffix: str, force: bool, content: Callable[[], bytes]) -> Path:
        """Whatever is wrong with the path is found before the work is done."""
        path = Path(path)
        if path.suffix.lower() != suffix.lower():
            raise InputError(f"{path.name} should end in {suffix}.")
        self._wiring.files.check(path, force)
        return self._wiring.files.write(path, content(), force)
