case: the mesh adds a sidecar, a probe and a ConfigMap
settings: {BUILD_IMAGE_REPOSTORY_DOMAIN: images.test}
given: [pay]
steps:
- put: [{from: web, spec.dependencyMode: Mesh, spec.dependencies: [{name: pay}],
         spec.extensions: {startup_sequence: "true"}}]
  writes: [create Service web, create ConfigMap config-web-tcpmeshweb, create Deployment web]
  expect:
    Deployment web:
      ENV[name=PAY_HOST].value: 127.0.0.1
      POD.containers[1]:
        name: default-tcpmesh-web
        image: images.test/mesh_plugin
        env: &env
        - {name: TENANT_ID, value: default}
        - {name: SERVICE_ID, value: web}
        - {name: SERVICE_NAME, value: web}
        - {name: DEPEND_SERVICE, value: "pay:pay"}
        - {name: DEPEND_SERVICE_COUNT, value: "1"}
        - {name: PLUGIN_ID, value: tcpmeshweb}
        - {name: XDS_HOST_IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}
        - {name: XDS_HOST_PORT, value: "6101"}
      POD.initContainers: [{name: probe-mesh-web, image: images.test/rbd-init-probe, env: *env}]
    ConfigMap config-web-tcpmeshweb:
      metadata.labels.plugin_id: tcpmeshweb
      data:
        plugin-model: net-plugin:down
        plugin-config: '{"base_services":[{"depend_service_alias":"pay","depend_service_id":"pay","port":443,"protocol":"tcp","service_alias":"web","service_id":"web"}]}'
- edit: {AppService pay: {"spec.ports[1]": {port: 444}}}
  writes: [update Service pay, update Endpoints pay, update ConfigMap config-web-tcpmeshweb]
- delete: [AppService pay]
- edit: {AppService web: {spec.dependencies: null}}
  writes: [update Deployment web, delete ConfigMap config-web-tcpmeshweb]
  expect: {Deployment web: {"POD.containers[1]": null, POD.initContainers: null}}
---
case: settings choose the mesh's image and server, and a cycle gets no probe
settings: {TCPMESH_DEFAULT_IMAGE_NAME: "mesh:2", BUILD_IMAGE_REPOSTORY_DOMAIN: images.test,
           XDS_HOST_IP: 192.0.2.1, XDS_HOST_PORT: "7"}
given:
- {from: b, spec.dependencies: [{name: a-name-of-more-than-twenty}]}
- {from: a, metadata.name: a-name-of-more-than-twenty, spec.dependencyMode: Mesh,
   spec.extensions: {startup_sequence: "true"}}
steps:
- expect:
    Deployment a-*:
      POD.initContainers: null
      POD.containers[1].name: default-tcpmesh--of-more-than-twenty
      POD.containers[1].image: "mesh:2"
      POD.containers[1].env[6]: {name: XDS_HOST_IP, value: 192.0.2.1}
      POD.containers[1].env[7]: {name: XDS_HOST_PORT, value: "7"}
---
case: a mesh without an image, or with one port twice, is refused
given: [pay, {from: pay, metadata.name: twin, metadata.uid: twin}]
steps:
- put: [{from: web, spec.dependencyMode: Mesh, spec.dependencies: [{name: pay}]}]
  events: [Warning MeshImageUnset *TCPMESH_DEFAULT_IMAGE_NAME*]
- edit: {AppService web: {"spec.dependencies[1]": {name: twin}}}
  events: ["Warning InvalidSpec *'pay' and 'twin' both have port 443*"]
