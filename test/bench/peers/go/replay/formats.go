package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

// A format encodes the pieces of lists and watches as the API server does.
type format interface {
	contentTypes() (list, watch string)
	// item encodes a pod as a member of a list.
	item(pod *corev1.Pod) []byte
	// list returns what goes before, between and after items of this total size.
	list(meta metav1.ListMeta, itemBytes int) (head []byte, separator, tail string)
	event(eventType watch.EventType, object message) []byte
}

// A message is a built-in object with its kind filled in.
type message interface {
	runtime.Object
	Marshal() ([]byte, error)
}

// must is for encoding built-in types, which does not fail.
func must(encoded []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return encoded
}

type jsonFormat struct{}

func (jsonFormat) contentTypes() (string, string) {
	return runtime.ContentTypeJSON, runtime.ContentTypeJSON
}

func (jsonFormat) item(pod *corev1.Pod) []byte {
	kindless := *pod
	kindless.TypeMeta = metav1.TypeMeta{}
	return must(json.Marshal(&kindless))
}

func (jsonFormat) list(meta metav1.ListMeta, _ int) ([]byte, string, string) {
	const head = `{"kind":"PodList","apiVersion":"v1","metadata":%s,"items":[`
	return fmt.Appendf(nil, head, must(json.Marshal(meta))), ",", "]}\n"
}

func (jsonFormat) event(eventType watch.EventType, object message) []byte {
	return fmt.Appendf(nil, `{"type":%q,"object":%s}`+"\n", eventType, must(json.Marshal(object)))
}

type protobufFormat struct{}

func (protobufFormat) contentTypes() (string, string) {
	return runtime.ContentTypeProtobuf, runtime.ContentTypeProtobuf + ";stream=watch"
}

func (protobufFormat) item(pod *corev1.Pod) []byte {
	return field(2, must(pod.Marshal()))
}

func (protobufFormat) list(meta metav1.ListMeta, itemBytes int) ([]byte, string, string) {
	metadata := field(1, must(meta.Marshal()))
	return append(envelope("PodList", len(metadata)+itemBytes), metadata...), "", ""
}

func (protobufFormat) event(eventType watch.EventType, object message) []byte {
	body := must(object.Marshal())
	raw := append(envelope(object.GetObjectKind().GroupVersionKind().Kind, len(body)), body...)
	event := metav1.WatchEvent{Type: string(eventType), Object: runtime.RawExtension{Raw: raw}}
	frame := must(event.Marshal())
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(frame))), frame...)
}

// envelope returns the start of a runtime.Unknown, up to its body of the given size.
func envelope(kind string, size int) []byte {
	typeMeta := runtime.TypeMeta{APIVersion: "v1", Kind: kind}
	return slices.Concat([]byte("k8s\x00"), field(1, must(typeMeta.Marshal())), fieldHead(2, size))
}

func field(number protowire.Number, value []byte) []byte {
	return append(fieldHead(number, len(value)), value...)
}

func fieldHead(number protowire.Number, size int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.BytesType), uint64(size))
}
