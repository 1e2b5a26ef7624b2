"""How one character's stances move when they see, hear or are shown something."""

from collections.abc import Collection
from dataclasses import dataclass

from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Disclosure, Ids, Stance, StanceKind
from untold.schema.settings import Rules


@dataclass(frozen=True)
class Word:
    """A claim as it leaves a speaker's mouth."""

    speaker: str
    origins: Ids
    sources: Ids
    strength: float
    lie: bool = False
    unfounded: bool = False


def word_of(snapshot: Snapshot, speaker: str, situation: str, denial: bool) -> Word:
    """It is a lie if the speaker is surer of the opposite, and unfounded if they have no stance either way."""
    current = snapshot.stance(speaker, situation)
    in_favour = current if current and current.holds else None
    contrary = snapshot.held_rivals(speaker, situation)
    if current and not current.holds:
        contrary.append(current)
    opposed = max(contrary, key=lambda stance: stance.confidence, default=None)
    basis, other = (opposed, in_favour) if denial else (in_favour, opposed)
    lie = other is not None and other.confidence > (basis.confidence if basis else 0)
    if lie or basis is None:
        return Word(speaker, (speaker,), (), 1.0, lie, unfounded=not lie)
    strength = basis.confidence if basis.stance == "suspects" else 1.0
    return Word(speaker, basis.origins or (speaker,), basis.via, strength)


def knowing_better(snapshot: Snapshot, situations: Collection[str]) -> set[tuple[str, str]]:
    """Each character, with each of these on which they have no stance but are no stranger to the matter.

    They are sure of a rival that is true, or they made it up. It is only for display, and needs the disclosures.
    """
    lies = (told for told in snapshot.every(Disclosure) if told.lie and not told.denial)
    found = {(told.speaker, told.situation) for told in lies if told.speaker and told.situation in situations}
    for id in situations:
        for rival in snapshot.rivals(id):
            sure = ("knows", "believes") if rival.truth == "true" else ("knows",)
            holders = [stance.character for stance in snapshot.stances_on(rival.id) if stance.stance in sure]
            found.update((character, id) for character in (snapshot.living() if rival.common else holders))
    return {(character, id) for character, id in found if not snapshot.stance(character, id)}


@dataclass(frozen=True)
class Mind:
    """One character meeting one situation in one disclosure."""

    snapshot: Snapshot
    rules: Rules
    character: str
    situation: str
    disclosure: str

    @property
    def current(self) -> Stance | None:
        return self.snapshot.stance(self.character, self.situation)

    @property
    def rivals(self) -> list[Stance]:
        return self.snapshot.held_rivals(self.character, self.situation)

    def see(self, truly: bool = True) -> None:
        """Witnessing, proof, or mistaken sight. Each is a new origin."""
        knew = self._knows
        self._close(self.rivals)
        if truly and not self.snapshot.situations[self.situation].common:
            self._take("knows", 1.0, self._fresh)
        elif not truly and not knew:
            self._take("believes", max(self.rules.misled, self._held), self._fresh)

    def be_shown(self, against: bool) -> None:
        """Proof for or against. Forged proof can't move someone who knows better."""
        genuine = self.snapshot.situations[self.situation].true != against
        if not genuine and self._knows_better(against):
            return
        if against:
            self._take("disbelieves", 1.0 if genuine else max(self.rules.misled, self._doubted), self._fresh)
        else:
            self.see(genuine)

    def hear(self, word: Word) -> None:
        if self._knows or self._knows_a_rival:
            return
        current = self.current
        heard = self._weigh(word, current if current and current.holds else None)
        if heard is None:
            return
        confidence, origins = heard
        if self._doubted >= confidence:
            return
        if all(self._yields(rival, confidence) for rival in self.rivals):
            self._close(self.rivals)
        else:
            confidence = max(min(confidence, self.rules.doubt), self._held)
        self._take("believes" if confidence >= self.rules.belief else "suspects", confidence, origins, adding=True)

    def hear_denial(self, word: Word) -> None:
        current = self.current
        heard = self._weigh(word, current if current and not current.holds else None)
        if heard is None:
            return
        confidence, origins = heard
        if confidence > self._held:
            self._take("disbelieves", confidence, origins, adding=True)

    def _weigh(self, word: Word, earlier: Stance | None) -> tuple[float, Ids] | None:
        """The confidence and origins that hearsay would give, or None if it is old news or worth nothing."""
        trust = self.snapshot.trust(self.character, word.speaker)
        confidence = min(self.rules.trust if trust is None else trust, self.rules.most_trust) * word.strength
        if not round(confidence, 6) or (earlier and set(earlier.origins) & set(word.origins)):
            return None
        if earlier is None:
            return round(confidence, 6), word.origins
        merged = 1 - (1 - earlier.confidence) * (1 - confidence)
        return round(merged, 6), tuple(sorted({*earlier.origins, *word.origins}))

    def _yields(self, rival: Stance, confidence: float) -> bool:
        stale = self.snapshot.situations[rival.situation].truth == "past"
        return rival.confidence < confidence or (stale and confidence >= self.rules.belief)

    def _knows_better(self, against: bool) -> bool:
        if against:
            return self._knows
        return self._doubted == 1.0 or self._knows_a_rival

    @property
    def _knows(self) -> bool:
        return self.current is not None and self.current.stance == "knows"

    @property
    def _knows_a_rival(self) -> bool:
        return any(rival.stance == "knows" for rival in self.rivals)

    @property
    def _held(self) -> float:
        """How sure they are that it is so."""
        return self.current.confidence if self.current and self.current.holds else 0.0

    @property
    def _doubted(self) -> float:
        """How sure they are that it isn't so."""
        return self.current.confidence if self.current and not self.current.holds else 0.0

    @property
    def _fresh(self) -> Ids:
        return (f"{self.character}@{self.disclosure}",)

    def _close(self, stances: list[Stance]) -> None:
        for stance in stances:
            if not self.snapshot.situations[stance.situation].common:
                self.snapshot.drop(stance)

    def _take(self, stance: StanceKind, confidence: float, origins: Ids, adding: bool = False) -> None:
        """With `adding`, the disclosures behind their present stance still count, if it is on the same side."""
        current, holds = self.current, stance != "disbelieves"
        earlier = current.via if adding and current and current.holds == holds else ()
        self.snapshot.put(
            Stance(
                character=self.character,
                situation=self.situation,
                stance=stance,
                confidence=confidence,
                origins=origins,
                via=(*earlier, self.disclosure),
            )
        )
