"""Miners turn evidence into sightings of a fix. One tally makes candidates of them."""
