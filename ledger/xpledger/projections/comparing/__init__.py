"""One comparison, and its four uses.

`matching` pairs two lists of movements. Each movement is in exactly one match, so the matches'
differences add up to the whole difference. `characters`, `own_list`, `copies` and `changes` each
choose the two lists.
"""
