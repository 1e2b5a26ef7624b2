"""Feeds a story whose threads run low: from the latent layer first, and from nothing only after that."""

import random

from untold.engine.context import Context
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.inputs import ComplicationInputs
from untold.engine.planning.inventions import Invention, admit_complication
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.schema.changes import Pending
from untold.schema.errors import NoUsableReplyError
from untold.schema.proposals import ProposedSecret
from untold.schema.records import Situation
from untold.schema.results import Lead

PEOPLE, FACTS = 6, 8


def complicate(store: StoredWorld, outlook: Outlook, context: Context, major: bool) -> bool:
    """Add one secret to the world, marked as the engine's. False if the model gave none that could be used."""
    story = outlook.story
    lately = list(dict.fromkeys(scene.focus for scene in reversed(outlook.recent) if scene.focus))
    seed = story.seed + outlook.snapshot.tick * 10
    chance = random.Random(seed)

    def gather(view: View) -> tuple[list[Lead], Snapshot]:
        return view.latent(story.cast, lately[:2]), view.snapshot({*lately, *(each.id for each in outlook.threads)})

    leads, state = store.read(gather)
    lead = chance.choice(leads) if leads else None
    about = f"{lead.subject} {lead.detail}" if lead else ""
    cast = chance.sample(outlook.actors, len(outlook.actors))
    cast = sorted(cast, key=lambda id: (id != story.lead, state.name(id) not in about))[:PEOPLE]
    ids = dict.fromkeys((*lately, *(each.id for each in outlook.threads)))
    facts = [each.statement for id in ids if (each := state.situations.get(id)) and each.true][:FACTS]
    if len(cast) < 2:
        return False

    def attempt(number: int) -> Invention:
        inputs = ComplicationInputs(
            setting=story.setting,
            language=story.language,
            people=tuple(state.entities[id] for id in cast),
            facts=tuple(facts),
            lead=lead,
            major=major,
            note=outlook.note,
            premise="" if outlook.recent else story.premise,
        )
        proposal = context.writer.proposal(inputs, ProposedSecret, 250, 0.9, seed + number)
        invention = admit_complication(proposal, tuple(cast), state, major, context.weak_writer)
        store.commit(lambda editor: editor.apply(_change(editor, invention, lead, context)))
        return invention

    try:
        invention = context.writer.insist("find a complication", attempt)
    except NoUsableReplyError:
        return False
    context.say(f"A complication{f', from the {lead.kind}' if lead else ''}: {invention.file.situations[0].statement}")
    return True


def _change(view: View, invention: Invention, lead: Lead | None, context: Context) -> Pending:
    state = view.snapshot(each.id or "" for each in invention.file.situations)
    for record in opening(invention.novel_in(state), state, context.rules).values():
        grew = isinstance(record, Situation) and lead
        state.put(record.model_copy(update={"grew_from": lead.key}) if grew and lead else record)
    return Pending("complication", invention.file.situations[0].statement, state.take(), context.label)
