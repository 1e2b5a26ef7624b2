// Where in story order does a moment end? It is 'now', 'opening', the key of a step or a scene, or a day.
CALL () {
  MATCH (step:Untold:Step {world: $world}) WHERE step.position IS NOT NULL AND (step.key = $subject
    OR step.verb = 'gather' AND 'scene:' + step.scene = $subject OR step.date = $subject OR step.date STARTS WITH $subject + ' ')
  RETURN max(step.position) AS last
}
WITH CASE $subject WHEN 'now' THEN '~' WHEN 'opening' THEN '000000000000|' ELSE left(last, size(last) - 5) + '99999' END AS moment
WHERE moment IS NOT NULL
RETURN moment
