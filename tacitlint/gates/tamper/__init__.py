"""The tamper guard: only the user may weaken a check, waive a finding or remove a hook.

`edits` and `commands` tell which actions of the agent the user must approve. `weakening` finds, at the end
of a turn, the checks and settings that were weakened without the user being asked.
"""
