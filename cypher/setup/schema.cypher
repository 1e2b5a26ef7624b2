// How are Untold's nodes found? Every constraint is on the label Untold, so none binds anyone else's nodes.
CREATE CONSTRAINT untold_key IF NOT EXISTS FOR (n:Untold) REQUIRE (n.world, n.key) IS UNIQUE;
CREATE CONSTRAINT untold_label IF NOT EXISTS FOR (n:Untold) REQUIRE n.world_label IS UNIQUE;
CREATE INDEX untold_subject IF NOT EXISTS FOR (n:Untold) ON (n.world, n.subject);
CREATE INDEX untold_closed_stance IF NOT EXISTS FOR (n:Untold) ON (n.world, n.character);
CREATE INDEX untold_guise IF NOT EXISTS FOR (n:Untold) ON (n.world, n.guise);
CREATE INDEX untold_public IF NOT EXISTS FOR (n:Untold) ON (n.world, n.public);
CREATE INDEX untold_write IF NOT EXISTS FOR (n:Untold) ON (n.world, n.write);
CREATE INDEX untold_lead IF NOT EXISTS FOR (n:Untold) ON (n.world, n.grew_from);
CREATE INDEX untold_relation IF NOT EXISTS FOR (n:Untold) ON (n.world, n.relation);
CREATE INDEX untold_ceiling IF NOT EXISTS FOR (n:Untold) ON (n.world, n.ceiling);
CREATE INDEX untold_position IF NOT EXISTS FOR (n:Untold) ON (n.world, n.position);
DROP INDEX untold_statements IF EXISTS;
CREATE FULLTEXT INDEX untold_situations IF NOT EXISTS FOR (n:Situation) ON EACH [n.world, n.statement]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
CREATE FULLTEXT INDEX untold_entries IF NOT EXISTS FOR (n:UntoldEntry) ON EACH [n.world, n.subject, n.words, n.topics]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CALL db.awaitIndexes(300)
