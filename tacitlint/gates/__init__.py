"""Each gate turns its input into changes, and knows what to say when."""
