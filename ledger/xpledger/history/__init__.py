"""The campaign through time: story order, viewpoints, and the consequences of corrections."""
