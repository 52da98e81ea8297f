package kubernetes

import (
	"bytes"
	"encoding/json"
	"time"
)

// These are the parts of Kubernetes' objects that Keeptime reads.

type metadata struct {
	Name, UID, ResourceVersion           string
	CreationTimestamp, DeletionTimestamp time.Time
	Generation                           int64 // counts the changes to the spec
	Labels, Annotations                  map[string]string
	Finalizers                           []string
	OwnerReferences                      []struct{ UID string }
}

type cronJob struct {
	Metadata metadata
	Spec     struct {
		Schedule, TimeZone      string
		Suspend                 bool
		StartingDeadlineSeconds int64
		JobTemplate             struct {
			Metadata metadata
			Spec     struct{ TTLSecondsAfterFinished *int64 }
		}
	}
	Status struct {
		LastScheduleTime time.Time
		Active           []struct{} // its unfinished Jobs
	}

	whole json.RawMessage // with the fields that the server and other people have added
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *cronJob) UnmarshalJSON(data []byte) error {
	type fieldsOnly cronJob
	c.whole = bytes.Clone(data)
	return json.Unmarshal(data, (*fieldsOnly)(c))
}

// batchJob is Kubernetes' Job: one run, with a Pod for each attempt.
type batchJob struct {
	Metadata metadata
	Status   struct {
		Conditions []condition
		Active     int // its unfinished Pods, even those that have lost our label
	}
}

type condition struct {
	Type, Status, Reason, Message string
	LastTransitionTime            time.Time
}

type event struct {
	InvolvedObject struct{ UID string }
	Message        string
	LastTimestamp  time.Time
}

type pod struct {
	Metadata metadata
	Status   struct {
		Phase, Reason, Message string
		ContainerStatuses      []struct {
			Name  string
			State containerState
		}
	}
}

type containerState struct {
	Waiting    struct{ Reason, Message string }
	Running    *struct{}
	Terminated *struct {
		ExitCode        int
		Reason, Message string
	}
}
