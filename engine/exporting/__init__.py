"""Books, handouts, graphs and pages."""
