"""Questions to a language model: requests, their cache, and who answers them. No hook waits for these."""
