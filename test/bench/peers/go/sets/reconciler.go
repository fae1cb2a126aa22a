package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/recorder"
)

const historyLimit = 10

// reconciler never changes an object that it has read, so the cache need not copy them.
type reconciler struct {
	client.Client
	events recorder.EventRecorder
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	set := &YurtAppSet{}
	if err := r.Get(ctx, request.NamespacedName, set); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if set.DeletionTimestamp != nil || set.Spec.WorkloadTemplate.Deployment == nil {
		return ctrl.Result{}, nil
	}
	revision, err := r.syncRevisions(ctx, set)
	if err != nil {
		return ctrl.Result{}, fmt.Errorf("recording the template: %w", err)
	}
	ready, err := r.syncDeployments(ctx, set, revision)
	if err != nil {
		return ctrl.Result{}, fmt.Errorf("syncing Deployments: %w", err)
	}
	return ctrl.Result{}, r.syncStatus(ctx, set, revision, ready)
}

// listOwned needs no namespace, as a UID is unique in the cluster.
func (r *reconciler) listOwned(ctx context.Context, set *YurtAppSet, list client.ObjectList) error {
	return r.List(ctx, list, client.MatchingFields{ownerIndex: string(set.UID)})
}

func (r *reconciler) createOwned(ctx context.Context, set *YurtAppSet, child client.Object) error {
	child.SetNamespace(set.Namespace)
	if err := controllerutil.SetControllerReference(set, child, r.Scheme()); err != nil {
		return err
	}
	return r.Create(ctx, child)
}

// syncRevisions returns the name of the revision that records the set's template.
func (r *reconciler) syncRevisions(ctx context.Context, set *YurtAppSet) (string, error) {
	data, err := json.Marshal(set.Spec.WorkloadTemplate)
	if err != nil {
		return "", err
	}
	name := set.Name + "-" + hash(data)

	var owned appsv1.ControllerRevisionList
	if err := r.listOwned(ctx, set, &owned); err != nil {
		return "", err
	}
	var newest int64
	var others []*appsv1.ControllerRevision
	for i := range owned.Items {
		revision := &owned.Items[i]
		newest = max(newest, revision.Revision)
		if revision.Name != name {
			others = append(others, revision)
		}
	}
	if len(others) == len(owned.Items) {
		err := r.createOwned(ctx, set, &appsv1.ControllerRevision{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: maps.Clone(set.Spec.Selector.MatchLabels)},
			Data:       runtime.RawExtension{Raw: data},
			Revision:   newest + 1,
		})
		if err != nil {
			return "", err
		}
	}

	slices.SortFunc(others, func(a, b *appsv1.ControllerRevision) int {
		return cmp.Compare(a.Revision, b.Revision)
	})
	for _, oldest := range others[:max(0, len(others)+1-historyLimit)] {
		if err := r.Delete(ctx, oldest); client.IgnoreNotFound(err) != nil {
			return "", err
		}
	}
	return name, nil
}

// syncDeployments returns how many of the set's pods are ready.
func (r *reconciler) syncDeployments(ctx context.Context, set *YurtAppSet, revision string) (int32, error) {
	var owned appsv1.DeploymentList
	if err := r.listOwned(ctx, set, &owned); err != nil {
		return 0, err
	}
	unclaimed := make(map[string]*appsv1.Deployment, len(owned.Items))
	for i := range owned.Items {
		unclaimed[owned.Items[i].Name] = &owned.Items[i]
	}

	var ready, written int32
	for i := range set.Spec.Topology.Pools {
		pool := &set.Spec.Topology.Pools[i]
		nodes, err := pool.NodeSelectorTerm.Marshal()
		if err != nil {
			return 0, err
		}
		want := workload{set: set, pool: pool, revision: revision, nodesHash: hash(nodes)}
		name := set.Name + "-" + pool.Name
		have := unclaimed[name]
		delete(unclaimed, name)
		if have != nil {
			ready += have.Status.ReadyReplicas
			if want.matches(have) {
				continue
			}
		}
		if err := r.writeDeployment(ctx, name, have, want); err != nil {
			return 0, err
		}
		written++
	}
	if written > 0 {
		r.events.Eventf(set, nil, corev1.EventTypeNormal, "SuccessfulUpdatePool", "Reconcile",
			"Wrote %d Deployments", written)
	}

	for _, deployment := range unclaimed {
		if err := r.Delete(ctx, deployment); client.IgnoreNotFound(err) != nil {
			return 0, err
		}
	}
	return ready, nil
}

func (r *reconciler) writeDeployment(ctx context.Context, name string, have *appsv1.Deployment, want workload) error {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if have == nil {
		want.applyTo(deployment)
		return r.createOwned(ctx, want.set, deployment)
	}
	have.ObjectMeta.DeepCopyInto(&deployment.ObjectMeta)
	want.applyTo(deployment)
	return r.Update(ctx, deployment)
}

func (r *reconciler) syncStatus(ctx context.Context, set *YurtAppSet, revision string, ready int32) error {
	status := Status{
		ObservedGeneration: set.Generation,
		CurrentRevision:    revision,
		ReadyReplicas:      ready,
		PoolReplicas:       map[string]int32{},
		TemplateType:       "Deployment",
		Conditions: []Condition{
			trueCondition(set.Status.Conditions, "PoolProvisioned"),
			trueCondition(set.Status.Conditions, "PoolUpdated"),
		},
	}
	for _, pool := range set.Spec.Topology.Pools {
		status.PoolReplicas[pool.Name] = pool.Replicas
		status.Replicas += pool.Replicas
	}
	if equality.Semantic.DeepEqual(status, set.Status) {
		return nil
	}

	// Unlike an update, a patch neither sends the spec back nor conflicts with an edit of it.
	patch, err := json.Marshal([]map[string]any{{"op": "add", "path": "/status", "value": status}})
	if err != nil {
		return err
	}
	target := &YurtAppSet{ObjectMeta: metav1.ObjectMeta{Namespace: set.Namespace, Name: set.Name}}
	return client.IgnoreNotFound(r.Status().Patch(ctx, target, client.RawPatch(types.JSONPatchType, patch)))
}

// trueCondition keeps the transition time of a condition that was true already.
func trueCondition(old []Condition, conditionType string) Condition {
	for _, condition := range old {
		if condition.Type == conditionType && condition.Status == metav1.ConditionTrue {
			return condition
		}
	}
	return Condition{Type: conditionType, Status: metav1.ConditionTrue, LastTransitionTime: metav1.Now()}
}
