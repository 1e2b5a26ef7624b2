"""The update rules. Pure: a snapshot and events give a change."""
