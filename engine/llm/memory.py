"""Answers that have been paid for, so that no text is read twice."""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

Q = TypeVar("Q")
A = TypeVar("A")


class Memory:
    """`scope` tells apart servers whose models have the same name."""

    def __init__(self, path: Path, scope: str = "") -> None:
        self._path = path
        self._scope = scope

    def recall(self, question: object) -> str | None:
        found = self._run("SELECT answer FROM answers WHERE question = ?", self._key(question))
        return str(found[0]) if found else None

    def keep(self, question: object, answer: str) -> None:
        self._run("REPLACE INTO answers VALUES (?, ?)", self._key(question), answer)

    def around(self, name: str, answer: Callable[[list[Q]], list[A]]) -> Callable[[list[Q]], list[A]]:
        """A function that answers a list of questions, made to remember."""

        def remembering(questions: list[Q]) -> list[A]:
            if not (known := self.recall((name, questions)) if questions else "[]"):
                self.keep((name, questions), known := json.dumps(answer(questions)))
            return list(json.loads(known))

        return remembering

    def _key(self, question: object) -> str:
        return hashlib.sha256(json.dumps([self._scope, question]).encode()).hexdigest()

    def _run(self, statement: str, *values: str) -> tuple[object, ...] | None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")
            row: tuple[object, ...] | None = database.execute(statement, values).fetchone()
            return row
