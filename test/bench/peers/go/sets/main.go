// Sets reconciles v1alpha1 YurtAppSets that have a deploymentTemplate.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// ownerIndex finds objects by the UID of their controller.
const ownerIndex = "owner"

func main() {
	tuned := flag.Bool("tuned", false, "use the least memory and CPU, rather than the defaults")
	flag.Parse()
	ctrl.SetLogger(zap.New())

	if err := run(ctrl.SetupSignalHandler(), *tuned); err != nil {
		ctrl.Log.Error(err, "cannot run")
		os.Exit(1)
	}
}

func run(ctx context.Context, tuned bool) error {
	// Protobuf, streaming lists and no rate limit are controller-runtime's defaults.
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("loading the kubeconfig: %w", err)
	}
	addToScheme(scheme.Scheme)
	options := ctrl.Options{Metrics: metricsserver.Options{BindAddress: "0"}}
	var setEvents, childEvents builder.Predicates
	if tuned {
		tune(&options)
		setEvents = builder.WithPredicates(specChanged)
		childEvents = builder.WithPredicates(childChanged)
	}
	mgr, err := ctrl.NewManager(config, options)
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}

	// The manager waits for the informers that exist when it starts.
	if _, err := mgr.GetCache().GetInformer(ctx, &YurtAppSet{}); err != nil {
		return fmt.Errorf("watching sets: %w", err)
	}
	for _, child := range []client.Object{&appsv1.Deployment{}, &appsv1.ControllerRevision{}} {
		if err := mgr.GetFieldIndexer().IndexField(ctx, child, ownerIndex, controllerUID); err != nil {
			return fmt.Errorf("indexing %T: %w", child, err)
		}
	}
	err = mgr.Add(manager.RunnableFunc(func(context.Context) error {
		ctrl.Log.Info("cache synced")
		return nil
	}))
	if err != nil {
		return err
	}

	err = ctrl.NewControllerManagedBy(mgr).
		For(&YurtAppSet{}, setEvents).
		Owns(&appsv1.Deployment{}, childEvents).
		Owns(&appsv1.ControllerRevision{}, childEvents).
		Complete(&reconciler{Client: mgr.GetClient(), events: mgr.GetEventRecorder("sets")})
	if err != nil {
		return fmt.Errorf("creating the controller: %w", err)
	}
	return mgr.Start(ctx)
}

func controllerUID(object client.Object) []string {
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return []string{string(owner.UID)}
	}
	return nil
}
