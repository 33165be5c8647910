"""`tacitlint-hook`, which agents call at each event of a session.

`fast_path` exits early when a call surely needs no reply. `dispatch` hands every other call to an
`on_<event>` module.
"""
