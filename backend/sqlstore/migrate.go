package sqlstore

import (
	"fmt"
	"strings"
)

// migrations[n] takes the tables from format n to format n+1. Once released, an
// entry is never edited.
var migrations = [][]string{{
	`CREATE TABLE {prefix}records (key {key} NOT NULL PRIMARY KEY, value {value} NOT NULL, expires BIGINT)`,
	`CREATE INDEX {prefix}records_expires ON {prefix}records (expires) WHERE expires IS NOT NULL`,
}}

func (db *DB) migrate(c *call) error {
	table := db.prefix + "format"
	selectFormat := `SELECT COALESCE(MAX(version), 0) FROM ` + table

	// An ordinary start takes no lock, and needs no right to create tables.
	var format int
	if err := db.onPool(c).value(stmt(selectFormat), &format); lostStatement(err) || err == nil && format == len(migrations) {
		return err
	}

	tx, err := db.engine.beginMigration(c, db.pool)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	in := conn{c, db, tx}
	if _, err := in.exec(stmt(`CREATE TABLE IF NOT EXISTS ` + table + ` (version INTEGER NOT NULL PRIMARY KEY)`)); err != nil {
		return err
	}
	if err := in.value(stmt(selectFormat), &format); err != nil {
		return err
	}
	if format > len(migrations) {
		return fmt.Errorf("its tables are in format %d, and this version of storetools knows formats up to %d; upgrade storetools", format, len(migrations))
	}
	key, value := db.engine.columnTypes()
	expand := strings.NewReplacer("{prefix}", db.prefix, "{key}", key, "{value}", value)
	for ; format < len(migrations); format++ {
		for _, text := range migrations[format] {
			if _, err := in.exec(stmt(expand.Replace(text))); err != nil {
				return fmt.Errorf("migrating to format %d: %w", format+1, err)
			}
		}
		if _, err := in.exec(stmt(`INSERT INTO `+table+` VALUES ($1)`, format+1)); err != nil {
			return err
		}
	}
	return tx.Commit()
}
