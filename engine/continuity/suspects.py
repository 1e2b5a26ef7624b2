"""A fault that is yet to be confirmed."""

from dataclasses import dataclass

from untold.schema.continuity import REMARKS, Kind, Line, RemarkKind


@dataclass(frozen=True, order=True)
class Suspect:
    line: Line
    against: Line  # The same line, if it needs no other.
    kind: Kind | RemarkKind
    why: str

    @property
    def is_remark(self) -> bool:
        return self.kind in REMARKS
