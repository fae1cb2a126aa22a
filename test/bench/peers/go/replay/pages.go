package main

import (
	"cmp"
	"net/http"
	"os"
	"time"
)

// pageServer answers a list of pods with the files of a folder, which hold its pages as gzipped JSON.
// The first is "0.gz", and a continue token names the next. Its watches stay silent.
type pageServer struct{ folder string }

func (s pageServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch {
	case isSet(r, "watch"):
		stayOpen(w, r)
	case r.FormValue("fieldSelector") != "":
		// After a slow list, Coracle looks up the newest pod to check for a restore.
		s.serveFile(w, r, "newest")
	default:
		s.serveFile(w, r, cmp.Or(r.FormValue("continue"), "0"))
	}
}

func (s pageServer) serveFile(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Content-Encoding", "gzip")
	http.ServeFileFS(w, r, os.DirFS(s.folder), name+".gz")
}

func stayOpen(w http.ResponseWriter, r *http.Request) {
	timeout, err := time.ParseDuration(r.FormValue("timeoutSeconds") + "s")
	if err != nil {
		http.Error(w, "invalid timeoutSeconds", http.StatusBadRequest)
		return
	}
	http.NewResponseController(w).Flush()
	select {
	case <-r.Context().Done():
	case <-time.After(timeout):
	}
}

func (pageServer) moveOn() {}
