package cron

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// schedule is the time fields of a crontab line, with single spaces.
type schedule string

var nicknames = []string{"@reboot", "@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"}

type timeField struct {
	name      string
	low, high int
	// words name the values from low upwards.
	words []string
}

var timeFields = []timeField{
	{name: "minute", high: 59},
	{name: "hour", high: 23},
	{name: "day of the month", low: 1, high: 31},
	{name: "month", low: 1, high: 12, words: strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")},
	{name: "day of the week", high: 7, words: strings.Fields("sun mon tue wed thu fri sat")},
}

// ParseField accepts what Debian's cron and cronie both do.
func (s *schedule) ParseField(text string) error {
	words := strings.Fields(text)
	if *s = schedule(strings.Join(words, " ")); slices.Contains(nicknames, string(*s)) {
		return nil
	}
	if len(words) != len(timeFields) {
		return fmt.Errorf(`it must be five fields, such as "30 2 * * mon-fri", or one of %s`, strings.Join(nicknames, ", "))
	}
	for i, f := range timeFields {
		for item := range strings.SplitSeq(words[i], ",") {
			if !f.accepts(item) {
				return fmt.Errorf("its %s must be * or lie in %d-%d, as a value, a rising range, or * or a range with a /step of up to %d", f.name, f.low, f.high, f.high-f.low+1)
			}
		}
	}
	return nil
}

func (f timeField) accepts(item string) bool {
	span, stepText, stepped := strings.Cut(item, "/")
	if step, err := strconv.ParseUint(stepText, 10, 8); stepped && (err != nil || step == 0 || int(step) > f.high-f.low+1) {
		return false
	}
	first, last, ranged := strings.Cut(span, "-")
	if !ranged {
		return span == "*" || !stepped && f.number(span) >= 0
	}
	return f.number(first) >= 0 && f.number(first) <= f.number(last)
}

// number returns -1 for what is not a value of the field.
func (f timeField) number(word string) int {
	if i := slices.Index(f.words, strings.ToLower(word)); i >= 0 {
		return f.low + i
	}
	if n, err := strconv.ParseUint(word, 10, 8); err == nil && int(n) >= f.low && int(n) <= f.high {
		return int(n)
	}
	return -1
}
