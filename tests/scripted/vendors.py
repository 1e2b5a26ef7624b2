"""One mock for each kind of server. Each is an `intercept` for `served`, shaped as the source in its docstring says."""

import json

from scripted.server import completion


def gemini(body):
    """Errors come in a list, and `seed` is refused. https://github.com/Vali-98/ChatterUI/issues/227"""
    message = 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'
    return "seed" in body and (400, [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}])


def gemini_limit(quota):
    """A limit by the minute and one by the day differ only in an id. https://github.com/google-gemini/gemini-cli/issues/8437"""
    error = {
        "code": 429,
        "message": "You exceeded your current quota, please check your plan and billing details.",
        "status": "RESOURCE_EXHAUSTED",
        "details": [{"violations": [{"quotaId": f"GenerateRequests{quota}PerProjectPerModel-FreeTier"}]}],
    }
    return lambda body: (429, [{"error": error}], {})


def lm_studio(body):
    """An error is a bare string. https://github.com/lmstudio-ai/lmstudio-bug-tracker/issues/307

    Here it refuses any format, so that both are given up.
    """
    return "response_format" in body and (400, {"error": "'response_format.type' must be 'text'"})


def fastapi(body):
    """A 422 has a list in `detail`, which echoes the whole request. This is pydantic's own form of errors."""
    detail = [
        {"type": "extra_forbidden", "loc": ["body", "seed"], "msg": "Extra inputs are not permitted", "input": body}
    ]
    return "seed" in body and (422, {"detail": detail})


def openrouter(body):
    """A provider's own error is JSON in a string in `metadata`. https://openrouter.ai/docs/api/reference/errors-and-debugging"""
    raw = json.dumps({"error": {"message": "temperature is not supported by this model"}})
    error = {"code": 400, "message": "Provider returned error", "metadata": {"provider_name": "P", "raw": raw}}
    return "temperature" in body and (400, {"error": error})


def openrouter_error(status, message, **metadata):
    """402 is no credit, and 403 is moderation. The source is the same page."""
    return lambda body: (status, {"error": {"code": status, "message": message, "metadata": metadata}}, {})


def ollama(window):
    """What it says of itself. A model is listed only once it is loaded. Seen on Ollama 0.24."""
    loaded = []

    def load(body):
        loaded.append({"name": f"{body['model']}:latest", "context_length": window})
        return {"done": True, "done_reason": "load"}

    return {"/api/ps": lambda body: {"models": loaded}, "/api/generate": load}


LLAMA = {"/props": lambda body: {"default_generation_settings": {"n_ctx": 4096}}}
# https://github.com/zed-industries/zed/issues/33938
LM_STUDIO = {
    "/api/v0/models": lambda body: {"data": [{"id": "m", "max_context_length": 131072, "loaded_context_length": 4096}]}
}
VLLM = {"/v1/models": lambda body: {"data": [{"id": "m", "max_model_len": 4096}]}}


def thinking(tokens, shown):
    """A `finish` for `served`: the model first thinks for so many tokens, which count against the request's limit.

    They are `shown` in a "field", in "tags", in usage's "details", or as Gemini does, only in its "total".
    """

    def finish(body, text):
        limit = body.get("max_tokens") or body["max_completion_tokens"]
        thought, room = min(tokens, limit), max(limit - tokens, 0) * 4
        said, ending = text[:room], "stop" if len(text) <= room else "length"
        usage = {"prompt_tokens": 100, "completion_tokens": len(said) // 4 + (0 if shown == "total" else thought)}
        usage["total_tokens"] = 100 + len(said) // 4 + thought
        message = {"reasoning": "Hm. " * thought} if shown == "field" else {}
        if shown == "details":
            usage["completion_tokens_details"] = {"reasoning_tokens": thought}
        if shown == "tags":
            said = f"<think>{'Hm. ' * thought}{'</think>' if room else ''}{said}"
        return completion(body, said, ending, usage, **message)

    return finish
