package sqlstore_test

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func TestBehindPgBouncer(t *testing.T) {
	url := os.Getenv("STORETOOLS_PGBOUNCER")
	if url == "" {
		t.Skip("needs PgBouncer in transaction mode, in front of STORETOOLS_POSTGRES: set STORETOOLS_PGBOUNCER to its URL")
	}
	for name, dsn := range map[string]string{"no setting": url, "unnamed statements": catalog.WithParam(url, "default_query_exec_mode", "exec")} {
		pooled := func(t *testing.T) target { return target{"pgx", dsn, newPostgres(t).Prefix} }
		t.Run(name, func(t *testing.T) {
			backendtest.RunRecords(t, func(t *testing.T) record.DB { return pooled(t).open(t) })
		})
		t.Run(name+"/replicas", func(t *testing.T) {
			at := pooled(t)
			testutil.Together(t, 8, func(replica int) error {
				db, err := sqlstore.New(t.Context(), at.pool(t), &sqlstore.Options{Prefix: at.Prefix})
				for i := 0; i < 20 && err == nil; i++ {
					_, err = db.List(t.Context(), record.Range{Limit: 3})
					err = errors.Join(err, increment(t, db, fmt.Sprint(replica)), increment(t, db, "all"))
				}
				return err
			})
			testutil.Equal(t, "increments", []int{160, 20}, []int{count(t, at.open(t), "all"), count(t, at.open(t), "7")})
		})
	}
}
