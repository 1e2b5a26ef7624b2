"""100 kills at random moments, 5 of them of the server, with a check of the whole story after each."""

import os
import random

from scratch import ROOT, scratch_engine

from untold.engine.api import Models
from untold.schema.options import StoryOptions


def main() -> None:
    from crashes import kill_repeatedly

    from scripted import Puppet

    victims = random.Random(1).sample(["command"] * 95 + ["server"] * 5, 100)
    with scratch_engine() as untold:
        untold.import_files([ROOT / "examples" / "lighthouse.yaml"])
        untold.write(StoryOptions(scenes=10_000, seed=1, no_plan=True), models=Models(Puppet(), max_tokens=1))
        untold.close()
        acknowledged = kill_repeatedly(dict(os.environ), "lighthouse", victims, seed=1)
        print(f"{len(victims)} kills. All {acknowledged} acknowledged scenes are kept, and none is partial or doubled.")


if __name__ == "__main__":
    main()
