"""One sitting that screens all of a world's texts."""

from untold.engine.api.models import ModelPool, screener_for
from untold.engine.api.stopping import Stop, stopped_by
from untold.engine.reading.reader import Reader
from untold.engine.sight import texts
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Text
from untold.engine.store.stored import StoredWorld
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import UntoldError, WeakModelError
from untold.schema.progress import Listener
from untold.schema.records import Beat, Story
from untold.schema.results import Screened


def screen_world(store: StoredWorld, pool: ModelPool, reader: Reader, listen: Listener) -> Screened:
    secrets = store.read(lambda view: Secrets.of(view, view.whole()))
    screener, spent_before = screener_for(reader, listen), pool.meter.usage
    stop: Stop | None = None
    try:
        screener.screen(store, secrets, _every_text(secrets.snapshot), everything=True)
        if not screener.able:
            raise WeakModelError(f"{reader.name} is too weak to screen.", "name_model", model=reader.name)
    except (UntoldError, KeyboardInterrupt) as error:
        stop = error
    return stopped_by(Screened.model_validate({**screener.tally, "usage": pool.meter.usage - spent_before}), stop)


def _every_text(snapshot: Snapshot) -> list[Text]:
    found = list(texts.of_entities(snapshot.entities.values(), snapshot))
    stories = [record for record in snapshot.records.values() if isinstance(record, Story)]
    beats = [record for record in snapshot.records.values() if isinstance(record, Beat)]
    for story in stories:
        found.extend(texts.of_story(story, (beat for beat in beats if beat.story == story.id)))
    return found
