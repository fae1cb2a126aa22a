package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A podVisitor calls its argument with every cached pod, which that must not change.
type podVisitor func(func(*corev1.Pod)) error

func visitCopies(ctx context.Context, reader client.Reader) podVisitor {
	return func(visit func(*corev1.Pod)) error {
		var pods corev1.PodList
		if err := reader.List(ctx, &pods); err != nil {
			return err
		}
		for i := range pods.Items {
			visit(&pods.Items[i])
		}
		return nil
	}
}

// visitInPlace reads the informer's store: even without deep copies, List copies each Pod struct.
func visitInPlace(informer cache.Informer) podVisitor {
	store := informer.(toolscache.SharedInformer).GetStore()
	return func(visit func(*corev1.Pod)) error {
		for _, pod := range store.List() {
			visit(pod.(*corev1.Pod))
		}
		return nil
	}
}

// slimPod is a cache transform that keeps the fields that Coracle keeps. It works in place, so
// as to allocate nothing.
func slimPod(object any) (any, error) {
	pod, ok := object.(*corev1.Pod)
	if !ok {
		return object, nil
	}
	pod.ObjectMeta = metav1.ObjectMeta{
		Name:              pod.Name,
		Namespace:         pod.Namespace,
		UID:               pod.UID,
		ResourceVersion:   pod.ResourceVersion,
		Labels:            pod.Labels,
		OwnerReferences:   pod.OwnerReferences,
		CreationTimestamp: pod.CreationTimestamp,
		DeletionTimestamp: pod.DeletionTimestamp,
	}
	pod.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName, Containers: pod.Spec.Containers}
	for i, each := range pod.Spec.Containers {
		pod.Spec.Containers[i] = corev1.Container{Resources: each.Resources}
	}
	pod.Status = corev1.PodStatus{
		Phase:             pod.Status.Phase,
		Reason:            pod.Status.Reason,
		Conditions:        pod.Status.Conditions,
		ContainerStatuses: pod.Status.ContainerStatuses,
	}
	for i, each := range pod.Status.Conditions {
		pod.Status.Conditions[i] = corev1.PodCondition{
			Type:   each.Type,
			Status: each.Status,
			Reason: each.Reason,
		}
	}
	for i, each := range pod.Status.ContainerStatuses {
		pod.Status.ContainerStatuses[i] = corev1.ContainerStatus{
			Name:                 each.Name,
			Ready:                each.Ready,
			RestartCount:         each.RestartCount,
			State:                slimState(each.State),
			LastTerminationState: slimState(each.LastTerminationState),
		}
	}
	return pod, nil
}

func slimState(state corev1.ContainerState) corev1.ContainerState {
	state.Running = nil
	if waiting := state.Waiting; waiting != nil {
		waiting.Message = ""
	}
	if terminated := state.Terminated; terminated != nil {
		*terminated = corev1.ContainerStateTerminated{ExitCode: terminated.ExitCode}
	}
	return state
}
