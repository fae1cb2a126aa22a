package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

const (
	bufferBytes  = 64 << 10
	minGzipBytes = 128 << 10 // The API server's threshold.
)

var podType = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}

// An encoding is a format, with the template encoded in it as a list item and as an event.
type encoding struct {
	format
	listed, added stencil
}

// podServer answers lists and watches of pods. It ignores selectors.
type podServer struct {
	count, perService int
	json, protobuf    encoding
	replaced          atomic.Int64 // so many pods have come and gone

	mutex   sync.Mutex
	expired chan struct{} // closed, and replaced, to end the open watches
}

func newPodServer(template string, count, perService int) (*podServer, error) {
	text, err := os.ReadFile(template)
	if err != nil {
		return nil, err
	}
	pod := &corev1.Pod{TypeMeta: podType}
	if err := json.Unmarshal(text, pod); err != nil {
		return nil, err
	}
	marks := placeholders(identityOf(0, perService))
	marks.applyTo(pod)
	encode := func(f format) encoding {
		return encoding{f, newStencil(f.item(pod), marks), newStencil(f.event(watch.Added, pod), marks)}
	}
	return &podServer{
		count:      count,
		perService: perService,
		json:       encode(jsonFormat{}),
		protobuf:   encode(protobufFormat{}),
		expired:    make(chan struct{}),
	}, nil
}

// write writes the pods from the first up to the end, counted among those that are there now.
func (s *podServer) write(w io.Writer, from stencil, first, end int, separator string) {
	replaced := int(s.replaced.Load())
	from.write(w, replaced+first, replaced+end, s.perService, separator)
}

// moveOn replaces a tenth of the services, unseen by any watch.
func (s *podServer) moveOn() {
	s.replaced.Add(int64(s.count / s.perService / 10 * s.perService))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	close(s.expired)
	s.expired = make(chan struct{})
}

func (s *podServer) nextExpiry() <-chan struct{} {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.expired
}

func (s *podServer) resourceVersion() string {
	return strconv.Itoa(firstVersion + int(s.replaced.Load()) + s.count)
}

func (s *podServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	enc := s.json
	if strings.HasPrefix(r.Header.Get("Accept"), runtime.ContentTypeProtobuf) {
		enc = s.protobuf
	}
	serve := s.list
	if isSet(r, "watch") {
		serve = s.watch
	}
	if err := serve(w, r, enc); err != nil {
		log.Printf("cannot serve %s: %v", r.URL, err)
	}
}

func isSet(r *http.Request, parameter string) bool {
	set, _ := strconv.ParseBool(r.FormValue(parameter))
	return set
}

// page returns the numbers of the first pod that r asks for and of the one after the last.
func (s *podServer) page(r *http.Request) (first, end int, err error) {
	first, err = strconv.Atoi(cmp.Or(r.FormValue("continue"), "0"))
	if err != nil || first < 0 || first > s.count {
		return 0, 0, errors.New("invalid continue token")
	}
	limit, err := strconv.Atoi(cmp.Or(r.FormValue("limit"), "0"))
	if err != nil {
		return 0, 0, errors.New("invalid limit")
	}
	// The API server, too, ignores the limit of a list that accepts any version.
	if limit <= 0 || r.FormValue("resourceVersion") == "0" {
		return first, s.count, nil
	}
	return first, first + min(limit, s.count-first), nil
}

func (s *podServer) list(w http.ResponseWriter, r *http.Request, enc encoding) error {
	first, end, err := s.page(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return err
	}
	meta := metav1.ListMeta{ResourceVersion: s.resourceVersion()}
	if end < s.count {
		meta.Continue = strconv.Itoa(end)
	}
	size := (end - first) * len(enc.listed.encoded)
	head, separator, tail := enc.list(meta, size)

	contentType, _ := enc.contentTypes()
	w.Header().Set("Content-Type", contentType)
	buffered := bufio.NewWriterSize(w, bufferBytes)
	var body io.Writer = buffered
	finish := buffered.Flush
	if size >= minGzipBytes && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		zipped, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed)
		body = zipped
		finish = func() error { return cmp.Or(zipped.Close(), buffered.Flush()) }
	}

	// These writers keep their first error, and finish returns it.
	body.Write(head)
	s.write(body, enc.listed, first, end, separator)
	io.WriteString(body, tail)
	if err := finish(); err != nil {
		return err
	}
	if end == s.count {
		log.Print("list served")
	}
	return nil
}

func (s *podServer) watch(w http.ResponseWriter, r *http.Request, enc encoding) error {
	expired := s.nextExpiry()
	_, contentType := enc.contentTypes()
	w.Header().Set("Content-Type", contentType)

	lists := isSet(r, "sendInitialEvents")
	if lists {
		if err := s.writeInitialEvents(w, enc); err != nil {
			return err
		}
	}
	if err := http.NewResponseController(w).Flush(); err != nil {
		return err
	}
	if lists {
		log.Print("list served")
	}

	select {
	case <-r.Context().Done():
		return nil
	case <-expired:
		status := apierrors.NewResourceExpired("too old resource version").Status()
		status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
		_, err := w.Write(enc.event(watch.Error, &status))
		return err
	}
}

func (s *podServer) writeInitialEvents(w io.Writer, enc encoding) error {
	bookmark := &corev1.Pod{TypeMeta: podType, ObjectMeta: metav1.ObjectMeta{
		ResourceVersion: s.resourceVersion(),
		Annotations:     map[string]string{metav1.InitialEventsAnnotationKey: "true"},
	}}
	buffered := bufio.NewWriterSize(w, bufferBytes)
	s.write(buffered, enc.added, 0, s.count, "")
	buffered.Write(enc.event(watch.Bookmark, bookmark))
	return buffered.Flush()
}
