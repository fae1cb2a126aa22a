package main

import (
	"fmt"
	"hash/fnv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

const (
	poolLabel     = "apps.openyurt.io/pool-name"
	revisionLabel = "apps.openyurt.io/controller-revision-hash"
	// nodesAnnotation holds a hash of the pool's nodeSelectorTerm.
	nodesAnnotation = "coracle.dev/nodes-hash"
)

func hash(data []byte) string {
	sum := fnv.New64a()
	sum.Write(data)
	return fmt.Sprintf("%016x", sum.Sum64())
}

// A workload is what one pool's Deployment is made from.
type workload struct {
	set       *YurtAppSet
	pool      *Pool
	revision  string
	nodesHash string
}

// matches compares the inputs of a Deployment, since the server adds defaults to its spec.
func (w workload) matches(deployment *appsv1.Deployment) bool {
	return deployment.Labels[revisionLabel] == w.revision &&
		deployment.Annotations[nodesAnnotation] == w.nodesHash &&
		*deployment.Spec.Replicas == w.pool.Replicas
}

// applyTo replaces the Deployment's spec, and adds to its labels and annotations.
func (w workload) applyTo(deployment *appsv1.Deployment) {
	template := w.set.Spec.WorkloadTemplate.Deployment
	ours := labels.Merge(w.set.Spec.Selector.MatchLabels,
		labels.Set{poolLabel: w.pool.Name, revisionLabel: w.revision})
	deployment.Labels = labels.Merge(deployment.Labels, labels.Merge(template.Metadata.Labels, ours))
	deployment.Annotations = labels.Merge(deployment.Annotations, template.Metadata.Annotations)
	deployment.Annotations[nodesAnnotation] = w.nodesHash

	spec := &deployment.Spec
	template.Spec.DeepCopyInto(spec)
	spec.Replicas = new(w.pool.Replicas)
	spec.Selector = metav1.AddLabelToSelector(w.set.Spec.Selector.DeepCopy(), poolLabel, w.pool.Name)
	spec.Template.Labels = labels.Merge(spec.Template.Labels, ours)
	requireNodes(&spec.Template.Spec, w.pool.NodeSelectorTerm)
}

// requireNodes adds to every term of the pod's required node affinity.
func requireNodes(pod *corev1.PodSpec, nodes corev1.NodeSelectorTerm) {
	if len(nodes.MatchExpressions)+len(nodes.MatchFields) == 0 {
		return
	}
	affinity := ensure(&ensure(&pod.Affinity).NodeAffinity)
	required := ensure(&affinity.RequiredDuringSchedulingIgnoredDuringExecution)
	if len(required.NodeSelectorTerms) == 0 {
		required.NodeSelectorTerms = make([]corev1.NodeSelectorTerm, 1)
	}
	added := nodes.DeepCopy()
	for i := range required.NodeSelectorTerms {
		term := &required.NodeSelectorTerms[i]
		term.MatchExpressions = append(term.MatchExpressions, added.MatchExpressions...)
		term.MatchFields = append(term.MatchFields, added.MatchFields...)
	}
}

func ensure[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}
