"""Story time: dates, each step's place in the order, and playing steps forward and back."""
