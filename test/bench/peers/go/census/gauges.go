package main

import (
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
)

const (
	serviceLabel = "service_id"
	tenantLabel  = "tenant_id"
)

var (
	replicas      = describe("appservice_replicas", "Live pods of the service.", serviceLabel)
	readyReplicas = describe("appservice_ready_replicas", "Ready pods of the service.", serviceLabel)
	cpuRequest    = describe("tenant_cpu_request_cores", "CPU requests of the pods.", tenantLabel)
	cpuLimit      = describe("tenant_cpu_limit_cores", "CPU limits of the pods.", tenantLabel)
	memoryRequest = describe("tenant_memory_request_bytes", "Memory requests of the pods.", tenantLabel)
	memoryLimit   = describe("tenant_memory_limit_bytes", "Memory limits of the pods.", tenantLabel)
)

func describe(name, help, label string) *prometheus.Desc {
	return prometheus.NewDesc("coracle_"+name, help, []string{"namespace", label}, nil)
}

// A key names a service or a tenant.
type key struct{ namespace, id string }

type service struct{ replicas, ready int }

type tenant struct{ requests, limits amounts }

type amounts struct{ millicores, bytes int64 }

func (a *amounts) add(list corev1.ResourceList) {
	cpu, memory := list[corev1.ResourceCPU], list[corev1.ResourceMemory]
	a.millicores += cpu.MilliValue()
	a.bytes += memory.Value()
}

type census struct {
	services map[key]service
	tenants  map[key]tenant
}

func (c census) count(pod *corev1.Pod) {
	if pod.Labels["creator"] != "Rainbond" || !isLive(pod) {
		return
	}
	serviceKey := key{pod.Namespace, pod.Labels[serviceLabel]}
	service := c.services[serviceKey]
	service.replicas++
	if isReady(pod) {
		service.ready++
	}
	c.services[serviceKey] = service

	if pod.Spec.NodeName == "" {
		return
	}
	tenantKey := key{pod.Namespace, pod.Labels[tenantLabel]}
	tenant := c.tenants[tenantKey]
	for i := range pod.Spec.Containers {
		resources := &pod.Spec.Containers[i].Resources
		tenant.requests.add(resources.Requests)
		tenant.limits.add(resources.Limits)
	}
	c.tenants[tenantKey] = tenant
}

func isLive(pod *corev1.Pod) bool {
	phase := pod.Status.Phase
	return pod.DeletionTimestamp == nil && phase != corev1.PodSucceeded && phase != corev1.PodFailed
}

func isReady(pod *corev1.Pod) bool {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}

// collector takes a census of the cache at each scrape.
type collector struct{ visitPods podVisitor }

func (collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		replicas, readyReplicas, cpuRequest, cpuLimit, memoryRequest, memoryLimit,
	} {
		out <- desc
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	totals := census{services: map[key]service{}, tenants: map[key]tenant{}}
	if err := c.visitPods(totals.count); err != nil {
		out <- prometheus.NewInvalidMetric(replicas, err)
		return
	}
	gauge := func(desc *prometheus.Desc, of key, value float64) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, of.namespace, of.id)
	}
	for key, service := range totals.services {
		gauge(replicas, key, float64(service.replicas))
		gauge(readyReplicas, key, float64(service.ready))
	}
	for key, tenant := range totals.tenants {
		gauge(cpuRequest, key, float64(tenant.requests.millicores)/1000)
		gauge(cpuLimit, key, float64(tenant.limits.millicores)/1000)
		gauge(memoryRequest, key, float64(tenant.requests.bytes))
		gauge(memoryLimit, key, float64(tenant.limits.bytes))
	}
}
