// What was noted of a book, on some aspects or in some of its units?
MATCH (entry:Untold {world: $world, subject: 'fact'})
WHERE ($aspects IS NULL OR entry.aspect IN $aspects) AND ($units IS NULL OR entry.unit IN $units)
RETURN entry.unit AS unit, entry.number AS number, entry.words AS words, entry.subject AS subject, entry.topics AS topics,
       entry.fact AS fact, entry.about AS about, entry.aspect AS aspect, entry.value AS value, entry.changed AS changed
ORDER BY unit, number, fact
