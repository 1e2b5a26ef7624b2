"""Cuts a writer's file into chapters and scenes, and lists what is no part of the story."""
