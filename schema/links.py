"""How records refer to one another."""

from untold.schema.records import (
    BONDS,
    Account,
    Beat,
    Disclosure,
    Entity,
    Node,
    Note,
    Plan,
    Record,
    Scene,
    Situation,
    Stance,
    StoredStep,
    plant_id,
)


def links(node: Node) -> dict[str, list[str]]:
    """The edges that a node's properties call for, as the keys that each type leads to."""

    def keys(record: str, *ids: str | None) -> list[str]:
        return [f"{record}:{id}" for id in ids if id]

    match node:
        case Entity():
            return {
                "AT": keys("entity", node.at),
                "MEMBER_OF": keys("entity", *node.groups),
                "HIDES": keys("situation", node.secret),
                **{tie.upper(): keys("entity", *getattr(node, tie)) for tie in BONDS.values()},
            }
        case Note():
            return {"DESCRIBES": keys("entity", node.id), "MENTIONS": keys("entity", *node.links)}
        case Account():
            return {"IN_SCENE": keys("scene", node.scene), "RECALLED_BY": keys("entity", node.character)}
        case StoredStep():
            return {"IN_SCENE": keys("scene", node.scene)}
        case Plan():
            return {"IN_STORY": keys("story", node.id)}
        case Beat():
            edges = ("causes", "foreshadows", "builds_suspense")
            return {
                "IN_STORY": keys("story", node.story),
                "FEATURES": keys("entity", *node.characters),
                "SET_IN": keys("entity", node.location),
                "OPENS": keys("situation", *node.opens),
                "DISCLOSES": keys("situation", *node.discloses, *node.learns),
                "RELIES_ON": keys("situation", *node.relies),
                "PLANTS": keys("plant", *(plant_id(node.story, text) for text in (*node.plants, *node.deadlines))),
                "PAYS_OFF": keys("plant", *(plant_id(node.story, text) for text in node.pays_off)),
                **{edge.upper(): [f"beat:{node.story}/{name}" for name in getattr(node, edge)] for edge in edges},
            }
        case Situation():
            return {
                "INVOLVES": keys("entity", *node.involves),
                "CONCERNS": keys("entity", *node.concerns),
                "CONTRADICTS": keys("situation", *node.contradicts),
                "FILLS": keys("slot", node.slot),
                "CAUSED_BY": keys("situation", *node.caused_by),
            }
        case Disclosure():
            return {
                "DISCLOSES": keys("situation", node.situation),
                "SPOKEN_BY": keys("entity", node.speaker),
                "PERCEIVED_BY": keys("entity", *node.perceivers, *node.in_on_it),
                "OVERHEARD_BY": keys("entity", *node.unseen, *node.staged_for),
                "IN_SCENE": keys("scene", node.scene),
            }
        case Scene():
            return {
                "IN_STORY": keys("story", node.story),
                "FEATURES": keys("entity", *node.present),
                "SET_IN": keys("entity", node.location),
                "FOCUSES_ON": keys("situation", node.focus),
            }
    return {}


def references(record: Record) -> list[str]:
    """The keys of the records that this one can't do without."""
    if isinstance(record, StoredStep):
        named = (key for strand in (*record.changes, *record.reads) for key in named_by(strand))
        return list(dict.fromkeys((*links(record)["IN_SCENE"], *named)))
    if isinstance(record, Node):
        return [key for type, keys in links(record).items() if type != "FILLS" for key in keys]
    return [f"entity:{record.character}", record.subject if isinstance(record, Stance) else f"entity:{record.other}"]


def named_by(strand: str) -> list[str]:
    kind, _, ids = strand.partition(":")
    return [strand] if kind == "situation" else [f"entity:{id}" for id in ids.split("\n")]
