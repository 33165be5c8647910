"""What the agent is told without being stopped: which lessons, and when."""
