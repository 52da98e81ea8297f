package openclaw

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"keeptime/internal/base/text"
)

const (
	connectTimeout = 30 * time.Second
	jobsPerPage    = 200
	maxListings    = 10
)

// needsCLIError says why the direct transport cannot be used. It is returned only before a request is sent, so the
// request can safely be repeated through the CLI.
type needsCLIError string

func (n needsCLIError) Error() string { return string(n) }

// direct reaches the gateway over one WebSocket connection, which the first request opens.
type direct struct {
	options  Options
	protocol int
	pageSize int

	mu     sync.Mutex
	socket *socket
	scope  scope
}

func newDirect(options Options) *direct {
	return &direct{options: options, protocol: protocolVersion, pageSize: jobsPerPage}
}

func (*direct) name() string { return "direct" }

func (d *direct) close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.disconnect()
	return nil
}

func (d *direct) disconnect() {
	if d.socket != nil {
		d.socket.drop(net.ErrClosed)
	}
}

// listJobs reads all pages. It starts again if the jobs change between two pages, because a job could be missed.
func (d *direct) listJobs(ctx context.Context) ([]json.RawMessage, error) {
	for range maxListings {
		if jobs, consistent, err := d.listOnce(ctx); consistent || err != nil {
			return jobs, err
		}
	}
	return nil, fmt.Errorf("they changed during each of %d listings; try again", maxListings)
}

// listOnce reads the pages once. consistent is false if the jobs changed in the meantime.
func (d *direct) listOnce(ctx context.Context) (jobs []json.RawMessage, consistent bool, err error) {
	var soFar listing
	size := 0
	for {
		// Previews are off because the gateway would look up each job's destination for them.
		const query = `{"includeDisabled":true,"includeDeliveryPreviews":false,"limit":%d,"offset":%d}`
		reply, err := d.call(ctx, "cron.list", fmt.Appendf(nil, query, d.pageSize, len(soFar.Jobs)))
		if err != nil {
			return nil, false, err
		}
		page, err := decodeListing(reply)
		if err != nil {
			return nil, false, err
		}
		if size > 0 {
			if page.Revision != soFar.Revision {
				return nil, false, nil
			}
			page.Jobs = append(soFar.Jobs, page.Jobs...)
		}
		size += len(reply)
		if size > listingLimit {
			return nil, false, fmt.Errorf("the listing is larger than %s", text.Size(listingLimit))
		}
		// Stop at the last page or an empty one. Stop too if there is no revision to check the next page against.
		// In each case, all reports a listing that is incomplete.
		if !page.HasMore || page.Revision == "" || len(page.Jobs) == len(soFar.Jobs) {
			jobs, err := page.all()
			return jobs, true, err
		}
		soFar = page
	}
}

// call sends one request, and connects first if needed. It never repeats a request, because the gateway may have
// carried out one whose answer was lost.
func (d *direct) call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	needed := d.scopeFor(method)
	hasScope := d.scope == needed || d.scope == adminScope
	if !d.socket.isOpen() || !hasScope {
		d.disconnect()
		if err := d.connect(ctx, needed); err != nil {
			return nil, err
		}
	}
	ctx, cancel := withReplyLimit(ctx, replyTimeout)
	defer cancel()
	return d.socket.request(ctx, method, params)
}

// scopeFor returns the scope to connect with. A client that may write asks for admin even to list, so that its
// writes can use the same connection.
func (d *direct) scopeFor(method string) scope {
	switch {
	case d.options.ReadOnly:
		return readScope
	case method == "send":
		return sendScope
	}
	return adminScope
}

func (d *direct) connect(ctx context.Context, needed scope) (err error) {
	address := d.options.URL
	if address == "" {
		address, err = localAddress()
		if err != nil {
			return err
		}
	}
	if err := checkAddress(address); err != nil {
		return err
	}
	key, err := deviceKey(ctx, d.options.DeviceFile)
	if err != nil {
		return err
	}
	ctx, cancel := withReplyLimit(ctx, connectTimeout)
	defer cancel()
	s, err := dial(ctx, address)
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return fmt.Errorf("cannot reach the gateway: %w; %s", err, startAdvice)
	}
	login := credentials{protocol: d.protocol, token: d.options.Token, scope: needed, key: key}
	if err := login.handshake(ctx, s); err != nil {
		s.drop(err)
		return err
	}
	d.socket = s
	d.scope = needed
	return nil
}

func withReplyLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, errors.New("no answer from the gateway in "+text.Duration(limit)))
}
