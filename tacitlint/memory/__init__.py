"""Notes, and a search index for notes and other documents. No check depends on any of it."""
