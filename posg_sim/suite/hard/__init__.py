"""The hard track: scenarios that are drawn from a seed, so that none can be known by heart."""
