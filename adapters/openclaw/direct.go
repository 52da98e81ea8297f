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
	mostListings   = 10
)

// needsCLI says why the direct transport cannot serve. It comes before any request was made.
type needsCLI string

func (n needsCLI) Error() string { return string(n) }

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
	d.hangUp()
	return nil
}

func (d *direct) hangUp() {
	if d.socket != nil {
		d.socket.drop(net.ErrClosed)
	}
}

// listJobs starts again whenever the jobs change between two pages, which could hide one.
func (d *direct) listJobs(ctx context.Context) ([]json.RawMessage, error) {
	for range mostListings {
		if jobs, steady, err := d.listOnce(ctx); steady || err != nil {
			return jobs, err
		}
	}
	return nil, fmt.Errorf("they changed during each of %d listings; try again", mostListings)
}

func (d *direct) listOnce(ctx context.Context) (jobs []json.RawMessage, steady bool, err error) {
	var whole listing
	for size := 0; ; {
		// A preview costs the gateway a look-up of each job's destination.
		const query = `{"includeDisabled":true,"includeDeliveryPreviews":false,"limit":%d,"offset":%d}`
		reply, err := d.call(ctx, "cron.list", fmt.Appendf(nil, query, d.pageSize, len(whole.Jobs)))
		if err != nil {
			return nil, false, err
		}
		page, err := decodeListing(reply)
		if err != nil {
			return nil, false, err
		}
		if size > 0 {
			if page.Revision != whole.Revision {
				return nil, false, nil
			}
			page.Jobs = append(whole.Jobs, page.Jobs...)
		}
		if size += len(reply); size > listingLimit {
			return nil, false, fmt.Errorf("the listing is larger than %s", text.Size(listingLimit))
		}
		// Pages with no revision cannot be shown to belong together.
		if !page.HasMore || page.Revision == "" || len(page.Jobs) == len(whole.Jobs) {
			jobs, err := page.all()
			return jobs, true, err
		}
		whole = page
	}
}

// call never repeats a request: one whose answer was lost may have been carried out.
func (d *direct) call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if needed := d.scopeFor(method); !d.socket.isOpen() || d.scope != needed && d.scope != adminScope {
		d.hangUp()
		if err := d.connect(ctx, needed); err != nil {
			return nil, err
		}
	}
	ctx, cancel := within(ctx, replyTimeout)
	defer cancel()
	return d.socket.request(ctx, method, params)
}

// scopeFor looks ahead: a run that may write lists first, and keeps that connection.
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
		if address, err = localAddress(); err != nil {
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
	ctx, cancel := within(ctx, connectTimeout)
	defer cancel()
	s, err := dial(ctx, address)
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return fmt.Errorf("cannot reach the gateway: %w; %s", err, startAdvice)
	}
	if err := (credentials{d.protocol, d.options.Token, needed, key}).handshake(ctx, s); err != nil {
		s.drop(err)
		return err
	}
	d.socket, d.scope = s, needed
	return nil
}

func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, errors.New("no answer from the gateway in "+text.Duration(limit)))
}
