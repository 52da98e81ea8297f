package hosttest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"keeptime/adapters"
)

func memorySubject() Subject {
	memory := &Memory{}
	memory.Put(adapters.Installed{Job: adapters.Job{Key: "foreign:main:plain"}})
	return Subject{
		Host: memory, Supervises: true, Agent: "main", Delivery: adapters.Delivery{Channel: "team", To: "ops"},
		Foreign: func(t *testing.T) string {
			listing, err := memory.List(t.Context(), "")
			if err != nil {
				t.Fatal(err)
			}
			return fmt.Sprint(listing)
		},
		Tamper: func(_ *testing.T, job adapters.Installed) {
			job.Disabled = true
			job.Deviations = []adapters.Difference{{Field: "name", Old: "edited", New: "plain"}}
			memory.Put(job)
		},
		Duplicate: func(_ *testing.T, job adapters.Installed) { memory.Put(adapters.Installed{Job: job.Job}) },
	}
}

func TestMemoryConforms(t *testing.T) { Run(t, memorySubject()) }

// limitedHost is no Executor, and refuses prompts, accounts and delivery to the owner.
type limitedHost struct{ adapters.Host }

func (limitedHost) Normalize(job adapters.Job) (adapters.Job, error) {
	if job.Prompt != "" || job.Delivery.Account != "" || job.Delivery.Owner {
		return job, errors.ErrUnsupported
	}
	return job, nil
}

func TestAHostMayRefuseWhatItCannotDo(t *testing.T) {
	subject := memorySubject()
	subject.Host = limitedHost{subject.Host}
	Run(t, subject)
}

func TestUnsetFieldsLooksInsideNestedStructs(t *testing.T) {
	type inner struct{ Set, Unset string }
	value := struct {
		List    []string
		Nested  inner
		Pointer *inner
	}{Nested: inner{Set: "x"}, Pointer: &inner{Set: "x"}}
	want := []string{"v.List", "v.Nested.Unset", "v.Pointer.Unset"}
	if got := unsetFields(reflect.ValueOf(value), "v"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
