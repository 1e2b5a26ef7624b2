"""Adds a secret to a story whose threads run low. It grows from a lead in the latent layer, if there is one."""

import random

from untold.engine.context import Context
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.inputs import ComplicationInputs
from untold.engine.planning.inventions import Invention, admit_complication
from untold.engine.store.history.replaying import StoredOrder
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
    situation_ids = list(dict.fromkeys((*lately, *(thread.id for thread in outlook.threads))))
    seed = story.seed + outlook.snapshot.tick * 10
    chance = random.Random(seed)

    def gather(view: View) -> tuple[list[Lead], Snapshot]:
        return view.latent(story.cast, lately[:2]), view.snapshot(set(situation_ids))

    leads, snapshot = store.read(gather)
    lead = chance.choice(leads) if leads else None
    named = snapshot.names.people_in(f"{lead.subject} {lead.detail}") if lead else ()
    shuffled = chance.sample(outlook.actors, len(outlook.actors))
    cast = sorted(shuffled, key=lambda id: (id != story.lead, id not in named))[:PEOPLE]
    situations = [snapshot.situations[id] for id in situation_ids if id in snapshot.situations]
    facts = [situation.statement for situation in situations if situation.true][:FACTS]
    if len(cast) < 2:
        return False

    def attempt(number: int) -> Invention:
        inputs = ComplicationInputs(
            setting=story.setting,
            language=story.language,
            people=tuple(snapshot.entities[id] for id in cast),
            facts=tuple(facts),
            lead=lead,
            major=major,
            note=outlook.note,
            premise="" if outlook.recent else story.premise,
        )
        proposal = context.writer.proposal(inputs, ProposedSecret, 250, 0.9, seed + number)
        invention = admit_complication(proposal, tuple(cast), snapshot, major, context.weak_writer)
        store.commit(lambda editor: editor.apply(_change(editor, story.id, invention, lead, context)))
        return invention

    try:
        invention = context.writer.insist("find a complication", attempt)
    except NoUsableReplyError:
        return False
    origin = f", from the {lead.kind}" if lead else ""
    context.say(f"A complication{origin}: {invention.file.situations[0].statement}")
    return True


def _change(view: View, story: str, invention: Invention, lead: Lead | None, context: Context) -> Pending:
    snapshot = view.snapshot(entry.id for entry in invention.file.situations if entry.id)
    for record in opening(invention.novel_in(snapshot), snapshot, context.rules).values():
        if lead and isinstance(record, Situation):
            record = record.model_copy(update={"grew_from": lead.key})
        snapshot.put(record)
    order = StoredOrder(view, context.rules)
    spot = order.for_scene(story)
    order.absorb(snapshot, spot)
    summary, in_past = invention.file.situations[0].statement, order.is_past(spot.start(view.tick + 1))
    return Pending("complication", summary, snapshot.take(), context.label, retroactive=in_past)
