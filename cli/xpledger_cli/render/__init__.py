"""Output for people: aligned, readable at 80 columns, and in colour only on a terminal."""
