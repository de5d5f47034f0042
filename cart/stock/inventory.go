package stock

import (
	"context"
	"errors"
	"fmt"
)

// An Inventory holds units while a buyer pays, and takes them once they have.
// An app that counts its own stock implements it, and reports what is left to
// sell, without the held units, as each variant's Stock.
//
// Every call carries an id. Any replica may repeat a call, also at the same time
// as the first, and a repeat changes nothing. An error other than those named
// here means that the outcome is unknown: a Reserve is then released, and any
// other call is made again.
//
// Lines whose variant is unknown or not tracked are ignored. A variant can be on
// several lines. A hold never expires by itself.
type Inventory interface {
	// Reserve holds all the lines or none. It returns a [*Shortage] if there are
	// too few of one, and [ErrReleased] if the id has been released.
	Reserve(ctx context.Context, id string, lines []Line) error

	// Commit turns the id's hold into a sale. If the id holds nothing, because it
	// was released or never reserved, Commit takes the lines all the same, even
	// below zero, since the buyer has paid.
	Commit(ctx context.Context, id string, lines []Line) error

	// Release puts the id's held units back on sale. It does nothing to an id that
	// was committed. It remembers an id that it has not seen, because a slow
	// Reserve may still arrive.
	Release(ctx context.Context, id string) error

	// Restock puts sold units back on sale, after a cancellation or a return. The
	// id is the refund's, and never that of a hold.
	Restock(ctx context.Context, id string, lines []Line) error
}

// A Line is a positive quantity of one variant.
type Line struct {
	VariantID string `json:"variant"`
	Quantity  int    `json:"quantity"`
}

// A Shortage is the error for units that are not there.
type Shortage struct {
	VariantID string
	Left      int // units that can be reserved
}

func (s *Shortage) Error() string {
	return fmt.Sprintf("stock: only %d of variant %s are left", s.Left, s.VariantID)
}

// ErrReleased is the error for a Reserve that comes after its Release.
var ErrReleased = errors.New("stock: the hold has been released")
