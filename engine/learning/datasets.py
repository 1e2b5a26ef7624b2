"""What a writer kept, changed and threw away, as examples for fine-tuning, in TRL's conversational formats."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from untold.engine.planning import plan_files
from untold.engine.sight.rule import Sight
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Provenance, Text
from untold.engine.store.view import View
from untold.schema.errors import InputError
from untold.schema.records import Scene
from untold.schema.results import Dataset
from untold.schema.settings import Rules

Example = dict[str, Any]

_PLOT = "You plot stories. Give the plan as YAML: its theme, its characters' parts, and a beat for each scene."
_NONE_YET = {
    "preferences": "No scene has been rewritten, edited, or undone and written again",
    "scenes": "Untold has written no scene here",
    "plans": "No story has a plan",
}


def dataset(view: View, kind: Dataset, story: str, rules: Rules) -> list[bytes]:
    """One line of JSON for each example. Only a scene that Untold wrote, in format 2 or later, has a prompt."""
    stories = [view.story(story).id] if story else [info.id for info in view.stories()]
    if kind == "plans":
        examples = [example for id in stories for example in _plan(view, id, rules)]
    else:
        scenes = [scene for id in stories for scene in view.scenes(id) if scene.prompt]
        prompts = _Prompts(view)
        if kind == "scenes":
            examples = [{"prompt": prompts.of(scene), "completion": _said(scene.text)} for scene in scenes]
        else:
            examples = list(_preferences(view, scenes, prompts))
    if not examples:
        raise InputError(f"{_NONE_YET[kind]}, so there is nothing to learn from yet.")
    return [json.dumps(example).encode() + b"\n" for example in examples]


class _Prompts:
    """A stored prompt goes through sight again, since it may be older than the rule, or than a secret."""

    def __init__(self, view: View) -> None:
        self._secrets = Secrets.of(view, view.snapshot())
        self._familiar = cache(view.familiar)

    def of(self, scene: Scene) -> list[dict[str, str]]:
        assert scene.prompt, "Only scenes that have a prompt become examples."
        familiar = {scene.viewpoint: self._familiar(scene.viewpoint)} if scene.viewpoint else {}
        sight = Sight(self._secrets, familiar, scene.shown)
        system, user = (sight.show(Text(message, Provenance.READ)) for message in scene.prompt)
        return _asked(system, user)


def _preferences(view: View, scenes: list[Scene], prompts: _Prompts) -> Iterator[Example]:
    """Each scene as it stands is preferred to every other text that has stood in its place."""
    kept = {scene.key: scene for scene in scenes}
    versions = [version.record for version in view.versions(kept) if isinstance(version.record, Scene)]
    rejected = {(scene.key, scene.text): scene for scene in versions if scene.text != kept[scene.key].text}
    for old in rejected.values():
        new = kept[old.key]
        # The older prompt lacks the writer's note, so a model learns their taste without being told it.
        # It can be used only if it asked for the same scene.
        same = old.prompt and (old.focus, old.move, old.present) == (new.focus, new.move, new.present)
        yield {"prompt": prompts.of(old if same else new), "chosen": _said(new.text), "rejected": _said(old.text)}


def _plan(view: View, id: str, rules: Rules) -> Iterator[Example]:
    if view.plot(id).beats:
        story, plan = view.story(id), plan_files.report(view, id, rules).plan
        premise = story.premise or f"{story.title}. A story of {', '.join(part.name for part in plan.characters)}."
        yield {"prompt": _asked(_PLOT, premise), "completion": _said(plan_files.exported(plan, ".yaml").decode())}


def _asked(system: str, user: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def _said(text: str) -> list[dict[str, str]]:
    return [{"role": "assistant", "content": text}]
