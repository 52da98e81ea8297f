package adapters

import "context"

// A Host may also implement Executor, io.Closer and any of the interfaces in this file.

// Sender is a host that has its own ways to reach people.
type Sender interface {
	// Send delivers one message now, outside any job.
	Send(ctx context.Context, to Delivery, message string) error
}

// HeartbeatChecker is a host whose agents have a heartbeat of their own.
type HeartbeatChecker interface {
	// CheckHeartbeat says what is wrong with the agent's heartbeat, and the command that fixes it. Both are "" if all
	// is well.
	CheckHeartbeat(ctx context.Context, agent string) (wrong, command string, err error)
}

// TransportReporter is a host that can be reached in more than one way.
type TransportReporter interface {
	// Transport names the way in use. If that is not the preferred one, fallback says why.
	Transport() (name, fallback string)
}

// TokenHolder is a host that is reached with a secret.
type TokenHolder interface {
	// TokenDigest tells tokens apart without revealing them.
	TokenDigest() string
}
