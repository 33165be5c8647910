"""The Stop gate: at the end of a turn, judge what the session's tool calls have changed.

`timeline` tells from the logs of calls which session made a change, `baseline` records what was wrong before
the session's work, `work` finds that work in a worktree, `review` judges it, and `blame` keeps the findings that
the session answers for.
"""
