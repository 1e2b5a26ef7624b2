"""Everything that can be asked of one world, or done to it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from untold.engine.api.models import Models
from untold.engine.api.screening import screen_world
from untold.engine.api.wiring import Wiring
from untold.engine.api.writing import StoryRunner
from untold.engine.exporting.formats import export, export_handout
from untold.engine.exporting.handouts.atlas import handout_atlas
from untold.engine.exporting.pages.atlas import atlas, check_size
from untold.engine.exporting.pages.kit import kit_of
from untold.engine.learning.datasets import dataset
from untold.engine.planning import plan_files
from untold.engine.play import prep, talk
from untold.engine.play.simulation import simulate
from untold.engine.sight.handout import handout
from untold.engine.sight.viewpoint import PartMaker
from untold.engine.store.history.recording import record
from untold.engine.store.history.timeline import Timeline, moment, story_text
from untold.engine.store.questions import knowledge
from untold.engine.store.questions.relations import relations
from untold.engine.store.stored import StoredWorld
from untold.engine.store.user_queries import inquire
from untold.engine.store.view import View
from untold.engine.story import editing
from untold.schema.errors import InputError
from untold.schema.plots import PlanOptions, PlanReport
from untold.schema.progress import Withholding
from untold.schema.results import (
    Dataset,
    Knowledge,
    LogEntry,
    Login,
    Prep,
    Provenance,
    Recorded,
    Relation,
    Revision,
    Rows,
    Run,
    Screened,
    Simulated,
    StoryInfo,
    StoryText,
    Thread,
)
from untold.schema.sight import BriefReport, Handout, Viewpoint, Withheld
from untold.schema.steps import Step

When = str | int | None  # A tick, a label or "STORY:SCENE". None is now.


class World:
    def __init__(self, wiring: Wiring, stored: StoredWorld) -> None:
        self._wiring = wiring
        self._stored = stored
        self._rules = wiring.settings.rules
        self.name = stored.name

    def gaps(self, story: str = "", about: Sequence[str] = (), limit: int = 10, at: When = None) -> list[Thread]:
        """The heaviest threads: for a story's cast, or on which some characters have a gap."""
        return knowledge.gaps(self._stored, self._rules, story, about, limit, at)

    def knows(self, character: str, thinks: Sequence[str] = (), at: When = None, story: str = "") -> list[Knowledge]:
        """What a character holds; or what they think the next one thinks, to any depth. `story` says which Reader."""
        return self._stored.read(lambda view: knowledge.knows(view, [character, *thinks], story, at, self._rules))

    def why(self, character: str, situation: str, at: When = None, story: str = "") -> Provenance:
        return self._stored.read(lambda view: knowledge.why(view, character, situation, story, at))

    def relations(self, seen_by: str = "", at: When = None, story: str = "") -> list[Relation]:
        """Who is what to whom, from both ends: as it is, or as one character sees it."""
        return self._stored.read(lambda view: relations(view, seen_by, story, at))

    def prep(self, party: Sequence[str], limit: int = 8) -> Prep:
        return self._stored.read(lambda view: prep.prepare(view, party, limit, self._rules))

    def talk(
        self, character: str, to: str = "", record: bool = False, models: Models | None = None, label: str = ""
    ) -> talk.Talk:
        """A conversation. With `record`, what is said in it reaches the world through the gate."""
        sitting = StoryRunner(self._wiring, models, label)
        return talk.Talk(self._stored, character, to, record, lambda: sitting.context)

    def query(self, cypher: str, limit: int = 1000, seconds: float = 10) -> Rows:
        """Read-only Cypher. `$world` is this world's name."""
        return inquire(self._stored, cypher, limit, seconds)

    def brief(self, character: str, others: Sequence[str] = (), topic: str = "") -> Viewpoint:
        """All that is safe to show whoever plays a character, among some others, with a topic on their mind."""
        return self.explain_brief(character, others, topic).given

    def explain_brief(self, character: str, others: Sequence[str] = (), topic: str = "") -> BriefReport:
        """A brief for its author: also what is withheld from it, and why."""

        def gather(view: View) -> PartMaker:
            snapshot = view.snapshot()
            return PartMaker(
                view, snapshot.entity(character, "character").id, snapshot.people(others), topic, self._rules
            )

        return self._stored.read(gather).part().report()

    def handout(self, seen_by: str, story: str = "", at: When = None, over_time: bool = False) -> Handout:
        """The world as one character has it, or all of a group."""

        def gather(view: View) -> tuple[Handout, tuple[Withheld, ...]]:
            return handout(view, seen_by, moment(view, at), view.story(story).id if story else None, over_time)

        theirs, withheld = self._stored.read(gather)
        if withheld:
            self._wiring.listen(Withholding(theirs.name, withheld))
        return theirs

    def screen(self, models: Models | None = None) -> Screened:
        """Have a model screen every text now, and draw public descriptions from imported notes."""
        return screen_world(self._wiring, self._stored, models)

    def browser(self) -> Login:
        """Where to open Neo4j Browser on this world."""
        label = next(each.label for each in self._wiring.catalogue.worlds() if each.name == self.name)
        picture = f"MATCH p = (:Character:{label})--(:Situation) RETURN p LIMIT 300"
        return self._wiring.services.login(picture, self._stored.read(lambda view: kit_of(view, self._rules)).served)

    def export_kit(self, path: Path | str, force: bool = False) -> Path:
        """Browser's colours and questions for this world, as a zip."""
        return self._written(
            path, ".zip", force, lambda: self._stored.read(lambda view: kit_of(view, self._rules)).exported()
        )

    def atlas(self, path: Path | str, at: When = None, seen_by: str | None = None, force: bool = False) -> Path:
        """One HTML page. With `seen_by`, it holds only what that character does."""

        def page() -> bytes:
            if seen_by is None:
                return atlas(self._stored, self._rules, at)
            self._stored.read(check_size)
            return handout_atlas(self.handout(seen_by, at=at, over_time=True))

        return self._written(path, ".html", force, page)

    def stories(self) -> list[StoryInfo]:
        return self._stored.read(View.stories)

    def show(self, story: str = "", at: When = None) -> StoryText:
        """A story's text. Its name can be left out in a world with only one."""
        return self._stored.read(lambda view: story_text(view, story, at))

    def export(
        self, path: Path | str, story: str = "", at: When = None, force: bool = False, seen_by: str | None = None
    ) -> Path:
        """Write a story, the world, or with `seen_by` a handout. The extension chooses the format."""
        suffix = Path(path).suffix

        def content() -> bytes:
            if seen_by is None:
                return self._stored.read(lambda view: export(view, suffix, story, at))
            return export_handout(self.handout(seen_by, story, at), suffix)

        return self._written(path, suffix, force, content)

    def dataset(self, kind: Dataset, path: Path | str, story: str = "", force: bool = False) -> int:
        """Write examples for fine-tuning as JSONL, and say how many."""
        lines = self._stored.read(lambda view: dataset(view, kind, story, self._rules))
        self._written(path, ".jsonl", force, lambda: b"".join(lines))
        return len(lines)

    def resume(
        self,
        story: str,
        scenes: int | None = None,
        note: str = "",
        draft: bool = False,
        models: Models | None = None,
        label: str = "",
    ) -> Run:
        """Carry a story on: to its end, or for so many scenes. A draft leaves the world as it is."""
        if scenes is not None and scenes < 1:
            raise InputError("The number of scenes must be at least 1.")
        return StoryRunner(self._wiring, models, label).resume(self._stored, story, scenes, note, draft)

    def rewrite(self, story: str, note: str = "", models: Models | None = None, label: str = "") -> Run:
        """Write a story's last scene again."""
        return StoryRunner(self._wiring, models, label).rewrite(self._stored, story, note)

    def plan(self, story: str = "") -> PlanReport:
        """A story's plan, its rounds of revision, and what the check finds in it now."""
        return self._stored.read(lambda view: plan_files.report(view, story, self._rules))

    def make_plan(
        self,
        story: str,
        scenes: int | None = None,
        options: PlanOptions | None = None,
        models: Models | None = None,
        label: str = "",
    ) -> Run:
        """Plan the next scenes of a story that has begun, in place of any plan that it has."""
        return StoryRunner(self._wiring, models, label).plan(self._stored, story, scenes, options or PlanOptions())

    def revise_plan(self, story: str = "", rounds: int = 1, models: Models | None = None, label: str = "") -> Run:
        return StoryRunner(self._wiring, models, label).revise_plan(self._stored, story, rounds)

    def export_plan(self, path: Path | str, story: str = "", force: bool = False) -> Path:
        """As .yaml to edit, or as .mmd, a Mermaid diagram."""
        return self._wiring.files.write(
            path := Path(path), plan_files.exported(self.plan(story).plan, path.suffix), force
        )

    def import_plan(self, path: Path | str, story: str = "", label: str = "") -> PlanReport:
        change = self._stored.commit(lambda editor: editor.apply(plan_files.imported(editor, Path(path), story, label)))
        return self.plan(change.relied[0].removeprefix("story:"))

    def simulate(self, steps: int, seed: int = 0, label: str = "") -> Simulated:
        """Let the world age, with no model. One undo takes it back."""
        return simulate(self._stored, steps, seed, self._rules, label)

    def scene_text(self, story: str, scene: int | str) -> str:
        return self._stored.read(lambda view: editing.scene_of(view, story, scene)).text

    def edit(self, story: str, scene: int | str, text: str, models: Models | None = None, label: str = "") -> Revision:
        """Replace a scene's text, read it again, and name the later scenes that it breaks."""
        sitting = StoryRunner(self._wiring, models, label)
        return editing.edit(self._stored, story, scene, text, lambda: sitting.context)

    def record(self, step: Step, label: str = "") -> Recorded:
        """Play one step of history."""
        return record(self._stored, step, self._rules, label)

    def log(self) -> list[LogEntry]:
        return self._stored.read(lambda view: Timeline(view).log())

    def undo(self, when: When = None, label: str = "") -> str:
        """Take back the last write, or the one at `when` if nothing has built on it."""
        return self._stored.commit(lambda editor: editor.apply(Timeline(editor).undo(when, label))).summary

    def redo(self, label: str = "") -> str:
        return self._stored.commit(lambda editor: editor.apply(Timeline(editor).redo(label))).summary

    def fork(self, name: str, at: When = None) -> "World":
        """A new world with this one's history up to a moment. The two never merge."""
        history = self._stored.read(lambda view: view.history().up_to(moment(view, at)))
        forked = self._wiring.catalogue.create(name, history)
        self._wiring.choose(forked.name)
        return World(self._wiring, forked)

    def _written(self, path: Path | str, suffix: str, force: bool, content: Callable[[], bytes]) -> Path:
        """Whatever is wrong with the path is found before the work is done."""
        if (path := Path(path)).suffix.lower() != suffix.lower():
            raise InputError(f"{path.name} should end in {suffix}.")
        self._wiring.files.check(path, force)
        return self._wiring.files.write(path, content(), force)
