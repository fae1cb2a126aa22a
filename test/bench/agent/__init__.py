"""`hack/bench agent`: Coracle's agent beside OCM's, at rest, after drift and in an outage."""
