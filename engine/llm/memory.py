"""Answers that have been paid for, so that no text is read twice."""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from untold.schema.progress import Listener, Notice, ignore_progress

Q = TypeVar("Q")
A = TypeVar("A")


class Memory:
    """`scope` tells apart servers whose models have the same name."""

    def __init__(self, path: Path, scope: str = "", listen: Listener = ignore_progress) -> None:
        self._listen = listen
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
        """It only saves money, so a damaged file is begun again, and one that can't be written is done without."""
        try:
            return self._execute(statement, values)
        except (sqlite3.OperationalError, OSError) as error:
            self._listen(Notice(f"Couldn't use the answers that are kept in {self._path} ({error})."))
        except sqlite3.DatabaseError:
            self._listen(Notice(f"{self._path} was damaged, and is begun again. No world has lost anything."))
            self._path.unlink()
        return None

    def _execute(self, statement: str, values: tuple[str, ...]) -> tuple[object, ...] | None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._path.exists():
            self._path.touch(mode=0o600)
        self._path.chmod(0o600)  # It holds a book's secrets.
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")
            row: tuple[object, ...] | None = database.execute(statement, values).fetchone()
            return row
