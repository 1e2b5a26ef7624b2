"""Settings, and the constants of the formulas."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, SecretStr

from untold.schema.fields import Share, Written

Positive = Annotated[float, Field(gt=0)]

IMPORTANCE = {
    "death": 0.95,
    "crime": 0.9,
    "betrayal": 0.85,
    "identity": 0.8,
    "danger": 0.8,
    "deception": 0.75,
    "kinship": 0.7,
    "love": 0.7,
    "conflict": 0.7,
    "health": 0.65,
    "plan": 0.6,
    "promise": 0.6,
    "possession": 0.5,
    "rule": 0.5,
    "observation": 0.3,
    "gossip": 0.1,
}


class Rules(Written):
    """Every constant of the weights, the updates and the pacing. docs/concepts.md says what each does."""

    awareness_gap: Share = 1.0
    belief_gap: Share = 0.5
    confidence_gap: Share = 0.2
    sure: Share = 0.7
    nearness: Share = 0.5
    nearness_of_scenes: Share = 0.3
    scenes_to_half: Positive = 2
    nearness_of_place: Share = 0.2
    bystander: Share = 0.5

    trust: Share = 0.8
    most_trust: Share = 0.95
    belief: Share = 0.5
    doubt: Share = 0.3
    misled: Share = 0.95
    confidant: Share = 0.9
    importance: dict[str, Share] = Field(default_factory=dict)

    tau: Share = 0.5
    climax: Share = 0.7
    main_every: Annotated[int, Field(ge=1)] = 3
    worthwhile: Positive = 0.25
    chapter_scenes: Annotated[int, Field(ge=4)] = 12
    arc_chapters: Annotated[int, Field(ge=1)] = 3
    scene_cast: Annotated[int, Field(ge=3)] = 5
    brief_situations: Annotated[int, Field(ge=1)] = 50
    brief_tokens: Annotated[int, Field(ge=50)] = 300
    memory_tokens: Annotated[int, Field(ge=0)] = 12_000

    def importance_of(self, kind: str) -> float:
        return self.importance.get(kind, IMPORTANCE.get(kind, 0.5))


def without_secret(text: str, secret: str) -> str:
    """A short word, such as the "x" or "ollama" that a local server takes for a key, is no secret."""
    is_secret = len(secret) >= 8 or (len(secret) >= 4 and not secret.isalpha())
    return text.replace(secret, "[secret]") if is_secret else text


class Settings(Written):
    """Each field but `rules` is also the environment variable of that name in capitals."""

    untold_home: Path
    untold_cache: Path
    neo4j_uri: str = ""
    neo4j_username: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    neo4j_database: str = ""
    untold_model: str = ""
    untold_reader_model: str = ""
    untold_planner_model: str = ""
    untold_local_model: Literal["qwen3-4b", "smollm2-1.7b"] = "qwen3-4b"
    openai_base_url: str = ""
    openai_api_key: SecretStr = SecretStr("")
    untold_timeout: Positive = 600
    untold_context_tokens: Annotated[int, Field(ge=1024)] | None = None
    untold_idle_minutes: Positive = 240
    rules: Rules = Field(default_factory=Rules)
