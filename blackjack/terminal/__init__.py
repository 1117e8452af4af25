"""Prompts and rendering for the terminal."""
