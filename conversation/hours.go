package conversation

import (
	"slices"
	"time"
)

// Hours are a daily span in which the team works, by the shop's clock.
type Hours struct {
	Days []time.Weekday `json:"days,omitempty"` // the days on which it starts; none means every day
	From string         `json:"from"`           // such as "09:00"
	To   string         `json:"to"`             // such as "17:30"; if not later than From, it is on the next day
}

// openAt reports whether the team works at t and, if not, when it next does. The
// hours are read in TimeZone or, if that is empty, in the location of t. It fails only
// for settings that [Desk.UpdateSettings] refuses.
func (s *Settings) openAt(t time.Time) (open bool, next time.Time, err error) {
	zone := t.Location()
	if s.TimeZone != "" {
		if zone, err = time.LoadLocation(s.TimeZone); err != nil {
			return false, next, invalid("The time zone %q is unknown. Use an IANA name such as Europe/Paris.", s.TimeZone)
		}
	}
	year, month, today := t.In(zone).Date()
	for _, h := range s.Hours {
		from, to, err := h.minutes()
		if err != nil {
			return false, next, err
		}
		for day := today - 1; day <= today+7; day++ {
			// time.Date goes by the wall clock, so daylight saving moves nothing.
			at := func(minute int) time.Time { return time.Date(year, month, day, 0, minute, 0, 0, zone) }
			switch start := at(from); {
			case len(h.Days) > 0 && !slices.Contains(h.Days, at(12*60).Weekday()):
			case !start.After(t):
				open = open || t.Before(at(to))
			case next.IsZero() || start.Before(next):
				next = start
			}
		}
	}
	if open || len(s.Hours) == 0 {
		return true, time.Time{}, nil
	}
	return false, next, nil
}

// minutes returns the span, counted from the midnight before it.
func (h Hours) minutes() (from, to int, err error) {
	if slices.ContainsFunc(h.Days, func(d time.Weekday) bool { return d < time.Sunday || d > time.Saturday }) {
		return 0, 0, invalid("Days run from 0, for Sunday, to 6.")
	}
	if h.To == "24:00" {
		h.To = "00:00"
	}
	var span [2]int
	for i, clock := range []string{h.From, h.To} {
		t, err := time.Parse("15:04", clock)
		if err != nil {
			return 0, 0, invalid("%q is not a time of day such as 09:00 or 17:30.", clock)
		}
		span[i] = t.Hour()*60 + t.Minute()
	}
	if span[1] <= span[0] {
		span[1] += 24 * 60
	}
	return span[0], span[1], nil
}
