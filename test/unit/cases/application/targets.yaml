case: a target narrows the clusters to one, and the wrapper follows it
given: [east, west]
steps:
- put: [{from: cart, TARGET: '{"name":"east"}'}]
  writes: [create ManifestWork cart-*]
  expect: {ManifestWork cart-04eb8: {metadata.namespace: east}}
- edit:
    Application cart:
      TARGET: '{"name":"west","namespace":"any","kind":"ManagedCluster","apiVersion":"cluster.open-cluster-management.io/v1"}'
  writes: [delete ManifestWork cart-04eb8, create ManifestWork cart-*]
  expect: {ManifestWork cart-04eb8: {metadata.namespace: west}}
- edit: {Application cart: {TARGET: ""}}
  writes: [update ManifestWork cart-04eb8, create ManifestWork cart-*]
---
case: a malformed target touches no wrapper
given: [cart, east, west]
steps:
- edit: {Application cart: {TARGET: "{east"}}
  events: ["Warning InvalidTarget annotation 'tools.hybridapp.io/hybrid-discovery-target': *"]
- edit: {Application cart: {TARGET: '"east"'}}
  events: ["Warning InvalidTarget *: it must be an object with a 'name'"]
- edit: {Application cart: {TARGET: '{"name":"east","kind":"Secret"}'}}
  events: ["Warning InvalidTarget *: it must refer to a ManagedCluster or a Cluster"]
- edit: {Application cart: {TARGET: '{"name":"east","apiVersion":"v1"}'}}
  put: [db]
  events: []
  expect:
    Application cart:
      PARTS[0].name: db
      status.conditions[type=coracle.dev/InvalidTarget].status: "True"
- edit: {Application cart: {TARGET: null}}
  expect: {Application cart: {"status.conditions[0].type": Ready, "status.conditions[1]": null}}
---
case: a target that is no remote cluster gets nothing until it is one
given: [cart, east, local]
steps:
- edit: {Application cart: {TARGET: '{"name":"local-cluster"}'}}
  writes: [delete ManifestWork cart-04eb8]
  events: [Warning ClusterNotFound there is no remote cluster 'local-cluster']
- edit: {Application cart: {TARGET: '{"name":"west"}'}}
  events: [Warning ClusterNotFound there is no remote cluster 'west']
- put: [west]
  writes: [create ManifestWork cart-*]
  failures: []
---
case: without a wrapper kind the Application waits for one
serve: {ManifestWork.work.open-cluster-management.io: false, Deployable.apps.open-cluster-management.io: false}
given: [east]
steps:
- put: [cart]
  events: [Warning MissingAPI *]
- serve: {ManifestWork.work.open-cluster-management.io: true}
  advance: 30
  writes: [create ManifestWork cart-*]
  expect: {Application cart: {"status.conditions[0].type": Ready, "status.conditions[1]": null}}
