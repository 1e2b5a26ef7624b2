// What is there to draw? If nothing, what does that mean? Browser itself says when it cuts a picture.
WITH collect(drawn) AS parts
UNWIND CASE WHEN size(parts) = 0 THEN [CASE WHEN $needs IS NULL OR EXISTS { (:Untold {world: $world, key: $needs}) } THEN $none ELSE $gone END]
            ELSE parts END AS answer
RETURN answer
