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
        row = self._run("SELECT answer FROM answers WHERE question = ?", self._key(question))
        return str(row[0]) if row else None

    def keep(self, question: object, answer: str) -> None:
        self._run("REPLACE INTO answers VALUES (?, ?)", self._key(question), answer)

    def around(self, name: str, answer: Callable[[list[Q]], list[A]]) -> Callable[[list[Q]], list[A]]:
        """Wrap a function that answers a list of questions, so that it is asked each list only once."""

        def remembering(questions: list[Q]) -> list[A]:
            if not questions:
                return []
            answers = self.recall((name, questions))
            if answers is None:
                answers = json.dumps(answer(questions))
                self.keep((name, questions), answers)
            return list(json.loads(answers))

        return remembering

    def _key(self, question: object) -> str:
        return hashlib.sha256(json.dumps([self._scope, question]).encode()).hexdigest()

    def _run(self, statement: str, *values: str) -> tuple[object, ...] | None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")
            row: tuple[object, ...] | None = database.execute(statement, values).fetchone()
            return row
