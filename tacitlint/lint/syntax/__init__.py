"""What the kinds know about languages."""
