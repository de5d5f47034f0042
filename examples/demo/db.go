package main

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
	_ "modernc.org/sqlite"             // the "sqlite" driver

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/record"
)

// openDB returns the home of everything that changes, and a function that closes it.
func openDB(ctx context.Context, target string, log *slog.Logger) (record.DB, func() error, error) {
	if target == "" {
		return memory.NewRecords(), func() error { return nil }, nil
	}
	driver := "sqlite"
	if scheme, _, isURL := strings.Cut(target, "://"); scheme == "postgres" || scheme == "postgresql" {
		driver = "pgx"
	} else if isURL && scheme != "file" {
		return nil, nil, errors.New("give the path of a SQLite file, or a postgres:// URL")
	}
	pool, err := sql.Open(driver, target)
	if err != nil {
		return nil, nil, err
	}
	pool.SetMaxIdleConns(16)
	db, err := sqlstore.New(ctx, pool, &sqlstore.Options{Logger: log})
	if err != nil {
		return nil, nil, errors.Join(err, pool.Close())
	}
	return db, pool.Close, nil
}
