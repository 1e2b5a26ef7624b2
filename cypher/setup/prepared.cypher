// Has this database been set up for this version? Earlier versions made fewer indexes.
SHOW INDEXES YIELD name WHERE name IN ['untold_statements', 'untold_position']
RETURN count(*) = 2 AS prepared
