package main

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var groupVersion = schema.GroupVersion{Group: "apps.openyurt.io", Version: "v1alpha1"}

func addToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(groupVersion, &YurtAppSet{}, &YurtAppSetList{})
	metav1.AddToGroupVersion(scheme, groupVersion)
}

// A YurtAppSet runs one Deployment in each pool of nodes.
type YurtAppSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status,omitzero"`
}

type YurtAppSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []YurtAppSet `json:"items"`
}

type Spec struct {
	Selector         metav1.LabelSelector `json:"selector"`
	WorkloadTemplate WorkloadTemplate     `json:"workloadTemplate"`
	Topology         Topology             `json:"topology"`
}

type WorkloadTemplate struct {
	Deployment *DeploymentTemplate `json:"deploymentTemplate,omitempty"`
}

type DeploymentTemplate struct {
	Metadata metav1.ObjectMeta     `json:"metadata"`
	Spec     appsv1.DeploymentSpec `json:"spec"`
}

type Topology struct {
	Pools []Pool `json:"pools,omitempty"`
}

type Pool struct {
	Name             string                  `json:"name"`
	Replicas         int32                   `json:"replicas"`
	NodeSelectorTerm corev1.NodeSelectorTerm `json:"nodeSelectorTerm"`
}

type Status struct {
	ObservedGeneration int64            `json:"observedGeneration"`
	CurrentRevision    string           `json:"currentRevision"`
	Replicas           int32            `json:"replicas"`
	ReadyReplicas      int32            `json:"readyReplicas"`
	PoolReplicas       map[string]int32 `json:"poolReplicas,omitempty"`
	TemplateType       string           `json:"templateType"`
	Conditions         []Condition      `json:"conditions,omitempty"`
}

type Condition struct {
	Type               string                 `json:"type"`
	Status             metav1.ConditionStatus `json:"status"`
	LastTransitionTime metav1.Time            `json:"lastTransitionTime"`
}

func (s *YurtAppSet) DeepCopyObject() runtime.Object {
	out := *s
	s.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	s.Spec.Selector.DeepCopyInto(&out.Spec.Selector)
	if template := s.Spec.WorkloadTemplate.Deployment; template != nil {
		out.Spec.WorkloadTemplate.Deployment = &DeploymentTemplate{
			Metadata: *template.Metadata.DeepCopy(),
			Spec:     *template.Spec.DeepCopy(),
		}
	}
	out.Spec.Topology.Pools = slices.Clone(s.Spec.Topology.Pools)
	for i, pool := range s.Spec.Topology.Pools {
		pool.NodeSelectorTerm.DeepCopyInto(&out.Spec.Topology.Pools[i].NodeSelectorTerm)
	}
	out.Status.PoolReplicas = maps.Clone(s.Status.PoolReplicas)
	out.Status.Conditions = slices.Clone(s.Status.Conditions)
	return &out
}

func (l *YurtAppSetList) DeepCopyObject() runtime.Object {
	out := *l
	l.ListMeta.DeepCopyInto(&out.ListMeta)
	out.Items = make([]YurtAppSet, len(l.Items))
	for i := range l.Items {
		out.Items[i] = *l.Items[i].DeepCopyObject().(*YurtAppSet)
	}
	return &out
}
