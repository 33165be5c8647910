"""Code that kinds share, or that is too long for a kind's module. No kind is defined here."""
