"""The calls of a `World` that plan, write and change its stories."""

from pathlib import Path

from untold.engine.api.editing import When
from untold.engine.api.models import Models
from untold.engine.api.wiring import Wiring
from untold.engine.api.writing import StoryRunner
from untold.engine.files.worldfiles import read_as
from untold.engine.planning import plan_files
from untold.engine.store.stored import StoredWorld
from untold.engine.story import drafts, editing
from untold.schema.errors import InputError
from untold.schema.options import SceneOptions
from untold.schema.plots import PlanFile, PlanOptions, PlanReport
from untold.schema.progress import Notice
from untold.schema.records import Scene
from untold.schema.results import Accepted, Revision, Run, SavedDraft
from untold.schema.settings import Rules


class Storytelling:
    _wiring: Wiring
    _stored: StoredWorld
    _rules: Rules

    def resume(
        self,
        story: str | None = None,
        scenes: int | None = None,
        note: str | None = None,
        draft: bool = False,
        models: Models | None = None,
        label: str | None = None,
        scene: SceneOptions | None = None,
        no_plan: bool = False,
    ) -> Run:
        """Carry a story on: to its end, for so many scenes, or with the one `scene` that its author describes.

        A draft leaves the world as it is, and is kept for `accept`. With `no_plan`, no new cards are made.
        """
        if scenes is not None and scenes < 1:
            raise InputError("The number of scenes must be at least 1.")
        if scene and scenes:
            raise InputError("A scene of your own is written by itself, so it takes no number of scenes.")
        runner = StoryRunner(self._wiring, models, label)
        return runner.resume(self._stored, story or "", scenes, note or "", draft, scene, plans=not no_plan)

    def drafts(self) -> list[SavedDraft]:
        return self._stored.read(drafts.listing)

    def draft(self, number: int | None = None) -> SavedDraft:
        return self._stored.read(lambda view: drafts.find(view, number))

    def accept(self, number: int | None = None, label: str | None = None) -> Accepted:
        """Commit a draft, unless something that it rests on has changed. One undo takes it back."""
        draft, outcomes = self._stored.commit(lambda editor: drafts.accept(editor, number, self._rules, label or ""))
        return Accepted(
            story=draft.story,
            scenes=tuple(outcome.scene for outcome in outcomes if outcome.scene),
            learned=tuple(news for outcome in outcomes for news in outcome.learned),
            breaks=tuple(broken for outcome in outcomes for broken in outcome.breaks),
        )

    def discard(self, number: int | None = None) -> SavedDraft:
        """Forget a draft, for good."""
        return self._stored.commit(lambda editor: drafts.discard(editor, number))

    def rewrite(
        self,
        story: str | None = None,
        note: str | None = None,
        models: Models | None = None,
        label: str | None = None,
        take_back: bool = False,
        scene: int | str | None = None,
    ) -> Run:
        """Write a scene again, by default the last. One that its author wrote or edited needs `take_back`."""
        return StoryRunner(self._wiring, models, label).rewrite(self._stored, story or "", scene, note or "", take_back)

    def lock(self, story: str | None, scene: int | str, locked: bool = True, label: str | None = None) -> Scene:
        """Nothing changes a locked scene's text."""
        return self._stored.commit(lambda editor: editing.lock(editor, story or "", scene, locked, label or ""))

    def plan(self, story: str | None = None) -> PlanReport:
        """A story's plan, its rounds of revision, and what the check finds in it now."""
        return self._stored.read(lambda view: plan_files.report(view, story or "", self._rules))

    def make_plan(
        self,
        story: str,
        scenes: int | None = None,
        options: PlanOptions | None = None,
        models: Models | None = None,
        label: str | None = None,
    ) -> Run:
        """Plan the next scenes of a story that has begun, in place of any plan that it has."""
        return StoryRunner(self._wiring, models, label).plan(self._stored, story, scenes, options or PlanOptions())

    def revise_plan(
        self, story: str | None = None, rounds: int = 1, models: Models | None = None, label: str | None = None
    ) -> Run:
        return StoryRunner(self._wiring, models, label).revise_plan(self._stored, story or "", rounds)

    def export_plan(self, path: Path | str, story: str | None = None, force: bool = False) -> Path:
        """As .yaml to edit, or as .mmd, a Mermaid diagram."""
        path = Path(path)
        return self._wiring.files.write(path, plan_files.exported(self.plan(story).plan, path.suffix), force)

    def import_plan(self, path: Path | str, story: str | None = None, label: str | None = None) -> PlanReport:
        """Replace a story's plan with an edited one. With no `story`, it is the one that the file names."""
        file, text = read_as(PlanFile, Path(path), lambda remark: self._wiring.listen(Notice(remark)))
        change = self._stored.commit(
            lambda editor: editor.apply(plan_files.imported(editor, file, text, Path(path), story or "", label or ""))
        )
        return self.plan(change.relied[0].removeprefix("story:"))

    def scene_text(self, story: str | None, scene: int | str, at: When = None) -> str:
        return self._stored.read(lambda view: editing.scene_of(view, story or "", scene, at)).text

    def edit(
        self, story: str, scene: int | str, text: str, models: Models | None = None, label: str | None = None
    ) -> Revision:
        """Replace a scene's text, read it again, and name the later scenes that it breaks."""
        runner = StoryRunner(self._wiring, models, label)
        return editing.edit(self._stored, story, scene, text, self._rules, lambda: runner.context)
