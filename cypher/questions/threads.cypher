// Where does the cast's knowledge differ most? The heaviest threads, each with its gaps.
// $cast: character ids, or null for everyone. $only: situation ids, or null for all.
// $about: character ids; if there are any, only threads on which one of them has a gap.
// $unsettled: pass over what everyone with a stake is sure of. A long story leaves a great deal of that behind it.
MATCH (member:Untold:Character {world: $world})
WHERE member.key STARTS WITH 'entity:' AND member.status = 'alive' AND ($cast IS NULL OR member.id IN $cast)
WITH collect(member) AS cast
CALL (cast) {
  UNWIND CASE WHEN $only IS NULL THEN cast END AS member
  CALL (member) {
    WITH member WHERE NOT $unsettled
    MATCH (member)-[:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES|INVOLVES|CONCERNS]-(near:Situation)
    RETURN near
    UNION ALL
    WITH member WHERE $unsettled
    MATCH (member)<-[:INVOLVES|CONCERNS]-(near:Situation)
    WHERE NOT (near)<-[:KNOWS]-(member) AND NOT (near.truth IN ['true', 'open'] AND EXISTS {
      (near)<-[belief:BELIEVES]-(member) WHERE belief.confidence >= $rules.sure
    })
    RETURN near
  }
  WITH DISTINCT near
  UNWIND [near] + [(near)-[:CONTRADICTS]-(r) | r] + [(near)-[:FILLS]->()<-[:FILLS]-(r) | r] AS e
  RETURN e
  UNION
  UNWIND $only AS id
  MATCH (e:Untold {world: $world, key: 'situation:' + id})
  RETURN e
}
WITH cast, e WHERE e.truth IN ['true', 'open', 'false'] AND NOT e.public
WITH cast, e, e.truth <> 'false' AS real,
     [(e)-[:CONTRADICTS]-(r) | r] + [(e)-[:FILLS]->()<-[:FILLS]-(r) | r] AS rivals
WHERE real OR none(r IN rivals WHERE r.truth IN ['true', 'open'])

CALL (cast, e, real, rivals) {
  // One row for each member who has anything to do with the thread.
  CALL (cast, e, real, rivals) {
    MATCH (j:Character)-[link:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES|INVOLVES|CONCERNS]-(e)
    RETURN j, type(link) AS link, link.confidence AS confidence, null AS rival
    UNION ALL
    UNWIND CASE WHEN real THEN rivals END AS r
    MATCH (j:Character)-[held:KNOWS|BELIEVES|SUSPECTS]->(r)
    RETURN j, 'RIVAL' AS link, null AS confidence, [held.confidence, r.importance, j.id IN r.involves + r.concerns] AS rival
    UNION ALL
    UNWIND CASE WHEN size($about) > 0 THEN cast END AS j
    WITH j WHERE j.id IN $about
    RETURN j, null AS link, null AS confidence, null AS rival
  }
  WITH j, link, confidence, rival WHERE j IN cast
  WITH j, count(link) AS links, max(rival) AS rival,
       max(CASE WHEN link IN ['KNOWS', 'BELIEVES', 'SUSPECTS'] THEN confidence END) AS holds,
       max(CASE WHEN link = 'DISBELIEVES' THEN confidence END) AS doubts,
       max(link IN ['INVOLVES', 'CONCERNS']) AS stake
  WITH j, links, doubts, coalesce(stake, false) AS stake, CASE
    WHEN NOT real THEN CASE WHEN holds IS NOT NULL THEN {type: 'belief', size: 2 * e.importance * $rules.belief_gap} END
    WHEN rival[0] > coalesce(holds, 0) AND rival[0] >= coalesce(doubts, 0)
      THEN {type: 'belief', size: (e.importance + rival[1]) * $rules.belief_gap, stake: rival[2]}
    WHEN doubts > 0 THEN {type: 'belief', size: 2 * e.importance * $rules.belief_gap}
    WHEN holds IS NULL THEN {type: 'awareness', size: e.importance * $rules.awareness_gap}
    WHEN holds < $rules.sure THEN {type: 'confidence', size: e.importance * $rules.confidence_gap}
  END AS gap
  RETURN sum(links) AS links, count(j) AS met,
         collect(CASE WHEN gap IS NULL AND (real OR doubts IS NOT NULL) THEN j END) AS inTheKnow,
         collect(CASE WHEN gap IS NOT NULL THEN gap {.*, who: j, stake: stake OR coalesce(gap.stake, false)} END) AS gaps
}
WITH e, real, inTheKnow, gaps, $rules.nearness * $rules.bystander / size(cast) AS aside,
     CASE WHEN real THEN size(cast) - met ELSE 0 END AS unaware
WHERE links > 0 AND (size(gaps) > 0 OR unaware > 0) AND (size($about) = 0 OR any(gap IN gaps WHERE gap.who.id IN $about))

CALL (gaps, inTheKnow, aside) {
  UNWIND gaps AS gap
  CALL (gap, inTheKnow) {
    UNWIND CASE WHEN inTheKnow = [] THEN [null] ELSE inTheKnow END AS i
    WITH i, gap.who AS j
    WITH i, j, coalesce(head([(i)-[met:MET]-(j) | met.scenes]), 0) AS shared
    RETURN i.name AS holder,
           $rules.nearness + $rules.nearness_of_scenes * shared / (shared + $rules.scenes_to_half)
             + CASE WHEN i.at = j.at THEN $rules.nearness_of_place ELSE 0 END AS nearness
    ORDER BY nearness DESC, holder LIMIT 1
  }
  WITH gap, holder, gap.size * CASE WHEN gap.stake THEN nearness ELSE aside END AS weight
  ORDER BY round(weight, 9) DESC, gap.who.name
  RETURN sum(weight) AS weighed,
         collect({type: gap.type, holder: holder, other: gap.who.name, stake: gap.stake, weight: round(weight, 6)}) AS listed
}
RETURN e.id AS id, e.statement AS statement, real AS `true`, listed AS gaps,
       round(weighed + unaware * e.importance * $rules.awareness_gap * aside, 6) AS weight
ORDER BY weight DESC, id
LIMIT $limit
