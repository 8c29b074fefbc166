package object

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Hash is equal for values that are equal.
type Hash struct {
	kind Kind
	bits uint64
	text string
}

// Hashable reports whether Python lets v be a key.
func (v Value) Hashable() bool {
	if v.Kind == List && v.Items().IsTuple() {
		return !slices.ContainsFunc(v.Items().all(), func(item Value) bool { return !item.Hashable() })
	}
	return v.Kind < List
}

// CheckKey fails if part is to be looked for in a map, or among its keys, and cannot be a key.
func CheckKey(whole, part Value) {
	if whole.Kind == Map || whole.Kind == List && whole.Items().Flavor == Keys {
		keyHash(part)
	}
}

func keyHash(key Value) Hash {
	if key.Kind == String {
		return Hash{kind: String, text: key.Text}
	}
	if !key.Hashable() {
		Fail("%s cannot be the key of a map", key.Describe())
	}
	return (&Env{Dialect: Jinja}).Hash(key)
}

// Hash identifies any data by what it equals.
func (e *Env) Hash(v Value) Hash {
	switch v.Defined().Kind {
	case Null:
		return Hash{kind: Null}
	case String:
		return Hash{kind: String, text: v.Text}
	case Bool, Int:
		return Hash{kind: Int, bits: v.bits}
	case Float:
		if v.IsLong() && !e.Equal(v, Real(v.Float())) {
			return Hash{kind: Float, text: v.Big().String()}
		}
		if f := v.Float(); f == math.Trunc(f) && math.Abs(f) < 1<<63 {
			return Hash{kind: Int, bits: uint64(int64(f))}
		}
		return Hash{kind: Float, bits: v.bits}
	case Other:
		Fail("cannot compare %s", v.Describe())
	}
	e.Enter()
	defer e.Leave()
	hash, members := Hash{kind: v.Kind}, []Value(nil)
	if v.Kind == Map {
		members = v.Entries().Pairs()
	} else {
		hash.bits, members = uint64(e.comparedAs(v.Items())), v.Items().all()
	}
	parts, size := make([]string, len(members)), 0
	for i, member := range members {
		h := e.Hash(member)
		parts[i] = string(rune('a'+h.kind)) + strconv.FormatUint(h.bits, 36) + ":" + strconv.Itoa(len(h.text)) + ":" + h.text
		size += len(parts[i])
		CheckText(size)
	}
	if v.Kind == Map {
		slices.Sort(parts)
	}
	e.Spend(4*len(parts) + size/scannedPerStep)
	hash.text = strings.Join(parts, "")
	return hash
}
