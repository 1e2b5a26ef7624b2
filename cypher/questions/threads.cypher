// Where does the cast's knowledge differ most? The heaviest threads, each with its gaps.
// cast: character ids, or null for everyone. only: situation ids, or null for all.
// about: character ids; if there are any, only threads on which one of them has a gap.
// unsettled: pass over what everyone with a stake is sure of. A long story leaves a great deal of that behind it.
// least, sample: score only what could weigh this much, and only so many of those, likeliest first.
CALL () {
  MATCH (member:Untold:Character {world: $world})
  WHERE member.key STARTS WITH 'entity:' AND member.status = 'alive' AND ($cast IS NULL OR member.id IN $cast)
  WITH member, reduce(most = 0, m IN [(member)-[met:MET]-() | met.scenes] | CASE WHEN m > most THEN m ELSE most END) AS met
  RETURN count(member) AS n, collect(CASE WHEN member.id IN $about THEN member END) AS asked,
         collect(CASE WHEN met > 0 THEN member.id END) AS sociable, coalesce(max(met), 0) AS met
}
// The most that ρ can be for anyone, what shared scenes can add to that, and the most that ρ · σ sums to over bystanders.
WITH n, asked, sociable, $least / $steepest AS least, $rules.nearness + $rules.nearness_of_place AS near,
     $rules.nearness_of_scenes * met / (met + $rules.scenes_to_half) AS nearer, $rules.nearness * $rules.bystander AS aside
WITH *, least / (1e-9 + CASE WHEN near + nearer > 2 * aside THEN near + nearer ELSE 2 * aside END) AS floor
CALL (sociable, least, floor, near, nearer, aside) {
  MATCH (e:Untold {world: $world}) WHERE $only IS NULL AND e.ceiling >= floor
  WITH e, CASE WHEN $cast IS NULL THEN e.wanting ELSE [id IN e.wanting WHERE id IN $cast] END AS wanting
  WHERE (size(wanting) > 0 OR NOT $unsettled)
    AND e.ceiling * (near * size(wanting) + nearer * size([id IN wanting WHERE id IN sociable]) + aside)
        >= least * (size(e.wanting) + 0.5)
  WITH e ORDER BY e.world DESC, e.ceiling DESC LIMIT $sample
  RETURN e
  UNION ALL
  UNWIND $only AS id
  MATCH (e:Untold {world: $world, key: 'situation:' + id}) WHERE e.ceiling IS NOT NULL
  RETURN e
}
WITH n, asked, e, e.truth <> 'false' AS real,
     [(e)-[:CONTRADICTS]-(r) | r] + [(e)-[:FILLS]->()<-[:FILLS]-(r) | r] AS rivals
WHERE n > 0 AND (real OR none(r IN rivals WHERE r.truth IN ['true', 'open']))

CALL (asked, e, real, rivals) {
  // One row for each member who has anything to do with the thread.
  CALL (asked, e, real, rivals) {
    MATCH (j:Character)-[link:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES|INVOLVES|CONCERNS]-(e)
    WHERE $cast IS NULL OR j.id IN $cast
    RETURN j, type(link) AS link, link.confidence AS confidence, null AS rival
    UNION ALL
    UNWIND CASE WHEN real THEN rivals END AS r
    MATCH (j:Character)-[held:KNOWS|BELIEVES|SUSPECTS]->(r)
    RETURN j, 'RIVAL' AS link, null AS confidence, [held.confidence, r.importance, j.id IN r.involves + r.concerns] AS rival
    UNION ALL
    UNWIND asked AS j
    RETURN j, null AS link, null AS confidence, null AS rival
  }
  WITH j, link, confidence, rival WHERE ($cast IS NULL OR j.id IN $cast) AND j.status = 'alive'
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
WITH e, real, inTheKnow, gaps, $rules.nearness * $rules.bystander / n AS aside,
     CASE WHEN real THEN n - met ELSE 0 END AS unaware
WHERE links > 0 AND (size(gaps) > 0 OR unaware > 0) AND (size($about) = 0 OR any(gap IN gaps WHERE gap.who.id IN $about))

// Only a stake makes nearness count, so the many bystanders' holders are looked for only once the heaviest are known.
CALL (gaps, inTheKnow) {
  UNWIND gaps AS gap
  WITH gap, gap.who AS j WHERE gap.stake
  UNWIND inTheKnow + [null] AS i
  WITH gap.size AS size, j, i, coalesce(head([(j)-[met:MET]-(i) | met.scenes]), 0) AS shared
  WITH size, j, max($rules.nearness + $rules.nearness_of_scenes * shared / (shared + $rules.scenes_to_half)
                    + CASE WHEN i.at = j.at THEN $rules.nearness_of_place ELSE 0 END) AS nearness
  RETURN sum(size * nearness) AS staked, collect([j, nearness]) AS nearnesses
}
WITH e, real, inTheKnow, gaps, aside, nearnesses,
     round(staked + aside * reduce(sum = unaware * e.importance * $rules.awareness_gap, gap IN gaps |
                                   sum + CASE WHEN gap.stake THEN 0 ELSE gap.size END), 6) AS weight
ORDER BY weight DESC, e.id LIMIT $limit

CALL (gaps, inTheKnow, aside, nearnesses) {
  UNWIND gaps AS gap
  WITH gap, gap.who AS j, gap.size * coalesce([each IN nearnesses WHERE each[0] = gap.who][0][1], aside) AS weight
  ORDER BY round(weight, 9) DESC, j.name
  RETURN collect({type: gap.type, other: j.name, stake: gap.stake, weight: round(weight, 6), holder: head(COLLECT {
    UNWIND inTheKnow AS i
    WITH i, coalesce(head([(j)-[met:MET]-(i) | met.scenes]), 0) AS shared
    RETURN i.name
    ORDER BY $rules.nearness_of_scenes * shared / (shared + $rules.scenes_to_half)
             + CASE WHEN i.at = j.at THEN $rules.nearness_of_place ELSE 0 END DESC, i.name
  })}) AS listed
}
RETURN e.id AS id, e.statement AS statement, real AS `true`, listed AS gaps, weight
ORDER BY weight DESC, id
