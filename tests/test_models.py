"""Servers that differ, fail and misbehave, through the real client and the command line."""

import json

import pytest

from scripted import WORLD, Puppet, completion, filler, served, vendors
from untold.engine.llm.servers import client

KEY = "sk-test-0123456789"


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    monkeypatch.setattr(client, "sleep", lambda seconds: None)


@pytest.fixture
def run(cli, lighthouse):
    def write(intercept=None, *arguments, status=0):
        with served(intercept=intercept) as (url, seen):
            env = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": KEY}
            result = cli(
                "write",
                *arguments,
                "--scenes",
                1,
                "--leave-open",
                "--no-plan",
                "--model",
                "m",
                "--world",
                lighthouse.name,
                status=status,
                env=env,
            )
        assert KEY not in result.output
        assert len(lighthouse.show().text) == (status == 0)
        return result, seen

    return write


def refusing(word, status=400):
    return lambda body: word in json.dumps(body) and (status, {"error": {"message": f"Unsupported: {word}"}})


def first(count, answer):
    left = iter(range(count))
    return lambda body: next(left, None) is not None and answer(body)


def test_a_run_names_its_model_first_and_its_bill_last(run):
    result, seen = run()
    progress = result.stderr.strip().splitlines()
    assert (progress[0], progress[-1][:17]) == ("Model: m", "1 scene; 3 calls,")
    assert "Scene 1 of 1. The climax" in result.stderr
    assert result.stdout.startswith("# Untitled\n\n## Scene 1\n\n")
    assert "$ref" not in json.dumps(seen[2]["response_format"])


@pytest.mark.parametrize(
    "word", ["json_schema", "response_format", "temperature", "max_tokens", "stream_options", "seed"]
)
def test_an_option_that_a_server_refuses_is_given_up(run, word):
    result, seen = run(refusing(word))
    assert word not in json.dumps(seen[-1])
    assert len(seen) <= 5
    assert "decoy" not in result.stderr


@pytest.mark.parametrize(
    "answer",
    [
        lambda body: (429, {"error": {"message": "Slow down"}}),
        lambda body: (500, {"error": {"message": "Oops"}}),
        lambda body: (200, {"error": {"message": "Overloaded"}}),
        lambda body: (200, 'data: {"error": {"message": "Overloaded"}}\n\n'),
        lambda body: (200, "data: {broken\n\n"),
        lambda body: (200, completion(body, "")),
        lambda body: (200, completion(body, None, refusal="I won't.")),
        lambda body: (200, completion(body, "It was a dark", "length")),
        lambda body: (200, completion(body, filler(1, 40), "length")),
        lambda body: (
            200,
            completion(body, filler(1, 40), None).removesuffix("data: [DONE]\n\n") if body.get("stream") else {},
        ),
    ],
    ids=range(10),
)
def test_a_passing_failure_is_retried_and_a_lasting_one_is_reported(run, cli, lighthouse, answer):
    result, seen = run(answer, status=1)
    assert "Stopped." in result.stderr
    assert len(seen) <= 7
    with served(intercept=first(1, answer)) as (url, _):
        cli("continue", "--model", "m", "--world", lighthouse.name, env={"OPENAI_BASE_URL": url})
    assert len(lighthouse.show().text) == 1


@pytest.mark.parametrize("shown", ["field", "tags", "details", "total"])
def test_a_model_that_thinks_writes_and_reads_with_its_reader_on_throughout(cli, lighthouse, shown):
    scenes, model = (12 if shown == "total" else 2), Puppet()
    with served(model, finish=vendors.thinking(3000, shown)) as (url, seen):
        arguments = [
            "--scenes",
            scenes,
            "--leave-open",
            "--seed",
            1,
            "--model",
            "m",
            "--world",
            lighthouse.name,
            "--json",
        ]
        result = cli("write", *arguments, env={"OPENAI_BASE_URL": url})
    run = json.loads(result.stdout)
    assert [scene["happened"] for scene in run["scenes"]] == [True] * scenes
    assert len(model.inputs("reading")) >= scenes
    assert not model.inputs("question")
    assert "The reader" not in result.stderr
    assert "Turned a draft down" not in result.stderr
    assert result.stderr.count("thinks before it answers") == 2  # The writer and the reader each find out once.
    assert run["usage"]["completion_tokens"] > 3000 * (len(seen) - 2)


def test_a_wrong_key_is_named_and_never_shown(run):
    result, seen = run(lambda body: (401, {"error": {"message": f"Incorrect key {KEY}"}}), status=1)
    assert "Check OPENAI_API_KEY" in result.stderr
    assert len(seen) == 1


def test_json_inside_thinking_and_a_code_fence_is_read(run):
    wrapped = f"<think>{{maybe}}</think>Here you are:\n```json\n{json.dumps(WORLD)}\n```"
    result, _ = run(first(1, lambda body: (200, completion(body, wrapped))), "Bad water.")
    assert result.stdout.startswith("# The Salt Road")


def test_a_server_that_is_down_is_named(cli, lighthouse):
    with served() as (url, _):
        pass
    result = cli("write", "--model", "m", "--world", lighthouse.name, status=1, env={"OPENAI_BASE_URL": url})
    assert "can't be reached" in result.stderr


def test_a_key_in_the_environment_is_not_consent(cli, lighthouse, monkeypatch):
    with served() as (outside, sent_out), served() as (local, sent_locally):
        monkeypatch.setattr("untold.engine.hosting.model.ManagedModel.start", lambda self: ("local", local))
        cli("write", "--scenes", 1, "--world", lighthouse.name, env={"OPENAI_BASE_URL": outside, "OPENAI_API_KEY": KEY})
    assert sent_out == []
    assert {request["authorization"] for request in sent_locally} == {"Bearer none"}
