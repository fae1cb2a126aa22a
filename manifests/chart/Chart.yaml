apiVersion: v2
name: coracle
description: A small Kubernetes operator for edge and multi-cluster fleets
type: application
# Without "-0", a provider's version such as v1.29.4-eks-123 would be refused as a pre-release.
kubeVersion: ">=1.29.0-0"
# hack/generate sets both to the program's version.
version: 0.2.0
appVersion: 0.2.0
