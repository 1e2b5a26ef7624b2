"""Asks a server how many tokens a model can hold. Each kind of server says so in a place of its own."""

from typing import Any

from untold.engine.llm.servers.address import Address

# vLLM's, OpenRouter's, Groq's and Mistral's.
_KEYS = ("max_model_len", "context_length", "context_window", "max_context_length")


def listing(address: Address) -> dict[str, dict[str, Any]]:
    """Its models, by name. Gemini puts "models/" before each."""
    return _by_name(address.about("models").get("data"), "id")


def window_of(address: Address, model: str, seconds: float) -> int | None:
    """A server of the user's own is asked what it has loaded, which is often far less than the model could take."""
    if address.self_hosted and (loaded := _ollama(address, model, seconds) or _others(address, model)):
        return loaded
    entry = listing(address).get(model, {})
    return next(filter(None, (_count(entry.get(key)) for key in _KEYS)), None)


def _ollama(address: Address, model: str, seconds: float) -> int | None:
    def loaded(running: dict[str, Any]) -> int | None:
        entry = _by_name(running.get("models"), "name").get(model.removesuffix(":latest"), {})
        return _count(entry.get("context_length"))

    running = address.about("../api/ps")
    if "models" not in running or loaded(running):
        return loaded(running)
    address.about("../api/generate", {"model": model}, seconds)  # With no prompt, this only loads it.
    return loaded(address.about("../api/ps"))


def _others(address: Address, model: str) -> int | None:
    """llama.cpp's server, and LM Studio."""
    settings = address.about("../props").get("default_generation_settings")
    if isinstance(settings, dict):
        return _count(settings.get("n_ctx"))
    entry = _by_name(address.about("../api/v0/models").get("data"), "id").get(model, {})
    return _count(entry.get("loaded_context_length"))


def _by_name(entries: object, key: str) -> dict[str, dict[str, Any]]:
    listed = [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
    return {str(entry.get(key)).removeprefix("models/").removesuffix(":latest"): entry for entry in listed}


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and value > 0 else None
