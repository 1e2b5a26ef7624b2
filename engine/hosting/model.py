"""The local model: Ollama, with open weights from Hugging Face."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from untold.engine.hosting import conda
from untold.engine.hosting.daemon import Daemon, Running, free_ports
from untold.engine.hosting.weights import UnservedError, Weights, download
from untold.schema.errors import HostingError
from untold.schema.progress import Listener, Notice
from untold.schema.settings import Settings

CONTEXT_TOKENS = 8192

# Both models speak ChatML. Ollama's usual penalty on repetition makes a small model shun JSON's punctuation,
# and the very words that it was asked to say.
_MODELFILE = '''FROM ./{source}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER stop <|im_start|>
PARAMETER repeat_penalty 1.0
PARAMETER min_p 0.05
'''

# Ollama knows a tokenizer by this pattern's hash. SmolLM2 states none, and gets one that splits punctuation in a way
# that it never saw in training, which garbles quotes and JSON. This one, Qwen2's, is the nearest that Ollama knows.
_SPLITTING = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


DEFAULT = Weights(
    "qwen3-4b", "unsloth/Qwen3-4B-Instruct-2507-GGUF", ("Qwen3-4B-Instruct-2507-Q4_K_M.gguf",), 2_497_281_120
)
FALLBACK = Weights(
    "smollm2-1.7b",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "model.safetensors"),
    3_424_900_000,
)


def _has_cuda() -> bool:
    """Whether conda-forge's build for NVIDIA's cards fits. It is for CUDA 13 on Linux, and lags behind the others."""
    return (sys.platform, platform.machine()) == ("linux", "x86_64") and conda.cuda_version() >= 13


class ManagedModel:
    """A private Ollama with its own port and models. One that the user runs is left alone."""

    def __init__(self, settings: Settings, listen: Listener) -> None:
        self._settings = settings
        self._listen = listen
        self._cache = settings.untold_cache / "ollama"
        self._daemon = Daemon("Ollama", settings.untold_home / "ollama")

    def start(self) -> tuple[str, str]:
        """The model's name and the address of its OpenAI-compatible server."""
        self._cache.mkdir(parents=True, exist_ok=True)
        with FileLock(self._cache / "install.lock"), self._daemon.lock():
            weights = DEFAULT if self._settings.untold_local_model == DEFAULT.name else FALLBACK
            try:
                self._install(weights)
            except UnservedError as error:
                if weights is FALLBACK:
                    raise
                self._listen(Notice(f"{error} Using {FALLBACK.repository}, a much weaker writer."))
                weights = FALLBACK
                self._install(weights)
            return weights.name, f"http://127.0.0.1:{self._serve().ports[0]}/v1"

    def stop(self) -> bool:
        with self._daemon.lock():
            return self._daemon.stop()

    def installed(self) -> list[str]:
        return [weights.name for weights in (DEFAULT, FALLBACK) if self._receipt(weights).exists()]

    def hardware(self) -> str:
        """What it runs on, and how to get a GPU used."""
        if shutil.which("ollama"):
            return "It runs with the Ollama on your PATH, which uses a GPU if it can."
        if _has_cuda() or (sys.platform == "darwin" and platform.machine() == "arm64"):
            return "It runs on your GPU."
        return "It runs on the CPU. If you have a GPU, install Ollama from ollama.com, and Untold will use that."

    def _receipt(self, weights: Weights) -> Path:
        return self._cache / f"{weights.name}.installed"

    def _install(self, weights: Weights) -> None:
        if self._receipt(weights).exists():
            return
        folder = self._cache / "download" / weights.name
        download(weights, folder, self._listen)
        if not weights.quantised:
            tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
            tokenizer["pre_tokenizer"] = {"pretokenizers": [{"type": "Split", "pattern": {"Regex": _SPLITTING}}]}
            (folder / "tokenizer.json").write_text(json.dumps(tokenizer), encoding="utf-8")
        source = weights.files[0] if weights.quantised else ""  # One file, or the whole folder.
        (folder / "Modelfile").write_text(_MODELFILE.format(source=source), encoding="utf-8", newline="\n")
        env = self._env(self._serve().ports[0])
        self._listen(Notice(f"Preparing {weights.name}. This happens once, and takes a few minutes."))
        command = [self._program(), "create", weights.name]
        if not weights.quantised:
            command += ["-q", "q4_K_M"]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, check=False)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").rpartition("Error:")[2].strip()[-300:]
            raise HostingError(f"Ollama couldn't import {weights.name}: {cause}. Is there 10 GB of free disk?")
        self._receipt(weights).touch()
        shutil.rmtree(folder)
        self._prune()

    def _prune(self) -> None:
        """An import leaves its input and an unquantised copy behind: six times the size of the model."""
        manifests = (self._cache / "models" / "manifests").rglob("*")
        wanted = "".join(path.read_text(encoding="utf-8") for path in manifests if path.is_file())
        for blob in (self._cache / "models" / "blobs").iterdir():
            if blob.name.replace("-", ":") not in wanted:
                blob.unlink()

    def _serve(self) -> Running:
        if state := self._daemon.ready():
            return state
        ports = free_ports(1)
        command = [self._program(), "serve"]
        return self._daemon.start(command, self._env(*ports), ports, self._settings.untold_idle_minutes)

    def _program(self) -> str:
        if own := shutil.which("ollama"):
            return own
        self._listen(Notice(self.hardware()))
        spec, folder = ("ollama >=0.17,<0.25 cuda*", "program-cuda") if _has_cuda() else ("ollama 0.24.*", "program")
        return conda.program("Ollama", "ollama", [spec], self._cache / folder, self._listen)

    def _env(self, port: int) -> dict[str, str]:
        return {
            "OLLAMA_FLASH_ATTENTION": "0",  # It is slower on a CPU.
            **{key: value for key, value in os.environ.items() if not key.startswith(("NEO4J_", "OPENAI_"))},
            "HOME": str(self._cache),
            "OLLAMA_HOST": f"127.0.0.1:{port}",
            "OLLAMA_MODELS": str(self._cache / "models"),
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": str(CONTEXT_TOKENS),
        }
