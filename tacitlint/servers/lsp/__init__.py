"""The language server.

`server.py` answers the editor, through `stdio.py`. `documents.py` keeps each open file's review up to date, and
`diagnostics.py`, `hover.py` and `actions.py` put a review into the protocol's terms. A review holds the findings in one
text, split into new and old, and the problems that kept checks from running.
"""
