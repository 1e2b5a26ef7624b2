"""One sitting that screens all of a world's texts."""

from untold.engine.api.models import ModelPool, Models, screener_for, stop_of
from untold.engine.api.wiring import Wiring
from untold.engine.sight import texts
from untold.engine.sight.secrets import Secrets
from untold.engine.store.stored import StoredWorld
from untold.schema.errors import ModelError, UntoldError
from untold.schema.records import Beat, Story
from untold.schema.results import Screened


def screen_world(wiring: Wiring, store: StoredWorld, models: Models | None) -> Screened:
    secrets = store.read(lambda view: Secrets.of(view, view.whole()))
    snapshot, pool, error = secrets.snapshot, ModelPool(wiring.services, models), None
    every = list(texts.of_entities(snapshot.entities.values(), snapshot))
    beats = [record for record in snapshot.records.values() if isinstance(record, Beat)]
    for story in (record for record in snapshot.records.values() if isinstance(record, Story)):
        every += texts.of_story(story, (beat for beat in beats if beat.story == story.id))
    screener = screener_for(reader := pool.reader(), wiring.listen)
    try:
        screener.screen(store, secrets, every, everything=True)
        if not screener.able:
            raise ModelError(f"{reader.name} is too weak to screen.", "name_model")
    except (UntoldError, KeyboardInterrupt) as stop:
        error = stop
    return Screened.model_validate({**screener.tally, "usage": pool.meter.usage, **stop_of(error)})
