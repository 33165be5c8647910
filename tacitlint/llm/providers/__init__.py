"""A provider is an agent's CLI, such as `claude`, that can answer a request. `registry` lists the providers."""
