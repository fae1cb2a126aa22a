"""Coracle as it is shipped: the image, run by the manifests in manifests/install."""
