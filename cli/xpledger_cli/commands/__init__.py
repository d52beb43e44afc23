"""The commands, a module for each task. Each is imported only when one of its own runs."""
