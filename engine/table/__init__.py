"""What a writer or a game master asks of a world between scenes."""
