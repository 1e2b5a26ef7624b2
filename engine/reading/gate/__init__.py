"""The gate: model output is a proposal until it is admitted here. What is dropped is dropped with a reason."""
