// What have the checks against this world found?
MATCH (n:Untold {world: $world, subject: 'finding'})
RETURN properties(n) AS finding
ORDER BY n.book, n.file, n.line, n.id
