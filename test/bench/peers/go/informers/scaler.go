package main

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

// A scaler answers each edit of a set by scaling the Deployment of the same name to the replicas of
// the set's first pool.
type scaler struct {
	client kubernetes.Interface
	sets   cache.Store
	queue  workqueue.TypedRateLimitingInterface[string]
}

func newScaler(client kubernetes.Interface, sets cache.SharedInformer) (*scaler, error) {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[string]())
	_, err := sets.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(before, after any) {
		set := after.(metav1.Object)
		if set.GetGeneration() != before.(metav1.Object).GetGeneration() {
			queue.Add(cache.MetaObjectToName(set).String())
		}
	}})
	return &scaler{client, sets.GetStore(), queue}, err
}

func (s *scaler) run(ctx context.Context) {
	for ctx.Err() == nil {
		key, _ := s.queue.Get()
		if err := s.scale(ctx, key); err != nil {
			klog.ErrorS(err, "cannot scale", "set", key)
			s.queue.AddRateLimited(key)
		} else {
			s.queue.Forget(key)
		}
		s.queue.Done(key)
	}
}

func (s *scaler) scale(ctx context.Context, key string) error {
	object, exists, err := s.sets.GetByKey(key)
	if !exists {
		return err
	}
	set := object.(*unstructured.Unstructured)
	pools, _, err := unstructured.NestedSlice(set.Object, "spec", "topology", "pools")
	if len(pools) == 0 {
		return err
	}
	patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, pools[0].(map[string]any)["replicas"])
	_, err = s.client.AppsV1().Deployments(set.GetNamespace()).
		Patch(ctx, set.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}
