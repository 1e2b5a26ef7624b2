"""The brief, and the firewall around it. A model can't leak what it was never shown."""
