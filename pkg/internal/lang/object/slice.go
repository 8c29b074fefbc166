package object

import (
	"unicode/utf8"
)

// IsASCII reports whether each byte of text is a letter of its own.
func IsASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Offset returns where letter n of text starts, in bytes, or the length of a shorter text.
func Offset(text string, n int) int {
	for offset := range text {
		if n--; n < 0 {
			return offset
		}
	}
	return len(text)
}

// checkIndexable fails for a list that Python cannot index. The Jinja dialect has always allowed it.
func (e *Env) checkIndexable(l *Items) {
	if !l.IsSequence() && e.Dialect == Ansible {
		Fail("the result of .keys(), .values() or .items() has no index (add | list)")
	}
}

// Index returns an item of a list or a letter of a text, or Missing. A negative index counts from the end.
func (e *Env) Index(v Value, i int64) Value {
	e.Scan(len(v.Text))
	length := int64(e.Len(v))
	if i < 0 {
		i += length
	}
	switch {
	case i < 0 || i >= length:
		return Value{}
	case v.Kind == List:
		e.checkIndexable(v.Items())
		return v.Items().At(int(i))
	}
	rest := v.Text[Offset(v.Text, int(i)):]
	return v.Like(rest[:Offset(rest, 1)])
}

// bound resolves one end of a slice. Left out, it is the given end.
func bound(v Value, length, low, high, absent int) int {
	switch {
	case v.Kind == Missing || v.Kind == Null:
		return absent
	case !v.IsWhole():
		Fail("a slice needs whole numbers, not %s", v.Describe())
	case v.Int() < 0:
		return max(int(v.Int())+length, low)
	}
	return min(int(v.Int()), high)
}

// Slice is Python's v[from:to:by]. Any of the three may be Missing.
func (e *Env) Slice(v, from, to, by Value) Value {
	if v.Kind != String && v.Kind != List {
		Fail("cannot take a slice of %s", v.Describe())
	}
	e.Scan(len(v.Text))
	length, step := e.Len(v), 1
	if by.Kind != Missing && by.Kind != Null {
		if !by.IsWhole() || by.Int() == 0 {
			Fail("the step of a slice must be a whole number other than 0")
		}
		step = int(max(min(by.Int(), 1<<32), -1<<32))
	}
	start, end := bound(from, length, 0, length, 0), bound(to, length, 0, length, length)
	if step < 0 {
		start, end = bound(from, length, -1, length-1, length-1), bound(to, length, -1, length-1, -1)
	}
	if v.Kind == String && step == 1 {
		return v.Like(v.Text[Offset(v.Text, start):Offset(v.Text, max(start, end))])
	}
	list := e.Iterate(v)
	if b := list.bounds; b != nil {
		advance := func(from int64, steps int) int64 {
			n := e.Arithmetic(Integer(from), "+", e.Arithmetic(Integer(b[2]), "*", Integer(steps)))
			if n.IsLong() {
				Fail("a range holds only numbers of up to 64 bits")
			}
			return n.Int()
		}
		return RangeOf(advance(b[0], start), advance(b[0], end), advance(0, step))
	}
	e.checkIndexable(list)
	var picked []Value
	for i := start; step > 0 && i < end || step < 0 && i > end; i += step {
		picked = append(picked, list.At(i))
	}
	if e.Spend(len(picked) / 2); v.Kind == List {
		return Flavored(e.joinedAs(v), picked)
	}
	var text Buffer
	for _, letter := range picked {
		text.Add(letter.Text)
	}
	return v.Like(text.String())
}
