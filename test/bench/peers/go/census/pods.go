package main

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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

const pageSize = 500

// unstreamed tells an informer not to ask for a streaming list.
type unstreamed struct{ *toolscache.ListWatch }

func (unstreamed) IsWatchListSemanticsUnSupported() bool { return true }

// newPagingInformer slims each page of a list as it arrives. A streaming list takes as much memory
// and more CPU; a plain list transforms no pod until it has decoded the last.
func newPagingInformer(
	source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers,
) toolscache.SharedIndexInformer {
	pods := toolscache.ToListerWatcherWithContext(source)
	listPage := func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		// The server ignores the limit of a list that accepts any version.
		options.ResourceVersion, options.Limit = "", pageSize
		page, err := pods.ListWithContext(ctx, options)
		if err != nil {
			return nil, err
		}
		return page, meta.EachListItem(page, func(pod runtime.Object) error {
			_, err := slimPod(pod)
			return err
		})
	}
	paged := &toolscache.ListWatch{ListWithContextFunc: listPage, WatchFuncWithContext: pods.WatchWithContext}
	return toolscache.NewSharedIndexInformer(unstreamed{paged}, example, resync, indexers)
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
