"""Coracle and its peers, side by side. `hack/bench` runs it; docs/performance.md has the method."""
