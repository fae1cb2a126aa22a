package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// firstVersion is the first pod's resourceVersion. Those after it have as many digits.
const firstVersion = 100_000_000

// The fields in which pods differ.
const (
	serviceID = iota
	serviceAlias
	ownerUID
	podName
	podUID
	podVersion
	fieldCount
)

// An identity holds one pod's value of each field. A field is as wide in every pod, so one value
// can overwrite another in encoded bytes, even inside protobuf's length prefixes.
type identity [fieldCount]string

func identityOf(number, perService int) identity {
	service := sha256.Sum256(fmt.Appendf(nil, "service %d", number/perService))
	pod := sha256.Sum256(fmt.Appendf(nil, "pod %d", number))
	id := hex.EncodeToString(service[:16])
	digits := len(strconv.Itoa(perService - 1))
	return identity{
		serviceID:    id,
		serviceAlias: id[len(id)-8:],
		ownerUID:     uuid(service[16:]),
		podName:      fmt.Sprintf("%s-%0*d", id, digits, number%perService),
		podUID:       uuid(pod[:16]),
		podVersion:   strconv.Itoa(firstVersion + number),
	}
}

func uuid(b []byte) string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// placeholders returns an identity as wide as like, whose values can be found in an encoded pod.
func placeholders(like identity) (marks identity) {
	for field, value := range like {
		marks[field] = "@" + strings.Repeat(string(rune('A'+field)), len(value)-2) + "@"
	}
	return marks
}

func (id identity) applyTo(pod *corev1.Pod) {
	pod.Name = id[podName]
	pod.UID = types.UID(id[podUID])
	pod.ResourceVersion = id[podVersion]
	metav1.SetMetaDataLabel(&pod.ObjectMeta, "service_id", id[serviceID])
	metav1.SetMetaDataLabel(&pod.ObjectMeta, "service_alias", id[serviceAlias])
	if len(pod.OwnerReferences) == 0 {
		return
	}
	// managedFields names an owner reference by its UID.
	owner := &pod.OwnerReferences[0]
	for _, entry := range pod.ManagedFields {
		if fields := entry.FieldsV1; fields != nil {
			fields.SetRawString(strings.ReplaceAll(fields.GetRawString(), string(owner.UID), id[ownerUID]))
		}
	}
	owner.Name = id[serviceID]
	owner.UID = types.UID(id[ownerUID])
}

// A stencil is an encoded pod, and the places in it that an identity fills.
type stencil struct {
	encoded []byte
	holes   []hole
}

type hole struct{ offset, field int }

func newStencil(encoded []byte, marks identity) stencil {
	s := stencil{encoded: encoded}
	for field, mark := range marks {
		for offset := range encoded {
			if bytes.HasPrefix(encoded[offset:], []byte(mark)) {
				s.holes = append(s.holes, hole{offset, field})
			}
		}
	}
	return s
}

// write writes the pods numbered from first up to, but not including, end.
func (s stencil) write(w io.Writer, first, end, perService int, separator string) error {
	buffer := append(bytes.Clone(s.encoded), separator...)
	for number := first; number < end; number++ {
		id := identityOf(number, perService)
		for _, hole := range s.holes {
			copy(buffer[hole.offset:], id[hole.field])
		}
		if number == end-1 {
			buffer = buffer[:len(s.encoded)]
		}
		if _, err := w.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}
