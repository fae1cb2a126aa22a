// Replay is a proxy for an API server that makes up the answers to lists and watches of all pods,
// so that a client can sync more of them than is practical to create.
//
// SIGUSR1 replaces a tenth of the copies, and ends every open watch of them as expired, which makes
// its client list again.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/signal"
	"syscall"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

var (
	kubeconfig = flag.String("kubeconfig", "", "the real API server")
	listen     = flag.String("listen", "127.0.0.1:8443", "where to serve")
	certFile   = flag.String("tls-cert-file", "", "the serving certificate")
	keyFile    = flag.String("tls-key-file", "", "its private key")
	podCount   = flag.Int("pods", 10000, "how many pods to serve")
	perService = flag.Int("pods-per-service", 20, "how many of them share a service_id")
	template   = flag.String("template", "", "a file with one pod as JSON")
	pages      = flag.String("pages", "", "a folder of pages to serve, in place of the template's copies")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	pods, err := newPodHandler()
	if err != nil {
		return err
	}
	proxy, err := newProxy(*kubeconfig)
	if err != nil {
		return fmt.Errorf("loading the kubeconfig: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /api/v1/pods", pods)
	if *pages != "" {
		mux.Handle("GET /api/v1/namespaces/{namespace}/pods", pods)
	}
	mux.Handle("/", proxy)

	stopped, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	expire := make(chan os.Signal, 1)
	signal.Notify(expire, syscall.SIGUSR1)

	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- http.ServeTLS(listener, mux, *certFile, *keyFile) }()
	log.Print("listening on ", listener.Addr())

	for {
		select {
		case <-expire:
			pods.moveOn()
		case err := <-failed:
			return err
		case <-stopped.Done():
			return nil
		}
	}
}

type podHandler interface {
	http.Handler
	moveOn()
}

func newPodHandler() (podHandler, error) {
	if *pages != "" {
		return pageServer{*pages}, nil
	}
	if *podCount < 0 || *perService < 1 {
		return nil, errors.New("--pods must be at least 0, and --pods-per-service at least 1")
	}
	pods, err := newPodServer(*template, *podCount, *perService)
	if err != nil {
		return nil, fmt.Errorf("loading the template: %w", err)
	}
	return pods, nil
}

// newProxy uses the kubeconfig's token only for requests that bring none of their own.
func newProxy(kubeconfig string) (http.Handler, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.DisableCompression = true // That is for the client to choose.
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.Transport, err = rest.TransportFor(config)
	return proxy, err
}
