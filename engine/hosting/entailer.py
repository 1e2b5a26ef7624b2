"""The entailment model's process: a line of [text, statement] pairs in, a line of [entails, contradicts] out."""

import json
import sys


def main(folder: str) -> None:
    from transformers import pipeline

    classify = pipeline("text-classification", folder, device="cpu", dtype="float32", top_k=None)
    for line in sys.stdin:
        pairs = [{"text": text, "text_pair": statement} for text, statement in json.loads(line)]
        found = classify(pairs, batch_size=8, truncation=True, max_length=256)
        scores = [{label["label"]: label["score"] for label in labels} for labels in found]
        sys.stdout.write(json.dumps([[score["entailment"], score["contradiction"]] for score in scores]) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1])
