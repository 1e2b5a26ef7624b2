"""The planner: drafts a plot on two graphs, then evaluates, plans and revises it before any prose."""
