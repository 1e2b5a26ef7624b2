"""What the writer has said of findings. It is kept with the world, or for a text that has none, in UNTOLD_HOME."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from untold.engine.api.wiring import Wiring
from untold.engine.store.stored import Editor, StoredWorld, keep_findings
from untold.schema.continuity import Finding, FindingMark


class Marks:
    def __init__(self, wiring: Wiring, store: StoredWorld | None) -> None:
        self._wiring = wiring
        self._store = store

    def set(self, marks: Mapping[str, FindingMark]) -> None:
        """One for a finding that the world doesn't have waits in UNTOLD_HOME."""
        marks = {id.strip().lower(): mark for id, mark in marks.items()}

        def in_world(editor: Editor) -> list[str]:
            found = [finding for finding in editor.findings() if finding.id in marks]
            keep_findings(editor, [finding.model_copy(update={"mark": marks[finding.id]}) for finding in found])
            return [finding.id for finding in found]

        if marks:
            stored, loose = self._store.commit(in_world) if self._store else [], self._loose()
            self._keep({id: mark for id, mark in {**loose, **marks}.items() if mark != "open" and id not in stored})

    def applied(self, findings: Sequence[Finding], book: str, complete: bool) -> list[Finding]:
        """With their marks. They are stored too, and after a `complete` check, in place of the book's open ones."""
        loose = self._loose()

        def marked(marks: Mapping[str, FindingMark]) -> list[Finding]:
            return [finding.model_copy(update={"mark": marks.get(finding.id, "open")}) for finding in findings]

        def in_world(editor: Editor) -> list[Finding]:
            old = editor.findings()
            new = marked(loose | {finding.id: finding.mark for finding in old if finding.mark != "open"})
            mended = [finding.id for finding in old if complete and (finding.book, finding.mark) == (book, "open")]
            keep_findings(editor, new, mended)
            return new

        return self._store.commit(in_world) if self._store else marked(loose)

    @property
    def _files(self) -> list[Path]:
        """Before 0.6.0 each world had one of these."""
        return sorted(self._wiring.settings.untold_home.glob("ignored*.txt"))

    def _loose(self) -> dict[str, FindingMark]:
        lines = (line.partition(" ") for path in self._files for line in path.read_text(encoding="utf-8").splitlines())
        return {id: "meant" if mark == "meant" else "ignored" for id, _, mark in lines}

    def _keep(self, marks: Mapping[str, FindingMark]) -> None:
        path = self._wiring.settings.untold_home / "ignored.txt"
        self._wiring.files.write(path, "".join(f"{id} {mark}\n" for id, mark in marks.items()).encode(), force=True)
        for older in self._files:
            if older != path:
                older.unlink()
