"""A small entailment model, which reads beside a local model too weak to. It runs in a Python of its own."""

import json
import subprocess
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from untold.engine.hosting import conda
from untold.engine.hosting.weights import Weights, download
from untold.schema.errors import HostingError
from untold.schema.progress import Listener
from untold.schema.settings import Settings

WEIGHTS = Weights(
    "deberta-v3-base-nli",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"),
    378_000_000,
)
# PyTorch from PyPI brings gigabytes of GPU code on Linux, and most users never need it at all.
_PACKAGES = ["python 3.12.*", "pytorch-cpu >=2.5,<3", "transformers >=5,<6"]


class ManagedEntailment:
    """Downloaded and started by the first question."""

    def __init__(self, settings: Settings, listen: Listener) -> None:
        self._cache = settings.untold_cache / "entailment"
        self._log = settings.untold_home / "entailment.log"
        self._listen = listen

    def __call__(self, pairs: list[tuple[str, str]]) -> list[tuple[float, float]]:
        worker = self._worker
        assert worker.stdin and worker.stdout
        try:
            print(json.dumps(pairs), file=worker.stdin, flush=True)
            return [(follows, clashes) for follows, clashes in json.loads(worker.stdout.readline())]
        except (OSError, ValueError) as error:
            raise HostingError(f"The entailment model stopped. Its log is {self._log}.") from error

    def close(self) -> None:
        if worker := vars(self).pop("_worker", None):
            worker.kill()
            worker.communicate()

    @cached_property
    def _worker(self) -> subprocess.Popen[str]:
        self._cache.mkdir(parents=True, exist_ok=True)
        folder = self._cache / WEIGHTS.name
        with FileLock(self._cache / "install.lock"):
            python = conda.program("PyTorch", "python", _PACKAGES, self._cache / "program", self._listen)
            if not all((folder / file).exists() for file in WEIGHTS.files):
                download(WEIGHTS, folder, self._listen)
        command = [python, "-I", str(Path(__file__).with_name("entailer.py")), str(folder)]
        with self._log.open("wb") as log:
            return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True)
