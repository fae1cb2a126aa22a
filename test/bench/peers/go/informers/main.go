// Informers is the least that a client-go controller needs of a link: an informer for pods, one
// for YurtAppSets, and one write for each edit of a set.
package main

import (
	"context"
	"flag"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/klog/v2"
)

var setResource = schema.GroupVersionResource{
	Group: "apps.openyurt.io", Version: "v1alpha1", Resource: "yurtappsets",
}

func main() {
	kubeconfig := flag.String("kubeconfig", "", "how to reach the cluster")
	lease := flag.String("leader-election-id", "", "the Lease to hold, if any")
	flag.Parse()

	config, err := clientcmd.BuildConfigFromFlags("", *kubeconfig)
	if err != nil {
		klog.Fatalf("loading the kubeconfig: %v", err)
	}
	config.ContentType = runtime.ContentTypeProtobuf
	client := kubernetes.NewForConfigOrDie(config)

	if *lease == "" {
		run(context.Background(), config, client)
		return
	}
	leaderelection.RunOrDie(context.Background(), leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: corev1.NamespaceDefault, Name: *lease},
			Client:     client.CoordinationV1(),
			LockConfig: resourcelock.ResourceLockConfig{Identity: *lease},
		},
		LeaseDuration: 15 * time.Second,
		RenewDeadline: 10 * time.Second,
		RetryPeriod:   2 * time.Second,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(ctx context.Context) { run(ctx, config, client) },
			OnStoppedLeading: func() { klog.Fatal("lost the Lease") },
		},
	})
}

func run(ctx context.Context, config *rest.Config, client kubernetes.Interface) {
	pods := informers.NewSharedInformerFactory(client, 0).Core().V1().Pods().Informer()
	sets := dynamicinformer.NewDynamicSharedInformerFactory(dynamic.NewForConfigOrDie(config), 0).
		ForResource(setResource).Informer()
	scaler, err := newScaler(client, sets)
	if err != nil {
		klog.Fatalf("watching sets: %v", err)
	}

	go pods.RunWithContext(ctx)
	go sets.RunWithContext(ctx)
	if cache.WaitForCacheSync(ctx.Done(), pods.HasSynced, sets.HasSynced) {
		klog.Info("cache synced")
		scaler.run(ctx)
	}
}
