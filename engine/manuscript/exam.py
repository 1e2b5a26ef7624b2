"""A scene with planted faults. A model that finds nothing wrong with it can't be trusted to find nothing wrong."""

from importlib.resources import files

import yaml

from untold.engine.llm.asking import TRIES
from untold.engine.reading.path import read_well
from untold.engine.reading.reader import Reader
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.schema.readings import Passage
from untold.schema.settings import Rules
from untold.schema.worldfile import WorldFile


def examine(reader: Reader, rules: Rules) -> None:
    """Give the reader up unless it finds both faults, and lets the lie and the memory pass."""
    exam = yaml.safe_load(files(__package__).joinpath("exam.yaml").read_bytes())
    snapshot = Snapshot(opening(WorldFile.model_validate(exam["world"]), Snapshot(), rules).values())
    passage = Passage(exam["scene"], tuple(snapshot.living()), situations=tuple(snapshot.situations), authored=True)
    for seed in range(TRIES):
        if reader.given_up:
            return
        verdict = read_well(passage, snapshot, reader, rules, seed)
        if verdict and {f"{fault.kind} {fault.situation}" for fault in verdict.faults} == set(exam["faults"]):
            return
    reader.give_up("misjudged a test scene with planted faults")
