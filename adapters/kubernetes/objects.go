package kubernetes

import (
	"encoding/json"
	"time"
)

// These are the parts of Kubernetes' objects that Keeptime writes or reads. Only they are compared, so what a server
// adds is never seen as drift.

type metadata struct {
	Name              string            `json:"name,omitempty"`
	UID               string            `json:"uid,omitempty"`
	ResourceVersion   string            `json:"resourceVersion,omitempty"`
	CreationTimestamp time.Time         `json:"creationTimestamp,omitzero"`
	DeletionTimestamp time.Time         `json:"deletionTimestamp,omitzero"`
	Labels            map[string]string `json:"labels,omitempty"`
	Annotations       map[string]string `json:"annotations,omitempty"`
	Finalizers        []string          `json:"finalizers,omitempty"`
	OwnerReferences   []owner           `json:"ownerReferences,omitempty"`
}

type owner struct {
	APIVersion         string `json:"apiVersion"`
	Kind               string `json:"kind"`
	Name               string `json:"name"`
	UID                string `json:"uid"`
	Controller         bool   `json:"controller,omitempty"`
	BlockOwnerDeletion bool   `json:"blockOwnerDeletion,omitempty"`
}

type cronJob struct {
	APIVersion string      `json:"apiVersion"`
	Kind       string      `json:"kind"`
	Metadata   metadata    `json:"metadata"`
	Spec       cronJobSpec `json:"spec"`
	Status     struct {
		Active             json.RawMessage `json:"active,omitempty"`
		LastScheduleTime   time.Time       `json:"lastScheduleTime,omitzero"`
		LastSuccessfulTime time.Time       `json:"lastSuccessfulTime,omitzero"`
	} `json:"status,omitzero"`
}

type cronJobSpec struct {
	Schedule                   string `json:"schedule"`
	TimeZone                   string `json:"timeZone,omitempty"`
	Suspend                    bool   `json:"suspend"`
	ConcurrencyPolicy          string `json:"concurrencyPolicy"`
	StartingDeadlineSeconds    int64  `json:"startingDeadlineSeconds,omitempty"`
	SuccessfulJobsHistoryLimit int64  `json:"successfulJobsHistoryLimit"`
	FailedJobsHistoryLimit     int64  `json:"failedJobsHistoryLimit"`
	JobTemplate                struct {
		Metadata metadata `json:"metadata"`
		Spec     jobSpec  `json:"spec"`
	} `json:"jobTemplate"`
}

type jobSpec struct {
	BackoffLimit          *int64 `json:"backoffLimit,omitempty"` // nil is 6
	ActiveDeadlineSeconds int64  `json:"activeDeadlineSeconds,omitempty"`
	Parallelism           *int64 `json:"parallelism,omitempty"`
	Completions           *int64 `json:"completions,omitempty"`
	Suspend               bool   `json:"suspend,omitempty"`
	ManagedBy             string `json:"managedBy,omitempty"`
	TTL                   *int64 `json:"ttlSecondsAfterFinished,omitempty"` // Keeptime never sets it
	Template              struct {
		Metadata metadata `json:"metadata"`
		Spec     podSpec  `json:"spec"`
	} `json:"template"`
}

type podSpec struct {
	RestartPolicy                 string      `json:"restartPolicy"`
	ActiveDeadlineSeconds         int64       `json:"activeDeadlineSeconds,omitempty"`
	TerminationGracePeriodSeconds int64       `json:"terminationGracePeriodSeconds"`
	ServiceAccountName            string      `json:"serviceAccountName,omitempty"`
	ServiceAccount                string      `json:"serviceAccount,omitempty"` // the server's copy of it, which would bring back a removed one
	Containers                    []container `json:"containers"`
	Volumes                       []volume    `json:"volumes,omitempty"`
}

type container struct {
	Name                     string      `json:"name"`
	Image                    string      `json:"image"`
	ImagePullPolicy          string      `json:"imagePullPolicy,omitempty"`
	Command                  []string    `json:"command"`
	Args                     []string    `json:"args,omitempty"`
	WorkingDir               string      `json:"workingDir,omitempty"`
	Env                      []variable  `json:"env,omitempty"`
	EnvFrom                  []envSource `json:"envFrom,omitempty"`
	Resources                resources   `json:"resources,omitzero"`
	VolumeMounts             []mount     `json:"volumeMounts,omitempty"`
	TerminationMessagePolicy string      `json:"terminationMessagePolicy"`
}

type variable struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

type envSource struct {
	Prefix    string `json:"prefix,omitempty"`
	SecretRef struct {
		Name string `json:"name"`
	} `json:"secretRef"`
}

type resources struct {
	Requests map[string]string `json:"requests,omitempty"`
	Limits   map[string]string `json:"limits,omitempty"`
}

type volume struct {
	Name  string `json:"name"`
	Claim struct {
		Name     string `json:"claimName"`
		ReadOnly bool   `json:"readOnly,omitempty"`
	} `json:"persistentVolumeClaim"`
}

type mount struct {
	Name      string `json:"name"`
	MountPath string `json:"mountPath"`
	SubPath   string `json:"subPath,omitempty"`
	ReadOnly  bool   `json:"readOnly,omitempty"`
}

// batchJob is Kubernetes' Job: one run, with a Pod for each attempt.
type batchJob struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   metadata `json:"metadata"`
	Status     struct {
		Conditions []condition `json:"conditions"`
	} `json:"status,omitzero"`
}

type condition struct {
	Type, Status, Reason, Message string
	LastTransitionTime            time.Time
}

type pod struct {
	Metadata metadata
	Status   struct {
		Phase, Reason, Message string
		Conditions             []condition
		ContainerStatuses      []containerStatus
	}
}

type containerStatus struct {
	Name  string
	State containerState
}

type containerState struct {
	Waiting    struct{ Reason, Message string }
	Running    *struct{}
	Terminated *struct {
		ExitCode        int
		Reason, Message string
	}
}
