"""Starts a story, with its treatment, and with a world from its premise if it has one."""

from untold.engine.context import Context
from untold.engine.planning.board import Board
from untold.engine.planning.focus.outlook import look
from untold.engine.planning.focus.pacing import chapter_end, roles, seekers
from untold.engine.planning.inputs import PremiseInputs
from untold.engine.planning.inventions import MOST_SECRETS, Invention, admit_world
from untold.engine.planning.planner import bare_treatment
from untold.engine.planning.treatments import conceive
from untold.engine.store.catalogue import Catalogue, unused
from untold.engine.store.history.replaying import StoredOrder
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.world.names import slug
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import passages
from untold.schema.changes import Edits, Pending
from untold.schema.errors import InputError
from untold.schema.names import OMNISCIENT, fold
from untold.schema.options import SCENES, StoryOptions
from untold.schema.plots import PlanOptions, Plot
from untold.schema.proposals import ProposedSmallWorld, ProposedWorld
from untold.schema.records import Entity, Ids, Plan, Story, Treatment
from untold.schema.results import Lead
from untold.schema.settings import Rules

KNOWN_PEOPLE = 12
PASSAGES = 60


def create_story(
    catalogue: Catalogue,
    store: StoredWorld | None,
    world_name: str,
    options: StoryOptions,
    context: Context,
    drawn: Invention | None = None,
) -> tuple[StoredWorld, Story]:
    """Add a story to a world. With no world, make one called `world_name`, or after the story."""
    known = store.read(lambda view: check(view, options)) if store else Snapshot()
    invention = drawn or conceived(store, known, options, context)

    def begin(snapshot: Snapshot, taken: set[str], lead: str | None, view: View | None = None) -> tuple[Story, Pending]:
        if invention:
            invention.put_into(snapshot, context.rules)
        if invention and view:
            order = StoredOrder(view, context.rules)
            order.absorb(snapshot, order.latest())
        story = _story(options, invention, snapshot, taken, lead, whole_world=store is None)
        snapshot.put(story)
        if treatment := _treatment(options, invention, Board(story, context, snapshot, Plot(story=story.id))):
            snapshot.put(Plan(id=story.id, **dict(treatment)))
        snapshot.put(Entity(id=story.reader, kind="reader", name="Reader"))
        return story, Pending("story", f'Began "{story.title}"', snapshot.take(), context.label)

    def add(editor: Editor) -> Story:
        check(editor, options)
        if invention:
            snapshot = editor.snapshot(entry.id for entry in invention.file.situations if entry.id)
            lead = None
        else:
            snapshot = editor.snapshot()
            leaderless = _story(options, None, snapshot, taken=set(), lead=None, whole_world=False)
            lead = _lead(editor, leaderless, context.rules)
        story, change = begin(snapshot, {story.id for story in editor.stories()}, lead, editor)
        editor.apply(change)
        return story

    if store:
        return store, store.commit(add)
    story, change = begin(Snapshot(), set(), None)
    return catalogue.begin(world_name or catalogue.free_name(slug(story.title)), [change]), story


def check(view: View, options: StoryOptions) -> Snapshot:
    """Refuse whatever can be refused before a model is called. Gives the world's entities."""
    snapshot = view.snapshot()
    if options.story and (same := view.story_titled(options.story)):
        raise InputError(f'There is already a story "{options.story}".', "continue_story", story=same.id)
    if not options.premise:
        _cast_and_pov(options, snapshot, ())
        cast = snapshot.people(options.cast) or snapshot.living()
        if all(snapshot.entities[id].player for id in cast):
            raise InputError("A story needs a living character who isn't a player. Import some, or give a premise.")
    return snapshot


def conceived(store: StoredWorld | None, known: Snapshot, options: StoryOptions, context: Context) -> Invention | None:
    """With a treatment if the story is to be planned, and the model can write one."""
    if not options.plain and not context.weak_planner:
        if invention := _with_treatment(store, known, options, context):
            return invention
        context.say(
            "With no treatment to go by, "
            + ("the plan is a bare one." if options.plan else "the plain loop writes this.")
        )
    return invent(options, known, context) if options.premise else None


def _with_treatment(
    store: StoredWorld | None, known: Snapshot, options: StoryOptions, context: Context
) -> Invention | None:
    named = tuple(name for name in (*options.cast, options.pov) if name and fold(name) != OMNISCIENT)
    if known.entities:
        story, wanted = _story(options, None, known, set(), None, whole_world=False), Ids()
    else:  # The model has to bring in the people who were named.
        story = _story(options.model_copy(update={"cast": (), "pov": ""}), None, known, set(), None, whole_world=True)
        story, wanted = story.model_copy(update={"pov": fold(options.pov) or None}), named
    story, plot = story.model_copy(update={"id": "", "title": options.story}), Plot(story="")

    def gather(view: View) -> tuple[Board, list[Lead]]:
        return Board.of(view, story, plot, context), [] if options.premise else view.latent(story.cast, ())

    board, leads = store.read(gather) if store else (Board(story, context, known, plot), [])
    scenes = min(options.target, SCENES) if options.until else options.target
    return conceive(
        board,
        max(scenes - bool(options.opening), 1),
        options.plan or PlanOptions(),
        leads,
        wanted,
        opening=options.opening,
    )


