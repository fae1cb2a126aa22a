"""Coracle and its peers, side by side. docs/reference/performance.md has the method."""
