package middleware

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/storetools/storetools/tool"
)

// Log writes one record for each call to logger, or to [slog.Default] if that
// is nil. The record has the tool's name, the duration, the sizes in bytes of
// the arguments and the result, and an outcome: ok, question, bad_arguments,
// tool_error, protocol_error, rate_limited, canceled, timeout or internal_error.
// The last two are logged as warnings, and the others as information.
func Log(logger *slog.Logger) tool.Middleware {
	return func(next tool.Handler) tool.Handler {
		return func(ctx context.Context, t *tool.Tool, args json.RawMessage) (*tool.Result, error) {
			start := time.Now()
			res, err := next(ctx, t, args)
			l, size := logger, 0
			if l == nil {
				l = slog.Default()
			}
			if res != nil {
				size = len(res.Text)
			}
			name, level := outcome(res, err)
			l.LogAttrs(ctx, level, "tool call", slog.String("tool", t.Name()), slog.String("outcome", name),
				slog.Duration("duration", time.Since(start)), slog.Int("args_bytes", len(args)), slog.Int("result_bytes", size))
			return res, err
		}
	}
}

func outcome(res *tool.Result, err error) (string, slog.Level) {
	cause := err
	if res != nil && res.Err != nil {
		cause = res.Err
	}
	switch {
	case res != nil && res.Question != nil:
		return "question", slog.LevelInfo
	case errors.Is(cause, errRateLimited):
		return "rate_limited", slog.LevelInfo
	case err != nil:
		return "protocol_error", slog.LevelInfo
	case !res.IsError:
		return "ok", slog.LevelInfo
	case errors.Is(cause, tool.ErrInternal):
		return "internal_error", slog.LevelWarn
	case errors.Is(cause, context.DeadlineExceeded):
		return "timeout", slog.LevelWarn
	case errors.Is(cause, context.Canceled):
		return "canceled", slog.LevelInfo
	case res.Err != nil && res.Err.Problems != nil:
		return "bad_arguments", slog.LevelInfo
	}
	return "tool_error", slog.LevelInfo
}
