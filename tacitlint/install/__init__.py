"""Install the gates in a repository, verify them, and uninstall them.

Nothing here knows a particular agent. The commands pass in an `AgentInstaller` for each.
"""
