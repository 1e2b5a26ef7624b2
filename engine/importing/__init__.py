"""World files and other tools' story bibles, on their way into a world."""
