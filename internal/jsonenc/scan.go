package jsonenc

import (
	"bytes"
	"encoding/json"
	"strconv"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"
)

// A Scanner walks JSON that is known to be valid, so it checks nothing.
type Scanner struct {
	data []byte
	pos  int
}

// Scan returns a Scanner at the start of data.
func Scan(data []byte) Scanner { return Scanner{data: data} }

// Rest returns the input from the next token on.
func (s *Scanner) Rest() []byte {
	s.Peek()
	return s.data[s.pos:]
}

// Peek returns the first byte of the next token. Separators count as space.
func (s *Scanner) Peek() byte {
	for {
		if c := s.data[s.pos]; c > ' ' && c != ',' && c != ':' {
			return c
		}
		s.pos++
	}
}

// Enter steps into the array or object that is next.
func (s *Scanner) Enter() {
	s.Peek()
	s.pos++
}

// More reports whether the array or object has another member, and steps out
// of it if not.
func (s *Scanner) More() bool {
	if c := s.Peek(); c != ']' && c != '}' {
		return true
	}
	s.pos++
	return false
}

// Skip consumes the next value and returns it.
func (s *Scanner) Skip() []byte {
	first := s.Peek()
	start := s.pos
	switch first {
	case '"':
		s.pos = stringEnd(s.data, start)
	case '{', '[':
		for s.Enter(); s.More(); {
			s.Skip()
		}
	default:
		for s.pos < len(s.data) && !endsLiteral(s.data[s.pos]) {
			s.pos++
		}
	}
	return s.data[start:s.pos:s.pos]
}

// Key consumes an object's next key. The result may alias the input.
func (s *Scanner) Key() []byte {
	raw := s.Skip()
	if bytes.IndexByte(raw, '\\') >= 0 {
		return []byte(Unquote(raw))
	}
	return raw[1 : len(raw)-1]
}

func endsLiteral(c byte) bool { return c <= ' ' || c == ',' || c == '}' || c == ']' }

// stringEnd returns the index just past the string that opens at data[start].
func stringEnd(data []byte, start int) int {
	for i := start + 1; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(data)
}

// DeeperThan reports whether data, which may be invalid, nests more than limit deep.
func DeeperThan(data []byte, limit int) bool {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= limit {
		return false
	}
	for i, depth := 0, 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i) - 1
		case '{', '[':
			if depth++; depth > limit {
				return true
			}
		case '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return false
}

// IsCompact reports whether data is valid JSON with no space between its tokens.
func IsCompact(data []byte) bool {
	for i := 0; i < len(data); i++ {
		if data[i] == '"' {
			i = stringEnd(data, i) - 1
		} else if data[i] <= ' ' {
			return false
		}
	}
	return fastjson.Valid(data)
}

// Unquote returns the content of a valid JSON string.
func Unquote(raw []byte) string {
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1])
	}
	var s string
	_ = json.Unmarshal(raw, &s) // raw is valid
	return s
}

// Any consumes any value. Numbers stay json.Number, which keeps every digit.
func (s *Scanner) Any() any {
	switch s.Peek() {
	case '{':
		members := map[string]any{}
		for s.Enter(); s.More(); {
			key := string(s.Key())
			members[key] = s.Any()
		}
		return members
	case '[':
		items := []any{}
		for s.Enter(); s.More(); {
			items = append(items, s.Any())
		}
		return items
	case '"':
		return Unquote(s.Skip())
	case 't', 'f':
		return s.Skip()[0] == 't'
	case 'n':
		s.Skip()
		return nil
	}
	return json.Number(s.Skip())
}

// Plain consumes a value and returns what json.Unmarshal would put in an
// interface. It returns nil for a value that is not that simple to read, having
// a number out of range or text that is not UTF-8.
func (s *Scanner) Plain() any {
	raw := s.Skip()
	if !utf8.Valid(raw) {
		return nil
	}
	r := plainReader{Scanner: Scan(raw), text: string(raw)}
	if v := r.value(); !r.failed {
		return v
	}
	return nil
}

// A plainReader cuts its strings from one copy of the input.
type plainReader struct {
	Scanner
	text   string
	failed bool
}

func (r *plainReader) value() any {
	switch r.Peek() {
	case '{':
		members := map[string]any{}
		for r.Enter(); r.More(); {
			key := r.string()
			members[key] = r.value()
		}
		return members
	case '[':
		items := []any{}
		for r.Enter(); r.More(); {
			items = append(items, r.value())
		}
		return items
	case '"':
		return r.string()
	case 't', 'f', 'n':
		return r.Any()
	}
	f, err := strconv.ParseFloat(string(r.Skip()), 64)
	r.failed = r.failed || err != nil
	return f
}

func (r *plainReader) string() string {
	raw := r.Skip()
	if bytes.IndexByte(raw, '\\') >= 0 {
		return Unquote(raw)
	}
	return r.text[r.pos-len(raw)+1 : r.pos-1]
}
