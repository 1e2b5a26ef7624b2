// Has this database been set up for this version? Earlier versions made other indexes.
SHOW INDEXES YIELD name WHERE name IN ['untold_situations', 'untold_entries']
RETURN count(*) = 2 AS prepared
