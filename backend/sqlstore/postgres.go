package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"hash/crc32"
	"strconv"
	"time"

	"github.com/storetools/storetools/cart/record"
)

// impatientWait is how long, in milliseconds, an update waits for a lock that it
// takes out of order. PostgreSQL itself looks for a deadlock only after a second.
const impatientWait = "25"

// postgres locks rows, so updates of different records run side by side, and
// those of one record queue rather than fail and repeat. Keys are BYTEA, which
// sorts the same under every collation.
type postgres struct {
	patientWait                                              string
	lockMigration, selectKeys, lockKeys, writeRows, swapRows string
	selectOne                                                string
}

func newPostgres(prefix string, timeout time.Duration) *postgres {
	table := prefix + "records"
	wait := strconv.FormatInt(min(timeout, 24*time.Hour).Milliseconds(), 10)
	// As a condition, this runs before the statement's first row and saves a
	// round trip. The idle limit frees the locks of a replica that is cut off.
	limits := `(SELECT set_config('lock_timeout', $1, true) || set_config('idle_in_transaction_session_timeout', '` + wait + `', true)) <> ''`
	return &postgres{
		patientWait:   wait,
		lockMigration: fmt.Sprintf(`SELECT pg_advisory_xact_lock(%d)`, crc32.ChecksumIEEE([]byte(table))),
		selectOne:     `SELECT key, value, expires FROM ` + table + ` WHERE key = $1`,
		// With the list out of the planner's sight, one plan serves every length, and
		// OFFSET keeps that plan on the index while the table is small.
		selectKeys: `SELECT found.* FROM unnest((SELECT $1::bytea[])) AS wanted,
			LATERAL (SELECT key, value, expires FROM ` + table + ` WHERE key = wanted OFFSET 0) AS found`,

		// FOR UPDATE would not hold an absent key, and advisory locks run out.
		lockKeys: `INSERT INTO ` + table + ` AS old SELECT key, '', NULL FROM unnest($2::bytea[]) AS key WHERE ` + limits + `
			ON CONFLICT (key) DO UPDATE SET expires = old.expires RETURNING key, value, expires`,

		writeRows: `WITH removed AS (DELETE FROM ` + table + ` WHERE key = ANY($2::bytea[]))
			INSERT INTO ` + table + ` SELECT * FROM unnest($3::bytea[], $4::bytea[], $5::bigint[]) WHERE ` + limits + `
			ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires = excluded.expires`,
		// A row that must be there already is offered with minus its place in the
		// arrays as its expiry. That becomes the real one only where the row is as
		// it was read, and a negative expiry that remains fails the statement.
		swapRows: `INSERT INTO ` + table + ` AS old SELECT * FROM unnest($2::bytea[], $3::bytea[], $4::bigint[]) WHERE ` + limits + `
			ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires = CASE
				WHEN old.value = ($5::bytea[])[-LEAST(excluded.expires, 0)]
					AND old.expires IS NOT DISTINCT FROM ($6::bigint[])[-LEAST(excluded.expires, 0)] THEN ($7::bigint[])[-LEAST(excluded.expires, 0)]
				WHEN old.key = ANY($8::bytea[]) THEN excluded.expires
				ELSE -1 END
			RETURNING 1 / (COALESCE(expires, 0) >= 0)::int`,
	}
}

func (*postgres) configure(context.Context, *sql.DB) error { return nil }
func (*postgres) writers(wanted int) int                   { return wanted }
func (*postgres) key(key string) any                       { return []byte(key) }
func (*postgres) columnTypes() (key, value string)         { return "BYTEA", "BYTEA" }
func (*postgres) skipLocked() string                       { return " FOR UPDATE SKIP LOCKED" }

// A statement that waited for a lock must see what its holder wrote, whatever
// the server's default isolation.
var readCommitted = &sql.TxOptions{Isolation: sql.LevelReadCommitted}

func (p *postgres) beginMigration(ctx context.Context, pool *sql.DB) (*sql.Tx, error) {
	return beginWith(ctx, pool, readCommitted, p.lockMigration)
}

func (*postgres) begin(ctx context.Context, pool *sql.DB) (*sql.Tx, error) {
	return pool.BeginTx(ctx, readCommitted)
}

func (p *postgres) read(keys []string) statement {
	if len(keys) == 1 {
		return stmt(p.selectOne, []byte(keys[0]))
	}
	return stmt(p.selectKeys, byteArray(keys))
}

func (p *postgres) lock(keys []string, patient bool) statement {
	return stmt(p.lockKeys, p.wait(patient), byteArray(keys))
}

func (p *postgres) write(records []record.Record, patient bool) []statement {
	var removed, keys, values [][]byte
	var expiries []*int64
	for _, r := range records {
		if len(r.Value) == 0 {
			removed = append(removed, []byte(r.Key))
		} else {
			keys, values, expiries = append(keys, []byte(r.Key)), append(values, r.Value), append(expiries, expiresColumn(r))
		}
	}
	return []statement{stmt(p.writeRows, p.wait(patient), removed, keys, values, expiries)}
}

func (p *postgres) swap(swaps []swap) statement {
	var keys, values, oldValues, unread [][]byte
	var offered, oldExpiries, expiries []*int64
	for _, s := range swaps {
		expires := expiresColumn(s.Record)
		if s.was == nil {
			unread = append(unread, []byte(s.Key))
		} else if len(s.was.Value) > 0 {
			oldValues, oldExpiries, expiries = append(oldValues, s.was.Value), append(oldExpiries, expiresColumn(s.was.Record)), append(expiries, expires)
			expires = new(-int64(len(oldValues)))
		}
		keys, values, offered = append(keys, []byte(s.Key)), append(values, s.Value), append(offered, expires)
	}
	return stmt(p.swapRows, impatientWait, keys, values, offered, oldValues, oldExpiries, expiries, unread)
}

func (p *postgres) wait(patient bool) string {
	if patient {
		return p.patientWait
	}
	return impatientWait
}

func byteArray(keys []string) [][]byte {
	array := make([][]byte, len(keys))
	for i, key := range keys {
		array[i] = []byte(key)
	}
	return array
}
