"""Examples for fine-tuning."""

import json

import pytest
from test_story import write

from scripted import Puppet, filler
from untold.engine.api import Models
from untold.schema.errors import InputError
from untold.schema.plots import PlanOptions


def examples(world, kind, folder):
    count = world.dataset(kind, folder / f"{kind}.jsonl")
    found = [json.loads(line) for line in (folder / f"{kind}.jsonl").read_bytes().splitlines()]
    assert len(found) == count
    return found


def test_rewrites_edits_and_undos_become_preferences(engine, lighthouse, tmp_path):
    model = Puppet()
    first = write(engine, lighthouse, model, story="Fog", scenes=6, max_tokens=5000).scenes[-1]
    with pytest.raises(InputError, match="nothing to learn from"):
        examples(lighthouse, "preferences", tmp_path)
    (second,) = lighthouse.rewrite("fog", "More rain.", Models(Puppet())).scenes
    lighthouse.undo()
    edited = f"{first.text}\n\n{filler(7, 1)}"
    lighthouse.edit("fog", first.number, edited, Models(Puppet()))
    pairs = examples(lighthouse, "preferences", tmp_path)
    assert [(each["chosen"][0]["content"], each["rejected"][0]["content"]) for each in pairs] == [
        (edited, first.text),
        (edited, second.text),
    ]
    asked = "\n".join(message["content"] for message in pairs[0]["prompt"])
    assert asked in model.asked("scene")
    assert examples(lighthouse, "scenes", tmp_path)[-1] == {
        "prompt": pairs[0]["prompt"],
        "completion": pairs[0]["chosen"],
    }


def test_a_premise_goes_with_its_plan(engine, cli, tmp_path):
    run = write(engine, premise="Bad water.", scenes=3, plan=PlanOptions(rounds=0))
    assert "1 example" in cli("dataset", "plans", "-o", tmp_path / "plans.jsonl", "--world", run.world).stdout
    (example,) = examples(engine.world(run.world), "plans", tmp_path)
    assert example["prompt"][1] == {"role": "user", "content": "Bad water."}
    assert "They quarrel" in example["completion"][0]["content"]
