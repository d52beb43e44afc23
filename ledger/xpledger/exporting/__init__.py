"""The three exports, each a generator of the lines of its file, and the way back from jsonl."""
