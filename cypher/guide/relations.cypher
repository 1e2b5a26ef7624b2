// Who is what to whom? It follows `questions/relations`.
WITH statement, truth, public, id WHERE truth IN ['true', 'open']
RETURN statement + CASE WHEN public THEN '' ELSE ' (Secret.)' END AS row ORDER BY id
