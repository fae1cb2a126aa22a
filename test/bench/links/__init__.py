"""`hack/bench links`: Coracle beside client-go on links that are slow, break or go silent."""
