case: the finalizer comes before any child
steps:
- refuse: {update Deployable cart: 403}
  put: [{from: local, metadata.finalizers: [example.com/other]}]
  writes: [refused update Deployable cart]
  events: [Warning ApplyFailed *]
- refuse: {}
  advance: 60
  writes: [update Deployable cart, create ConfigMap prices]
  events: []
  expect:
    Deployable cart:
      metadata.finalizers: [example.com/other, coracle.dev/hybrid-children]
      HUB.phase: Deployed
    ConfigMap prices:
      metadata.namespace: shop
      CONTROLLED: hybriddeployable
      HOST_NAME: cart
      HOST: shop/cart
      data.tea: "3"
