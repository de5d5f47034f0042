package gate

import (
	"net/http"
	"time"

	"github.com/storetools/storetools/internal/jsonenc"
)

// A client that stalls holds its request or its answer in our memory. So unless
// the app's http.Server has timeouts of its own, each transfer gets a deadline
// that a slow mobile connection still meets.
const (
	patience       = 30 * time.Second
	bytesPerSecond = 32 << 10
)

func deadline(size int64) time.Time {
	return time.Now().Add(patience + time.Duration(size/bytesPerSecond)*time.Second)
}

func serverOf(r *http.Request) *http.Server {
	server, _ := r.Context().Value(http.ServerContextKey).(*http.Server)
	return server
}

// limitRead reports whether it set a deadline for the body of r.
func limitRead(w http.ResponseWriter, r *http.Request) bool {
	size := r.ContentLength
	if size < 0 {
		size = jsonenc.MaxBytes
	}
	server := serverOf(r)
	return server != nil && server.ReadTimeout <= 0 && http.NewResponseController(w).SetReadDeadline(deadline(size)) == nil
}

// Write sends data in answer to r, and gives up on a client that does not read it.
func Write(w http.ResponseWriter, r *http.Request, data []byte) (int, error) {
	setWriteDeadline(w, r, func() time.Time { return deadline(int64(len(data))) })
	if len(data) > Small {
		hold := answers.start(func() { _ = http.NewResponseController(w).SetWriteDeadline(time.Now()) })
		defer hold.Release()
		hold.grow(min(len(data), budgetBytes)) // As the newest, it is the last to be evicted.
	}
	return w.Write(data)
}

// Flush sends what has been written to a stream, which may then stay idle.
func Flush(w http.ResponseWriter, r *http.Request) error {
	err := http.NewResponseController(w).Flush()
	if err == nil {
		setWriteDeadline(w, r, func() time.Time { return time.Time{} })
	}
	return err
}

func setWriteDeadline(w http.ResponseWriter, r *http.Request, when func() time.Time) {
	if server := serverOf(r); server != nil && server.WriteTimeout <= 0 {
		_ = http.NewResponseController(w).SetWriteDeadline(when()) // not every ResponseWriter has deadlines
	}
}
