"""Makes an author's corrections again, once the book beneath them has been read again."""

from functools import partial

from pydantic import TypeAdapter

from untold.engine.correcting.making import make
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.schema.changes import Edits, Pending
from untold.schema.edits import Edit, Patch, Removal
from untold.schema.errors import InputError
from untold.schema.records import Correction
from untold.schema.settings import Rules


def correct_again(store: StoredWorld, story: str, rules: Rules) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Gives those that were made again, and those that no longer apply, each with why."""
    kept, lapsed = [], []
    for correction in store.read(View.corrections):
        if correction.waits_for != story:
            continue
        edit: Edit = TypeAdapter(Edit).validate_json(correction.edit)
        if isinstance(edit, Removal):  # The author has seen what rests on it.
            edit = edit.model_copy(update={"insist": True})
        try:
            made = store.commit(partial(make, edit=edit, rules=rules, label=correction.label, again=correction))
            lapsed += [f"part of {correction.summary} ({why})" for why in made.remarks if isinstance(edit, Patch)]
            kept.append(correction.summary)
        except InputError as error:
            store.commit(partial(_let_go, correction))
            lapsed.append(f"{correction.summary} ({error.message})")
    return tuple(kept), tuple(lapsed)


def _let_go(correction: Correction, editor: Editor) -> None:
    editor.apply(Pending("correction", f"No longer applies: {correction.summary}", Edits(drop=(correction,))))
