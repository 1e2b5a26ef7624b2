"""All of a world's secrets, and which texts have yet to be screened against which."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from untold.engine.sight.floor import terms_of
from untold.engine.sight.texts import Provenance, Text
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import tokens
from untold.schema.records import Situation
from untold.schema.screening import Screening, secret_key

# A new text is screened against the secrets of those it is about, and against as many more as fit in this.
HEAVIEST_TOKENS = 4000


class Secrets:
    """A secret is any situation that isn't common knowledge. `snapshot` has every entity, and may have little else."""

    def __init__(
        self, snapshot: Snapshot, situations: Mapping[str, Situation], screenings: Mapping[str, Screening]
    ) -> None:
        self.snapshot = snapshot
        self.situations = situations
        self.screenings = screenings
        self.hidden = [situation for situation in situations.values() if not situation.common]
        self._about: dict[str, list[Situation]] = {}

    @classmethod
    def of(cls, view: View, snapshot: Snapshot) -> "Secrets":
        """Those of the stored world, and any that only the snapshot has."""
        return cls(snapshot, view.situations() | snapshot.situations, view.screenings())

    def invented(self) -> "Secrets":
        """Only those that Untold made up."""
        situations = {secret.id: secret for secret in self.hidden if secret.invented}
        return Secrets(self.snapshot, situations, self.screenings)

    def without(self, ids: Collection[str]) -> "Secrets":
        return Secrets(
            self.snapshot, {id: each for id, each in self.situations.items() if id not in ids}, self.screenings
        )

    def tagged(self, id: str) -> Situation | None:
        """The situation that a tag means, which may have been merged into another since."""
        return self.situations.get(id) or self._merged.get(id)

    @cached_property
    def _merged(self) -> dict[str, Situation]:
        return {id: situation for situation in self.situations.values() for id in situation.formerly}

    def sharing_a_word(self, text: str) -> list[Situation]:
        """Those that it could restate. A hidden detail always counts, since its value may not be in its words."""
        said = terms_of(text)
        return [secret for secret, terms in self._terms if not said.isdisjoint(terms) or not terms or secret.hidden]

    def screening_of(self, text: Text) -> Screening:
        """An empty one, if it has had none."""
        return self.screenings.get(text.key, Screening(key=text.key))

    def unscreened(self, text: Text) -> list[Situation]:
        """After a text's first screening, only a new secret that involves those it is about reopens it."""
        screening = self.screening_of(text)
        if screening.complete or text.provenance in (Provenance.READ, Provenance.IMPORTED) or not text.words.strip():
            return []
        subjects = dict.fromkeys(filter(None, (text.about, *self.snapshot.names.named(text.words))))
        wanted = [secret for subject in subjects for secret in self._involving(subject)]
        wanted += [self.situations[id] for id in screening.failed if id in self.situations]
        if not screening.against and text.provenance is not Provenance.NAME:
            wanted += self.heaviest
        done = set(screening.against)
        return list({secret.id: secret for secret in wanted if secret_key(secret) not in done}.values())

    def is_undescribed(self, text: Text) -> bool:
        described = self.screening_of(text).description is not None
        return text.provenance is Provenance.IMPORTED and bool(text.words.strip()) and not described

    @cached_property
    def heaviest(self) -> list[Situation]:
        found, left = [], HEAVIEST_TOKENS
        for secret in sorted(self.hidden, key=lambda secret: (-secret.importance, secret.id)):
            if (left := left - tokens(secret.statement)) < 0:
                break
            found.append(secret)
        return found

    def _involving(self, entity: str) -> list[Situation]:
        """Those that list it, and those whose statement names it."""
        if entity not in self._about:
            spellings = self.snapshot.names.spellings(entity) if entity in self.snapshot.entities else []
            names = [terms for spelling in spellings if (terms := terms_of(spelling))]
            naming = [secret for name in names for secret, terms in self._terms if name <= terms]
            self._about[entity] = [*self._listing[entity], *naming]
        return self._about[entity]

    @cached_property
    def _terms(self) -> list[tuple[Situation, frozenset[str]]]:
        return [(secret, terms_of(secret.statement)) for secret in self.hidden]

    @cached_property
    def _listing(self) -> dict[str, list[Situation]]:
        found = defaultdict(list)
        for secret in self.hidden:
            for entity in {*secret.involves, *secret.concerns, *secret.by, *secret.kept_by}:
                found[entity].append(secret)
        return found
