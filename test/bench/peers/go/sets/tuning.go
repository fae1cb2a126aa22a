package main

import (
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

func tune(options *ctrl.Options) {
	options.Controller.MaxConcurrentReconciles = 16
	options.Cache.DefaultTransform = slim
	options.Cache.DefaultUnsafeDisableDeepCopy = new(true)
}

// slim is a cache transform that drops what the reconciler never reads. An update replaces a
// Deployment's whole spec, so it does not miss the old one.
func slim(object any) (any, error) {
	switch object := object.(type) {
	case *YurtAppSet:
		object.ManagedFields = nil
	case *appsv1.Deployment:
		object.ManagedFields = nil
		object.Spec = appsv1.DeploymentSpec{Replicas: object.Spec.Replicas}
		object.Status = appsv1.DeploymentStatus{ReadyReplicas: object.Status.ReadyReplicas}
	case *appsv1.ControllerRevision:
		object.ManagedFields = nil
		object.Data = runtime.RawExtension{}
	}
	return object, nil
}

// specChanged spares the pass that a set's own status write would cause.
var specChanged = predicate.GenerationChangedPredicate{}

// childChanged passes deletions, and the updates that could change what the reconciler does. A
// new child was made by a pass that has accounted for it.
var childChanged = predicate.And[client.Object](
	predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }},
	predicate.Or[client.Object](
		predicate.GenerationChangedPredicate{},
		predicate.LabelChangedPredicate{},
		predicate.Funcs{UpdateFunc: readinessChanged},
	),
)

func readinessChanged(update event.UpdateEvent) bool {
	before, ok := update.ObjectOld.(*appsv1.Deployment)
	return ok && before.Status.ReadyReplicas != update.ObjectNew.(*appsv1.Deployment).Status.ReadyReplicas
}
