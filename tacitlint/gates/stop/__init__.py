"""The Stop gate: at the end of a turn, judge what the session's tool calls have changed.

`session_log` reads when each call ran, and `timeline` tells from that which session made a change. `baseline`
records what was wrong before the session's work, and `work` finds that work in a worktree. `review` judges it,
and `blame` keeps the findings that the session is to blame for.

A call is one use of a tool by the agent. A session is to blame for a change if one of its calls made the change.
The session's work is unreviewed until this gate has run. The gate does not run after an interrupted turn.
"""
