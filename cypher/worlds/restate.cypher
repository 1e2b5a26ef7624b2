// Say again what some changes touched and relied on. Only a migration may.
UNWIND $rows AS row
MATCH (change:Untold {world: $world, key: row.key})
SET change.touched = row.touched, change.relied = row.relied
