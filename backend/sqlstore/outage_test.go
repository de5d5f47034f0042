package sqlstore_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/testutil"
)

type linkState int32

const (
	linkUp        linkState = iota
	linkClosed              // as when the server stops
	linkSilent              // as when the network drops packets
	linkCutCommit           // the answer to a write is lost
)

// A link stands between a pool and the test's PostgreSQL, to break on demand.
type link struct {
	state atomic.Int32
	conns sync.Map
}

func (l *link) is(s linkState) bool { return l.state.Load() == int32(s) }

func (l *link) set(s linkState) {
	if l.state.Store(int32(s)); s == linkClosed {
		l.conns.Range(func(conn, _ any) bool { conn.(net.Conn).Close(); return true })
	}
}

// behindLink returns at as it is reached through a link.
func behindLink(t *testing.T, at target) (target, *link) {
	config := testutil.Must(pgconn.ParseConfig(at.DSN))(t)
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	listener := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	l := &link{}
	t.Cleanup(func() { listener.Close(); l.set(linkClosed) })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			l.conns.Store(client, nil)
			go l.serve(client, network, address)
		}
	}()
	through := url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: listener.Addr().String(), Path: config.Database, RawQuery: "sslmode=disable"}
	return target{at.Driver, through.String(), at.Prefix}, l
}

func (l *link) serve(client net.Conn, network, address string) {
	defer client.Close()
	if l.is(linkClosed) {
		return
	}
	server, err := net.Dial(network, address)
	if err != nil {
		return
	}
	defer server.Close()
	go l.relay(server, client) // the client's hanging up is not passed on
	l.relay(client, server)
}

func (l *link) relay(to io.Writer, from io.Reader) {
	buffer := make([]byte, 1<<16)
	for {
		n, err := from.Read(buffer)
		if err != nil || l.is(linkClosed) || l.is(linkCutCommit) && bytes.Contains(buffer[:n], []byte("INSERT 0 1\x00")) {
			return
		}
		if !l.is(linkSilent) {
			_, _ = to.Write(buffer[:n])
		}
	}
}

func wantUnavailable(t *testing.T, err error, publicly string) {
	t.Helper()
	var public interface{ Public() string }
	if !errors.Is(err, sqlstore.ErrUnavailable) || !errors.As(err, &public) || !strings.Contains(public.Public(), publicly) {
		t.Errorf("got %v, want ErrUnavailable, with %q for the model", err, publicly)
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v passes for the end of the caller's context", err)
	}
}

func TestOutage(t *testing.T) {
	t.Parallel()
	for name, outage := range map[string]linkState{"stopped": linkClosed, "silent": linkSilent} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			at, l := behindLink(t, newPostgres(t))
			var log strings.Builder
			db := testutil.Must(sqlstore.New(t.Context(), at.pool(t), &sqlstore.Options{
				Prefix: at.Prefix, Timeout: time.Second, Logger: slog.New(slog.NewTextHandler(&log, nil)),
			}))(t)
			testutil.Check(t, increment(t, db, "n"))

			l.set(outage)
			testutil.Together(t, 20, func(int) error {
				wantUnavailable(t, increment(t, db, "n"), "unavailable")
				return nil
			})
			_, err := db.Get(t.Context(), "n")
			wantUnavailable(t, err, "unavailable")

			l.set(linkUp)
			testutil.Check(t, increment(t, db, "n"))
			testutil.Equal(t, "count", 2, count(t, db, "n"))
			testutil.Equal(t, "lines logged", []int{1, 1}, []int{strings.Count(log.String(), "failed\" error="), strings.Count(log.String(), "is back")})
		})
	}
}

func TestRestartGoesUnnoticed(t *testing.T) {
	at, l := behindLink(t, newPostgres(t))
	pool := at.pool(t)
	pool.SetMaxIdleConns(16)
	db := testutil.Must(sqlstore.New(t.Context(), pool, &sqlstore.Options{Prefix: at.Prefix}))(t)
	testutil.Together(t, 30, func(int) error { return increment(t, db, "n") })
	l.set(linkClosed)
	l.set(linkUp)
	testutil.Check(t, increment(t, db, "n"))
	testutil.Equal(t, "count", 31, count(t, db, "n"))
}

func TestLostCommitIsNotRepeated(t *testing.T) {
	at, l := behindLink(t, newPostgres(t))
	db := testutil.Must(sqlstore.New(t.Context(), at.pool(t), &sqlstore.Options{Prefix: at.Prefix, Logger: slog.New(slog.DiscardHandler)}))(t)
	l.set(linkCutCommit)
	wantUnavailable(t, increment(t, db, "n"), "did not confirm")
	testutil.Equal(t, "count", 1, count(t, db, "n"))
}

func TestCutOffReplicaLosesItsLocks(t *testing.T) {
	t.Parallel()
	at := newPostgres(t)
	far, l := behindLink(t, at)
	db := testutil.Must(sqlstore.New(t.Context(), far.pool(t), &sqlstore.Options{Prefix: at.Prefix, Timeout: time.Second, Logger: slog.New(slog.DiscardHandler)}))(t)
	other := at.open(t)
	runs := 0
	err := db.Update(t.Context(), func(tx record.Tx) error {
		_, err := tx.Get(t.Context(), "n")
		if runs++; runs == 2 { // the first was overtaken, so this one holds the lock
			l.set(linkSilent) // not even a ROLLBACK arrives
		}
		testutil.Check(t, increment(t, other, "n"))
		return errors.Join(err, record.Save(tx, "n", 10, 0))
	})
	wantUnavailable(t, err, "unavailable")
	testutil.Equal(t, "count", 2, count(t, other, "n"))
}

func TestLockedFileFailsAndRecovers(t *testing.T) {
	t.Parallel()
	at := newSQLite(t)
	db := testutil.Must(sqlstore.New(t.Context(), at.pool(t), &sqlstore.Options{Timeout: time.Second, Logger: slog.New(slog.DiscardHandler)}))(t)
	app := testutil.Must(at.pool(t).Begin())(t)
	testutil.Must(app.Exec("CREATE TABLE app (id INTEGER)"))(t)
	wantUnavailable(t, increment(t, db, "n"), "unavailable")
	testutil.Equal(t, "count, read beside the lock", 0, count(t, db, "n"))
	testutil.Check(t, app.Commit())
	testutil.Check(t, increment(t, db, "n"))
}

func TestLongQueueIsNoFailure(t *testing.T) {
	t.Parallel()
	db := testutil.Must(sqlstore.New(t.Context(), newSQLite(t).pool(t), &sqlstore.Options{Timeout: time.Second}))(t)
	testutil.Together(t, 25, func(int) error {
		return db.Update(t.Context(), func(record.Tx) error { time.Sleep(50 * time.Millisecond); return nil })
	})
}
