"""What makes a plan sound. Pure, like `beliefs`."""
