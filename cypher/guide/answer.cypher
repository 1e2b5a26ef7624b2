// How does an answer read? An empty one says what that means, and a long one that it is cut.
// Browser wraps no text, so each sentence is broken into lines here.
WITH collect(row) AS rows
UNWIND CASE WHEN size(rows) = 0 THEN [CASE WHEN $needs IS NULL OR EXISTS { (:Untold {world: $world, key: $needs}) } THEN $none ELSE $gone END]
            WHEN size(rows) > $most THEN ['These are the first ' + $most + ' of ' + size(rows) + '.'] + rows[..$most]
            ELSE rows END AS row
WITH reduce(words = [], word IN split(row, ' ') | words + [at IN range(0, size(word) - 1, 32) | substring(word, at, 32)]) AS words
WITH reduce(lines = words[..1], word IN words[1..] |
            CASE WHEN size(lines[-1] + word) < 62 THEN lines[..-1] + (lines[-1] + ' ' + word) ELSE lines + word END) AS lines
RETURN reduce(text = lines[0], line IN lines[1..] | text + '\n' + line) AS answer