def _treatment(options: StoryOptions, invention: Invention | None, board: Board) -> Treatment | None:
    if options.plain:
        return None
    if invention and invention.treatment:
        return invention.treatment
    return bare_treatment(board, options.plan) if options.plan else None


def invent(options: StoryOptions, snapshot: Snapshot, context: Context) -> Invention:
    parts = list(roles(1, chapter_end(1, options.target, context.rules), context.rules).values())
    side_scenes = parts[: parts.index("climax")].count("side")
    secrets = min(1 + max(1, side_scenes), MOST_SECRETS)
    named = [name for name in (*options.cast, options.pov) if name and fold(name) != OMNISCIENT]
    if snapshot.entities:
        people = [snapshot.entities[id] for id in snapshot.people(named) or snapshot.living()]
        wanted = []
    else:  # The world is new, so the model has to bring in the people who were named.
        people = [Entity(id=fold(name), kind="character", name=name) for name in named]
        wanted = named
    known = [person for person in people if not person.player][:KNOWN_PEOPLE]
    shape = ProposedSmallWorld if secrets <= 2 and len(named) <= 3 else ProposedWorld
    context.say("Drawing a world from the premise.")

    def attempt(number: int) -> Invention:
        inputs = PremiseInputs(premise=options.premise, language=options.language, secrets=secrets, known=tuple(known))
        proposal = context.planner.proposal(inputs, shape, 600 + 130 * secrets, 0.6, options.seed + number)
        return admit_world(proposal, options.premise, snapshot, wanted, context.weak_planner)

    invention = context.planner.insist("draw a world from the premise", attempt)
    context.report(invention.dropped)
    return invention


def _story(
    options: StoryOptions,
    invention: Invention | None,
    snapshot: Snapshot,
    taken: set[str],
    lead: str | None,
    whole_world: bool,
) -> Story:
    title = options.story or (invention and invention.title) or "Untitled"
    cast, pov = _cast_and_pov(options, snapshot, invention.cast if invention else ())
    if pov in snapshot.entities:
        lead = pov
    elif invention:
        lead = invention.cast[0]
    everyone = whole_world or not (options.premise or options.cast)
    return Story(
        id=unused(slug(title), taken, "-"),
        title=title,
        premise=options.premise,
        setting=invention.setting if invention else "",
        voice=invention.voice if invention else "",
        upfront=bool(invention and invention.upfront),
        plain=options.plain,
        cast=() if everyone else cast,
        lead=lead,
        pov=pov,
        target=options.target,
        condition=options.until,
        scene_words=options.scene_words,
        **options.model_dump(include={"language", "style", "seed", "invent", "leave_open", "form", "choose"}),
        examples=tuple(passage for text in options.examples for passage in passages(text))[:PASSAGES],
    )


def _cast_and_pov(options: StoryOptions, snapshot: Snapshot, invented: Ids) -> tuple[Ids, str | None]:
    """An empty cast stands for everyone, so the viewpoint is added only to a cast that has been chosen."""
    cast = [*snapshot.people(options.cast), *invented]
    pov = fold(options.pov) or None
    if pov and pov != OMNISCIENT:
        viewpoint = snapshot.entity(options.pov, "character")
        if viewpoint.player or not viewpoint.living:
            what = "a player" if viewpoint.player else "dead"
            raise InputError(f"{viewpoint.name} is {what}, so can't be the viewpoint.")
        pov = viewpoint.id
        if cast:
            cast.append(pov)
    return tuple(dict.fromkeys(cast)), pov


def _lead(view: View, story: Story, rules: Rules) -> str | None:
    """The story follows whoever has most to learn."""
    outlook = look(view, story, rules)
    return next((id for thread in outlook.threads for id in seekers(outlook, thread)), None)


def extend(editor: Editor, name: str, scenes: int | None, label: str) -> None:
    """Make room for more scenes. A story that has ended gets a new arc, and its old condition no longer applies."""
    story = editor.story(name)
    info = next(info for info in editor.stories() if info.id == story.id)
    if not scenes:
        scenes = min(story.target, SCENES) if info.finished else 0
    wanted = info.scenes + scenes
    if info.finished or wanted > story.target:
        longer = story.model_copy(update={"target": wanted, "condition": "" if info.finished else story.condition})
        editor.apply(Pending("story", f'Extended "{story.title}" to {wanted} scenes', Edits(put=(longer,)), label))
