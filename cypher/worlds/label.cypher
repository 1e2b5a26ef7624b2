// Give each situation of a world from before format 6 the label for its truth.
MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:'
WITH s, CASE WHEN s.public AND s.truth IN ['true', 'open'] THEN 'Public'
             ELSE {`false`: 'Untrue', past: 'Past', later: 'Later', open: 'Undecided'}[s.truth] END AS label
WHERE label IS NOT NULL
SET s:$(label)
