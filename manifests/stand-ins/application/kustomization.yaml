# A stand-in for the Application kind, which both dialects use.
# For a hub that lacks it. Never apply it over the real CRD, whose schema it would replace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- applications.yaml
