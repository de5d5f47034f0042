package sqlstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/record"
)

// sqlite has one lock, on the whole file, which an update takes as it begins.
type sqlite struct {
	takeLock, selectOne, selectMany, upsert, remove string
}

func newSQLite(prefix string) *sqlite {
	table := prefix + "records"
	return &sqlite{
		// BeginTx cannot say BEGIN IMMEDIATE, but a write of no rows does as much.
		takeLock:   `DELETE FROM ` + prefix + `format WHERE 0`,
		selectOne:  `SELECT key, value, expires FROM ` + table + ` WHERE key = ?`,
		selectMany: `SELECT key, value, expires FROM ` + table + ` WHERE key IN (SELECT value FROM json_each(?))`,
		upsert:     `INSERT INTO ` + table + ` VALUES (?, ?, ?)%s ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires = excluded.expires`,
		remove:     `DELETE FROM ` + table + ` WHERE key IN (?%s)`,
	}
}

// configure turns on the write-ahead log, with which readers wait for no one.
func (*sqlite) configure(ctx context.Context, pool *sql.DB) error {
	var mode string
	if err := pool.QueryRowContext(ctx, "PRAGMA journal_mode = WAL").Scan(&mode); err != nil {
		return err
	}
	if mode != "wal" && pool.Stats().MaxOpenConnections != 1 {
		return errors.New("each connection to an in-memory or temporary SQLite database has its own; name a file, or call SetMaxOpenConns(1)")
	}
	return nil
}

func (*sqlite) writers(int) int                  { return 1 }
func (*sqlite) key(key string) any               { return key }
func (*sqlite) columnTypes() (key, value string) { return "TEXT", "BLOB" }
func (*sqlite) skipLocked() string               { return "" }

// Of two migrations at once, one meets a conflict at its first write.
func (*sqlite) beginMigration(ctx context.Context, pool *sql.DB) (*sql.Tx, error) {
	return pool.BeginTx(ctx, nil)
}

func (s *sqlite) begin(ctx context.Context, pool *sql.DB) (*sql.Tx, error) {
	return beginWith(ctx, pool, nil, s.takeLock)
}

func (s *sqlite) read(keys []string) statement {
	if len(keys) == 1 {
		return stmt(s.selectOne, keys[0])
	}
	list, _ := json.Marshal(keys) // strings always encode
	return stmt(s.selectMany, string(list))
}

func (s *sqlite) lock(keys []string, _ bool) statement { return s.read(keys) }

func (*sqlite) swap([]swap) statement { return statement{} }

func (s *sqlite) write(records []record.Record, _ bool) (statements []statement) {
	// A driver may take quadratic time to bind a long list of arguments.
	for batch := range slices.Chunk(records, 32) {
		var removed, stored []any
		for _, r := range batch {
			if len(r.Value) == 0 {
				removed = append(removed, r.Key)
			} else {
				stored = append(stored, r.Key, r.Value, expiresColumn(r))
			}
		}
		if len(removed) > 0 {
			statements = append(statements, stmt(fmt.Sprintf(s.remove, strings.Repeat(", ?", len(removed)-1)), removed...))
		}
		if len(stored) > 0 {
			statements = append(statements, stmt(fmt.Sprintf(s.upsert, strings.Repeat(", (?, ?, ?)", len(stored)/3-1)), stored...))
		}
	}
	return statements
}
