"""What a story does next: the focus of a scene, invention, plans and their check."""
