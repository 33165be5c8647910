"""Learning from sessions, reviews, history and notes. The result is candidates, which never block anything."""
