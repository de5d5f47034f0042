package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// maxStrays is how many unknown keys of one object are examined.
const maxStrays = 64

// IgnoredKey is the key under which a result names the arguments that had no
// effect. A model may send it back with the rest of that result.
const IgnoredKey = "ignored_arguments"

// settleStrays deals with the unknown keys of the object o, which was stored in v.
func (d *decoder) settleStrays(o *object, v reflect.Value, strays [][]byte, said []presence) {
	noneKnown := len(said) > 0 && slices.Max(said) == unsaid
	strays = slices.DeleteFunc(strays, func(key []byte) bool { return string(key) == IgnoredKey })
	if len(d.path) == 0 && !o.closed && (d.harmless || !noneKnown) {
		strays = withoutClientKeys(strays)
	}
	if !o.open {
		d.checkStrays(o, strays, said, noneKnown && o.unknown == nil)
	}
	for _, key := range strays {
		if o.unknown != nil {
			keys := fieldOf(v, o.unknown).Addr().Interface().(*[]string)
			*keys = append(*keys, clip(string(key)))
		} else if len(d.ignored) < maxStrays {
			d.ignored = append(d.ignored, d.where(string(key)))
		}
	}
}

// withoutClientKeys removes the keys that workflow clients, such as n8n, add to
// every call. Two of them are plain words, which count only beside the others.
func withoutClientKeys(keys [][]byte) [][]byte {
	kept := slices.DeleteFunc(keys, func(key []byte) bool {
		return slices.Contains([]string{"toolcallid", "sessionid", "chatinput"}, fold(clip(string(key))))
	})
	if len(kept) == len(keys) {
		return keys
	}
	return slices.DeleteFunc(kept, func(key []byte) bool { return string(key) == "action" || string(key) == "tool" })
}

// checkStrays reports the unknown keys of an object that look like mistakes:
// near misses of an absent property, or all of them if the object is lost, having
// no known key. Dropping those would run a call that the model did not mean.
func (d *decoder) checkStrays(o *object, strays [][]byte, said []presence, lost bool) {
	// An item of a list is often a copy from an earlier result, with more keys
	// than the tool reads, so it gets the benefit of the doubt.
	inList := slices.ContainsFunc(d.path, func(s step) bool { return s.index >= 0 })
	for _, stray := range strays {
		if d.full() {
			return
		}
		key := clip(string(stray))
		folded := fold(key)
		var meant string
		for i, p := range o.properties {
			if said[i] != given && isNearMiss(folded, p.folded, !inList) && (meant == "" || closer(folded, p.folded, fold(meant))) {
				meant = p.key
			}
		}
		if meant == "" && !lost && !o.closed {
			continue
		}
		if meant == "" {
			meant = o.find(folded)
		}
		message := fmt.Sprintf("Unknown key %s", quote(key))
		if path := d.where(); path != "" {
			message += " in " + path
		}
		switch {
		case meant != "":
			message += fmt.Sprintf("; did you mean %s?", quote(meant))
		case len(o.properties) > 0:
			message += fmt.Sprintf("; the nearest known key is %s (known: %s).", quote(o.nearest(folded)), o.keys(nil))
		default:
			message += "."
		}
		d.report(Problem{Path: d.where(key), Message: message})
	}
}

// fold drops the differences between snake_case, camelCase and the like.
func fold(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

// isNearMiss reports whether the folded key got is probably meant as want.
// With partial, the start or end of want is enough, as in "sort" for "sort_by".
func isNearMiss(got, want string, partial bool) bool {
	short := min(len(got), len(want))
	switch {
	case got == want, got == want+"s", got+"s" == want:
		return true
	case short < 3:
		return false
	case abbreviates(got, want):
		return true
	case short < 4:
		return false
	case partial && (strings.HasPrefix(want, got) || strings.HasSuffix(want, got)):
		return true
	}
	slips := 1
	if short >= 8 {
		slips = 2
	}
	return max(len(got), len(want))-short <= slips && (levenshtein.ComputeDistance(got, want) <= slips || isSwap(got, want))
}

// abbreviates reports whether got is want with inner letters left out, as in
// "qty" for "quantity" or "lines" for "line_items".
func abbreviates(got, want string) bool {
	if got[0] != want[0] || got[len(got)-1] != want[len(want)-1] || 3*len(got) < len(want) {
		return false
	}
	for _, r := range got {
		var found bool
		if _, want, found = strings.Cut(want, string(r)); !found {
			return false
		}
	}
	return true
}

// isSwap reports whether a and b differ by two neighbors changing places.
func isSwap(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

func closer(got, a, b string) bool {
	return levenshtein.ComputeDistance(got, a) < levenshtein.ComputeDistance(got, b)
}

// nearest returns the key of o that is most like the folded key got.
func (o *object) nearest(got string) string {
	best := o.properties[0]
	for _, p := range o.properties[1:] {
		if closer(got, p.folded, best.folded) {
			best = p
		}
	}
	return best.key
}

// find returns the path below o of the property that a key at the wrong level
// stands for, or "".
func (o *object) find(folded string) string {
	for _, p := range o.properties {
		if p.folded == folded {
			return p.key
		}
	}
	for _, p := range o.properties {
		if p.object != nil {
			if path := p.object.find(folded); path != "" {
				return p.key + "." + path
			}
		}
	}
	return ""
}

// keys lists the keys of the properties that keep accepts, or all if it is nil.
func (o *object) keys(keep func(*property) bool) string {
	var keys []string
	for i, p := range o.properties {
		if keep == nil || keep(&o.properties[i]) {
			keys = append(keys, p.key)
		}
	}
	return strings.Join(keys, ", ")
}
