"""End the calls in the session's log for which no hook ran afterwards: those that were refused or interrupted."""

import os
import time

from tacitlint.agents.agent import Agent
from tacitlint.core import call_log, home
from tacitlint.core.session import Session
from tacitlint.gates.stop.session_log import SessionLog


def log_from_transcript(session: Session, agent: Agent, transcript_path: str) -> None:
    """Log the end of each unfinished call at the time that the agent's transcript gives for it."""
    unfinished = {call.id_checksum for call in SessionLog(session.call_log_path).unfinished_calls()}
    # The transcript is long, so it is read only if needed. The agent may keep none.
    if not unfinished or not os.path.isfile(transcript_path):
        return
    transcripts = agent.transcripts()
    end_times = transcripts.end_times(transcript_path) if transcripts else {}
    for call_id, end_time in end_times.items():
        if home.checksum(call_id) in unfinished:
            session.log(call_log.END, call_id, seconds_ago=time.time() - end_time)
