"""`tacitlint-hook`, which agents call at each event of a session.

`fast_path` ends the calls that surely have nothing to say. `dispatch` hands the rest to an `on_<event>` module.
"""
