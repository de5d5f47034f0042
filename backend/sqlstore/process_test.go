package sqlstore_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/rpc"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/internal/testutil"
)

// With this variable set, the test binary is a replica, which takes calls on
// its standard input until that closes.
const replicaVariable = "SQLSTORE_TEST_REPLICA"

func TestMain(m *testing.M) {
	if config := os.Getenv(replicaVariable); config == "" {
		m.Run()
	} else if err := serveReplica(config); err != nil {
		log.Fatal(err)
	}
}

type replicaConfig struct {
	Target         target
	WebhookTimeout time.Duration
	Market         marketConfig // if set, the replica only trades
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func serveReplica(configJSON string) error {
	var config replicaConfig
	if err := json.Unmarshal([]byte(configJSON), &config); err != nil {
		return err
	}
	ctx := context.Background()
	if config.Market != (marketConfig{}) {
		m, _, err := config.Market.open(ctx)
		if err = errors.Join(err, rpc.Register(&Replica{ctx: ctx, market: m})); err == nil {
			rpc.ServeConn(pipes{os.Stdin, os.Stdout})
		}
		return err
	}
	pool, err := sql.Open(config.Target.Driver, config.Target.DSN)
	if err != nil {
		return err
	}
	db, err := sqlstore.New(ctx, pool, &sqlstore.Options{Prefix: config.Target.Prefix})
	if err != nil {
		return err
	}
	store, err := newShop(db)
	if err != nil {
		return err
	}

	// An app adds its sample data at every start.
	_, err = store.Conversations().Start(ctx, conversation.Conversation{ID: "sample"})
	if errors.Is(err, conversation.ErrExists) {
		err = nil
	}
	err = errors.Join(err, store.OrderBook().Import(ctx, order.Order{Number: "1000", Shopper: "sample"}), rpc.Register(&Replica{ctx: ctx, store: store}))
	if err != nil {
		return err
	}
	go webhook.Deliver(ctx, db, &webhook.Options{
		AllowLoopback: true, Poll: 20 * time.Millisecond, Timeout: config.WebhookTimeout, Logger: slog.New(slog.DiscardHandler),
	})
	rpc.ServeConn(pipes{os.Stdin, os.Stdout})
	return nil
}

// Replica has the calls that a replica takes. Each answers with a string.
type Replica struct {
	ctx    context.Context
	store  *storetools.Store
	market market
	issuer paytest.Issuer
}

func (r *Replica) Add(args []string, cartID *string) error {
	c, err := session(r.store, args[0]).Edit(r.ctx, cart.Add(oneOfEach(args[1:]...)...))
	if err == nil {
		*cartID = c.ID
	}
	return err
}

func (r *Replica) Show(args []string, _ *string) error {
	_, err := session(r.store, args[0]).Show(r.ctx)
	return err
}

func (r *Replica) Replace(args []string, outcome *string) error {
	_, err := session(r.store, args[0]).Replace(r.ctx, "", oneOfEach(args[1:]...))
	*outcome = "replaced"
	if refusal, ok := errors.AsType[*cart.Refusal](err); ok && refusal.Code == cart.CodeStale {
		*outcome, err = "stale", nil
	}
	return err
}

func (r *Replica) Open(variants []string, id *string) (err error) {
	*id, err = openCheckout(r.ctx, r.store, variants...)
	return err
}

// Pay takes a checkout and an idempotency key, and answers with the order's
// number, if there is an order.
func (r *Replica) Pay(args []string, number *string) (err error) {
	call := idempotency.Call{Key: args[1], Args: args[0]}
	*number, err = idempotency.Do(r.ctx, idempotency.NewBook(r.store.Records, r.store.Shop.ID), call, func(ctx context.Context, _ string) (string, idempotency.Outcome, error) {
		c, err := pay(ctx, r.store, args[0], paytest.Approve)
		if err != nil || c.Order == nil {
			return "", idempotency.Unknown, err
		}
		return c.Order.Number, idempotency.Done, nil
	})
	return err
}

// PayAndHang answers once the money is taken, and never places the order.
func (r *Replica) PayAndHang(args []string, _ *string) error {
	store, done := *r.store, make(chan error)
	store.Payments = hangingGateway{store.Payments, done}
	go func() {
		_, err := pay(r.ctx, &store, args[0], paytest.Approve)
		done <- errors.Join(errors.New("no charge was made"), err)
	}()
	return <-done
}

type hangingGateway struct {
	checkout.Gateway
	charged chan<- error
}

func (g hangingGateway) Charge(ctx context.Context, c checkout.Charge) (string, error) {
	_, err := g.Gateway.Charge(ctx, c)
	g.charged <- err
	select {}
}

func (r *Replica) Claim(args []string, outcome *string) error {
	_, card, err := approval.NewService(r.store.Records, &r.issuer, "", nil).Claim(r.ctx, "ada", args[0])
	*outcome = fmt.Sprint("card: ", card != nil)
	return err
}

func (r *Replica) CardsIssued(_ []string, n *string) error {
	*n = fmt.Sprint(r.issuer.Calls())
	return nil
}

// Post takes a conversation and a message's id.
func (r *Replica) Post(args []string, _ *string) error {
	_, err := r.store.Conversations().Post(r.ctx, args[0], conversation.Message{ID: args[1], From: conversation.FromCustomer, Text: args[1]})
	return err
}

// A process is a running replica.
type process struct {
	client *rpc.Client
	kill   func() // as kill -9 does; it returns once the process is gone
}

func startProcess(t *testing.T, config replicaConfig) *process {
	cmd := exec.Command(testutil.Must(os.Executable())(t))
	cmd.Env = append(os.Environ(), replicaVariable+"="+string(testutil.Must(json.Marshal(config))(t)), "GORACE=halt_on_error=1")
	cmd.Stderr = os.Stderr
	conn := pipes{testutil.Must(cmd.StdoutPipe())(t), testutil.Must(cmd.StdinPipe())(t)}
	testutil.Check(t, cmd.Start())
	p := &process{rpc.NewClient(conn), sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // which reports the signal
	})}
	t.Cleanup(p.kill)
	return p
}

func (p *process) call(method string, args ...string) (answer string, err error) {
	err = p.client.Call("Replica."+method, args, &answer)
	return answer, err
}

// An inbox receives webhooks about messages.
type inbox struct {
	url string

	mu    sync.Mutex
	times map[string]int // by message id
}

func newInbox(t *testing.T, status int) *inbox {
	in := &inbox{times: map[string]int{}}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event conversation.Event
		if json.NewDecoder(r.Body).Decode(&event) != nil {
			return // its sender was killed
		}
		in.mu.Lock()
		defer in.mu.Unlock()
		in.times[event.Data.Message.ID]++
		w.WriteHeader(status)
	}))
	server.Config.SetKeepAlivesEnabled(false) // an idle connection would stop a synctest clock
	server.Start()
	t.Cleanup(server.Close)
	in.url = server.URL
	return in
}

func (in *inbox) subscribe(t *testing.T, store *storetools.Store) {
	testutil.Must(store.Conversations().Webhooks().Add(t.Context(), in.url, []webhook.EventType{webhook.MessageCreated}, &webhook.Options{AllowLoopback: true}))(t)
}

// await returns how often each message has come, once n have or a minute is up.
func (in *inbox) await(n int) map[string]int {
	for end := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		in.mu.Lock()
		times := maps.Clone(in.times)
		in.mu.Unlock()
		if len(times) >= n || time.Now().After(end) {
			return times
		}
	}
}
