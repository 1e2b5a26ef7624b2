// Has this database been set up? The full-text index is made last.
SHOW INDEXES YIELD name WHERE name = 'untold_statements' RETURN name
