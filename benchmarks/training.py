"""Shows that TRL's trainers take a few steps on what `untold dataset` writes. It needs `pip install trl`.

python benchmarks/training.py preferences.jsonl scenes.jsonl plans.jsonl
"""

import sys
import tempfile

from datasets import load_dataset
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def train(path: str) -> None:
    examples = load_dataset("json", data_files=path, split="train")
    trainer, config = (DPOTrainer, DPOConfig) if "chosen" in examples.column_names else (SFTTrainer, SFTConfig)
    with tempfile.TemporaryDirectory() as folder:
        small = {
            "max_steps": 3,
            "per_device_train_batch_size": 1,
            "use_cpu": True,
            "bf16": False,
            "learning_rate": 2e-5,
        }
        quiet = {"logging_steps": 1, "save_strategy": "no", "report_to": "none", "disable_tqdm": True}
        run = trainer(
            MODEL, args=config(folder, gradient_checkpointing=False, **small, **quiet), train_dataset=examples
        )
        run.train()
    losses = [round(entry["loss"], 3) for entry in run.state.log_history if "loss" in entry]
    print(f"{path}: {trainer.__name__}, {len(examples)} examples, losses {losses}")


if __name__ == "__main__":
    for given in sys.argv[1:]:
        train(given)
