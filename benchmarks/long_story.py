"""A planned 200-scene story with a scripted model, in 20 sittings. Do prompts or the engine's time grow?"""

import time
from statistics import mean, median

from scratch import ROOT, scratch_engine

from untold.engine.api import Models, Untold
from untold.engine.llm.model import Reply, Request
from untold.schema.options import StoryOptions
from untold.schema.progress import Committed

SCENES, SITTINGS = 200, 20


class Stopwatch:
    """The scripted model, with a note of each scene's prompt tokens and of the time spent outside the model."""

    name = "scripted"

    def __init__(self) -> None:
        from scripted import Puppet

        self._model = Puppet()
        self.scenes: list[tuple[int, float]] = []
        self.reset()

    def reset(self) -> None:
        self._tokens, self._start = 0, time.perf_counter()

    def complete(self, request: Request) -> Reply:
        start = time.perf_counter()
        reply: Reply = self._model.complete(request)
        self._start += time.perf_counter() - start
        self._tokens += request.size
        return reply

    def listen(self, progress: object) -> None:
        if isinstance(progress, Committed):
            self.scenes.append((self._tokens, (time.perf_counter() - self._start) * 1000))
            self.reset()


def story(world_name: str) -> Stopwatch:
    watch = Stopwatch()
    with Untold() as untold:
        untold.import_files([ROOT / "examples" / "lighthouse.yaml"], world_name)
        untold.plan(StoryOptions(scenes=SCENES, seed=1), world_name, Models(watch))
    for _ in range(SITTINGS):
        with Untold(listen=watch.listen) as untold:
            opened = untold.world(world_name)
            watch.reset()
            run = opened.resume("", SCENES // SITTINGS, models=Models(watch))
            assert not run.stopped, run.stopped
    return watch


def main() -> None:
    with scratch_engine() as untold:
        story("warm-up")  # A cold JVM would flatter the late scenes.
        watch = story("long")
        scenes = [scene for scene in untold.world("long").show().text if scene.role != "closing"]
    print(f"{len(scenes)} scenes in {scenes[-1].chapter} chapters. A scene's prompts include its share of planning.")
    for tenth in range(10):
        tokens, times = zip(*watch.scenes[tenth * SCENES // 10 : (tenth + 1) * SCENES // 10], strict=True)
        print(f"tenth {tenth + 1}: {mean(tokens):.0f} prompt tokens a scene (mean), {median(times):.1f} ms (median)")


if __name__ == "__main__":
    main()
