"""A local Kubernetes control plane, and the means to watch Coracle work on it.

The demo, the end-to-end tests and the benchmarks share this package. It observes through kubectl,
plain HTTPS and the audit log, never through Coracle's own client, and stays on loopback.
"""
