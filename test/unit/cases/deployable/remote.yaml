case: a cluster gets one marked ManifestWork with an unmarked payload
given: [east, west, rule]
steps:
- put: [ruled]
  writes: [create ManifestWork configmap-shop-prices-*]
  expect:
    ManifestWork configmap-shop-prices-04eb8:
      metadata.namespace: east
      metadata.generateName: configmap-shop-prices-
      CONTROLLED: hybriddeployable
      HOST_NAME: cart
      HOST: shop/cart
      PAYLOAD: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: prices}, data: {tea: "3"}}
      spec.manifestConfigs: null
    Deployable cart: {EAST.phase: Propagated, WEST: null}
