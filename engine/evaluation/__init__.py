"""Tests Untold's claims against other ways of writing the same stories."""
