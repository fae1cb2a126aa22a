// Census caches the pods of app services and reports their gauges at each scrape.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

func main() {
	address := flag.String("metrics-bind-address", "127.0.0.1:8080", "where to serve /metrics")
	tuned := flag.Bool("tuned", false, "use the least memory and CPU, rather than the defaults")
	flag.Parse()
	ctrl.SetLogger(zap.New())

	if err := run(ctrl.SetupSignalHandler(), *address, *tuned); err != nil {
		ctrl.Log.Error(err, "cannot run")
		os.Exit(1)
	}
}

func run(ctx context.Context, address string, tuned bool) error {
	// Protobuf and no rate limit are controller-runtime's defaults.
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("loading the kubeconfig: %w", err)
	}
	selector, err := labels.Parse(serviceLabel)
	if err != nil {
		return err
	}
	options := cache.Options{DefaultLabelSelector: selector}
	if tuned {
		options.DefaultTransform = slimPod
		options.NewInformer = newPagingInformer
	}

	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Cache:   options,
		Metrics: metricsserver.Options{BindAddress: address},
	})
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}
	informer, err := mgr.GetCache().GetInformer(ctx, &corev1.Pod{})
	if err != nil {
		return fmt.Errorf("watching pods: %w", err)
	}
	visit := visitCopies(ctx, mgr.GetClient())
	if tuned {
		visit = visitInPlace(informer)
	}

	// The manager starts this once its caches have synced.
	err = mgr.Add(manager.RunnableFunc(func(context.Context) error {
		if err := metrics.Registry.Register(collector{visit}); err != nil {
			return err
		}
		ctrl.Log.Info("cache synced")
		return nil
	}))
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}
