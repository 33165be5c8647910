"""The tamper guard: only the user may weaken a check, waive a finding or remove a hook.

`edits` and `commands` tell which actions of the agent the user must approve. `weakening` finds what got past them.
"""
