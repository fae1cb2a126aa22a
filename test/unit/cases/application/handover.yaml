case: the assembler gets all that was found, and discovery ends
given: [cart, east, west, web, db, {from: found, metadata.namespace: west}, found, {from: found, metadata.name: also}]
steps:
- edit: {Application cart: {ASSEMBLE: "true"}}
  writes:
  - update ManifestWork cart-04eb8
  - update ManifestWork cart-04eb8
  - create ApplicationAssembler cart
  - update Application cart
  - delete ManifestWork cart-04eb8
  - delete ManifestWork cart-04eb8
  expect:
    Application cart: {DISCOVERY: completed, ASSEMBLE: completed}
    ApplicationAssembler cart:
      metadata.namespace: shop
      metadata.ownerReferences: null
      spec:
        hubComponents:
        - {apiVersion: v1, kind: Service, namespace: shop, name: db}
        - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
        managedClustersComponents:
        - cluster: east
          components:
          - &ref {apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, namespace: east, name: also}
          - {<<: *ref, name: found}
        - cluster: west
          components: [{<<: *ref, namespace: west, name: found}]
---
case: no assembler is made before there is a component
given: [east]
steps:
- put: [{from: cart, ASSEMBLE: "true"}]
  writes: [create ManifestWork cart-*]
- put: [found]
  writes: [create ApplicationAssembler cart, update Application cart, delete ManifestWork cart-04eb8]
---
case: somebody else's assembler ends discovery too, and is not changed
given: [{from: cart, ASSEMBLE: "true"}, east]
steps:
- put: [assembler]
  writes: [update Application cart, delete ManifestWork cart-04eb8]
---
case: no assembler is made unless discovery is on and the annotation is exact
given: [db]
steps:
- put: [{from: cart, ASSEMBLE: "yes"}]
- edit: {Application cart: {ASSEMBLE: "true", DISCOVERY: completed}}
- put: [assembler]
---
case: discovery goes on while the assembler is refused
given: [cart, db]
steps:
- refuse: {create ApplicationAssembler *: 403}
  edit: {Application cart: {ASSEMBLE: "true"}}
  put: [east]
  writes: [refused create ApplicationAssembler cart, create ManifestWork cart-*]
  expect: {Application cart: {DISCOVERY: enabled}}
---
case: discovery goes on while assemblers are not served
serve: {ApplicationAssembler.tools.hybridapp.io: false}
given: [cart, db]
steps:
- edit: {Application cart: {ASSEMBLE: "true"}}
  events: [Warning MissingAPI the hub lacks the CRD 'applicationassemblers.tools.hybridapp.io']
  expect: {Application cart: {DISCOVERY: enabled}}
---
case: the assembler waits until each of Coracle's agents has answered the present search
given: [joined, {from: joined, metadata.name: west}, db, {from: cart, ASSEMBLE: "true"}]
steps:
- expect: {Application cart: {READY.message: "2 of 2 clusters are progressing: east (its agent has yet to answer the search), west*"}}
- edit: {ManifestWork east/cart-*: {status.conditions: [{type: Discovered, status: "True", observedGeneration: 1}]}}
  expect: {Application cart: {READY.message: "1 of 2 clusters is progressing: west*"}}
- edit: {ManifestWork west/cart-*: {status.conditions: [{type: Discovered, status: "False", message: no such kind, observedGeneration: 1}]}}
  events: ["Warning DiscoveryFailed 1 of 2 clusters is failing: west (no such kind)"]
  expect: {Application cart: {STALLED.reason: DiscoveryFailed}}
- edit:
    Application cart: {"spec.componentKinds[1]": null}
    ManifestWork west/cart-*: {"status.conditions[0].status": "True"}
  writes: [update ManifestWork cart-*, update ManifestWork cart-*]
  expect: {Application cart: {STALLED: null, READY.message: "2 of 2 clusters*"}}
- put: [found]
  edit:
    ManifestWork east/cart-*: {"status.conditions[0].observedGeneration": 2}
    ManifestWork west/cart-*: {"status.conditions[0].observedGeneration": 2}
  writes: [create ApplicationAssembler cart, update Application cart, delete ManifestWork cart-*, delete ManifestWork cart-*]
  expect: {ApplicationAssembler cart: {"spec.managedClustersComponents[0].components[0].name": found}}
---
case: the assembler waits neither for another agent nor for a cluster that is not available
given: [joined, west, db, {from: cart, ASSEMBLE: "true"}]
steps:
- edit: {ManagedCluster east: {"status.conditions[1]": {type: ManagedClusterConditionAvailable, status: Unknown}}}
  writes: [create ApplicationAssembler cart, update Application cart, delete ManifestWork cart-*, delete ManifestWork cart-*]
---
case: no assembler is made while the target names no cluster
given: [east, db]
steps:
- put: [{from: cart, ASSEMBLE: "true", TARGET: '{"name":"eats"}'}]
  expect: {Application cart: {STALLED.reason: ClusterNotFound}}
