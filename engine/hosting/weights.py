"""Downloads a model's open weights from Hugging Face."""

import logging
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from untold.schema.errors import HostingError
from untold.schema.progress import Downloading, Listener


@dataclass(frozen=True)
class Weights:
    name: str
    repository: str
    files: tuple[str, ...]
    size: int

    @property
    def quantised(self) -> bool:
        return self.files[0].endswith(".gguf")


class UnservedError(HostingError):
    """Hugging Face can't be reached, or refuses these weights."""


def download(weights: Weights, folder: Path, listen: Listener) -> None:
    from huggingface_hub import HfApi, hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    pool = ThreadPoolExecutor(1)
    try:
        HfApi().model_info(weights.repository, timeout=15)
        for file in weights.files:
            job = pool.submit(hf_hub_download, weights.repository, file, local_dir=folder)
            while wait([job], timeout=0.5).not_done:
                listen(Downloading(weights.repository, min(_size(folder), weights.size - 1), weights.size))
            job.result()
    except Exception as error:  # The hub's client raises from several families with no common base.
        cause = str(error).strip().partition("\n")[0][:120].removesuffix(": None.")
        raise UnservedError(f"Hugging Face won't serve {weights.repository} ({cause}).") from error
    finally:
        pool.shutdown(wait=False)
    listen(Downloading(weights.repository, weights.size, weights.size))


def _size(folder: Path) -> int:
    try:
        return sum(path.stat().st_size for path in folder.rglob("*"))
    except FileNotFoundError:  # A finished file was renamed as we counted.
        return 0
