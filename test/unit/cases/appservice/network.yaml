case: each exposure has its Service, and loses it with its last port
steps:
- put:
  - from: web
    spec.alias: shop
    spec.outerServiceType: NodePort
    spec.ports: [{port: 80, targetPort: 8080, exposure: Both}, {port: 53, protocol: UDP}]
  writes: [create Service web, create Service web-out, create Deployment web]
  expect:
    Service web:
      metadata.labels.name: shopService
      metadata.labels.service_type: inner
      spec:
        type: ClusterIP
        selector: {coracle.dev/appservice: web}
        ports:
        - {name: tcp-80, port: 80, targetPort: 8080, protocol: TCP}
        - {name: udp-53, port: 53, targetPort: 53, protocol: UDP}
    Service web-out:
      {metadata.labels.name: shopServiceOUT, metadata.labels.service_type: outer,
       spec.type: NodePort, "spec.ports[0].name": tcp-80, "spec.ports[1]": null}
- edit: {AppService web: {"spec.ports[0].exposure": Inner}}
  writes: [delete Service web-out]
---
case: a route is an Ingress to the Service that has its port
steps:
- put:
  - from: web
    spec.routes: [{name: www, host: a.test, port: 80, tlsSecretName: cert, annotations: {k: v}}]
  writes: [create Service web, create Deployment web, create Ingress web.www]
  expect:
    Ingress web.www:
      metadata.annotations.k: v
      spec:
        tls: [{hosts: [a.test], secretName: cert}]
        rules:
        - host: a.test
          http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}
- edit: {Ingress web.www: {spec.ingressClassName: default, metadata.annotations.theirs: x}}
- edit: {AppService web: {"spec.ports[0].exposure": Outer, "spec.routes[0]": {name: www, host: a.test, port: 80}}}
  writes: [create Service web-out, update Ingress web.www, delete Service web]
  expect:
    Ingress web.www:
      {"spec.rules[0].http.paths[0].backend.service.name": web-out, spec.tls: null,
       spec.ingressClassName: default, metadata.annotations.k: null, metadata.annotations.theirs: x}
- edit: {AppService web: {spec.routes: null}}
  writes: [delete Ingress web.www]
---
case: a third party has Endpoints and no selector
steps:
- put: [{from: pay, "spec.endpoints[1]": {ip: 192.0.2.10}, "spec.endpoints[2]": {ip: 192.0.2.1, ready: false}}]
  writes: [create Service pay, create Endpoints pay]
  expect:
    Service pay: {spec.selector: null}
    Endpoints pay:
      metadata.labels.service-kind: third_party
      subsets:
      - addresses: [{ip: 192.0.2.10}, {ip: 192.0.2.9}]
        notReadyAddresses: [{ip: 192.0.2.1}]
        ports: [{name: tcp-443, port: 8443, protocol: TCP}]
    AppService pay: {status.phase: running, status.replicas: 3, status.readyReplicas: 2, READY.status: "True"}
- edit: {Endpoints pay: {"subsets[0].addresses[0].ip": 192.0.2.66}, Service pay: {spec.selector: {a: b}}}
  writes: [update Endpoints pay, update Service pay]
  expect: {Endpoints pay: {"subsets[0].addresses[0].ip": 192.0.2.10}, Service pay: {spec.selector: null}}
- edit: {AppService pay: {spec.endpoints: null}}
  writes: [update Endpoints pay]
  expect: {Endpoints pay: {subsets: null}, AppService pay: {READY.reason: NoReadyEndpoints}}
- edit: {AppService pay: {"spec.ports[0].exposure": Outer}}
  writes: [create Service pay-out, create Endpoints pay-out, delete Service pay, delete Endpoints pay]
- edit: {AppService pay: {spec.state: Stopped}}
  writes: [delete Endpoints pay-out]
  expect: {AppService pay: {status.phase: closed, READY.reason: Stopped}}
