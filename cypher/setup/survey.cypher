// Is this database Untold's already, empty, or someone else's?
CALL dbms.components() YIELD name, versions
WHERE name = 'Neo4j Kernel'
RETURN versions[0] AS version,
       EXISTS { (:Untold) } AS ours,
       EXISTS { () } AS occupied
