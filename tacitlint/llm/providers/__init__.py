"""Agents' command lines that can answer a request. `registry` has their Protocol and lists them."""
