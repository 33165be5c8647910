"""Candidates: mined lessons that wait for the user to accept or dismiss them.

`store` decides which lessons become candidates, and `lesson_text` and `candidate_file` write them. `repeats` finds
the papercut or the rule that a candidate repeats, with the help of `stance`. `acceptance` accepts a candidate, and
`mined_check` gives the candidate's check to the papercut or the rule that it repeats.
"""
