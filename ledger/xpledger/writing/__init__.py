"""The unit of work: the batch of one command, from its first read to its outcome."""
