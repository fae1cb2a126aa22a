apiVersion: v2
name: coracle
description: A small Kubernetes operator for edge and multi-cluster fleets
type: application
# hack/generate sets both to the program's version.
version: 0.1.0
appVersion: 0.1.0
