package builtin

import (
	"crypto/sha512"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// Roles spread their cron jobs with 60 | random(seed=inventory_hostname), which is the same in every run.
var seededFilters = []definition{
	{"random", "start? step? seed?", func(c *call) object.Value {
		t := c.twister(2)
		if !c.in.IsWhole() {
			if c.in.Kind == object.Map || c.given(0) || c.given(1) || c.Len(c.in) == 0 {
				c.fail("needs a whole number, or else a list that is not empty and only a seed")
			}
			return c.Index(c.in, t.below(int64(c.Len(c.in))))
		}
		start, step := int64(c.optionalInt(0, 0)), max(int64(c.optionalInt(1, 1)), 1)
		count := (c.in.Int() - start + step - 1) / step
		if c.optionalInt(1, 1) < 0 || max(start, -start, step) > math.MaxInt32 || c.in.Int() <= start || c.in.Int() > math.MaxUint32 || count > math.MaxUint32 {
			c.fail("needs an end of up to 32 bits, a start below that, and a step above 0")
		}
		return object.Integer(start + step*t.below(count))
	}},
	{"shuffle", "seed?", func(c *call) object.Value {
		t, items := c.twister(0), slices.Clone(c.elements())
		if c.Spend(len(items)); !c.Truth(c.args[0]) {
			c.fail("takes 0 or empty text for no seed")
		}
		for i := len(items) - 1; i > 0; i-- {
			j := t.below(int64(i + 1))
			items[i], items[j] = items[j], items[i]
		}
		return object.ListOf(items...)
	}},
}

const needsSeed = "with no seed would differ from run to run, so the file would never converge (add one, as in seed=facts.hostname)"

// twister is Python's generator, MT19937, which Go's library lacks.
type twister struct {
	state [624]uint32
	next  int
}

// twister returns Python's Random(seed), for the argument i.
func (c *call) twister(i int) *twister {
	var seed *big.Int
	switch v := c.args[i]; {
	case !c.given(i):
		c.fail(needsSeed)
	case v.Kind == object.String:
		sum := sha512.Sum512([]byte(v.Text))
		seed = new(big.Int).SetBytes(append([]byte(v.Text), sum[:]...))
	case v.IsIntegral():
		seed = v.Big()
	default:
		c.wrong(i, "text or a whole number")
	}
	key := make([]uint32, max((seed.BitLen()+31)/32, 1))
	for n, b := range slices.Backward(seed.Bytes()) {
		place := (seed.BitLen()+7)/8 - 1 - n
		key[place/4] |= uint32(b) << (8 * (place % 4))
	}
	c.Spend(200)
	return newTwister(key)
}

func newTwister(key []uint32) *twister {
	t := new(twister)
	s, size := &t.state, len(t.state)
	s[0] = 19650218
	for i := 1; i < size; i++ {
		s[i] = 1812433253*(s[i-1]^s[i-1]>>30) + uint32(i)
	}
	i := 1
	stir := func(factor, added uint32) {
		s[i] = (s[i] ^ (s[i-1]^s[i-1]>>30)*factor) + added
		if i++; i == size {
			s[0], i = s[size-1], 1
		}
	}
	for n := range max(size, len(key)) {
		stir(1664525, key[n%len(key)]+uint32(n%len(key)))
	}
	for range size - 1 {
		stir(1566083941, -uint32(i))
	}
	s[0] = 1 << 31
	return t
}

func (t *twister) word() uint32 {
	s, i, size := &t.state, t.next, len(t.state)
	y := s[i]&(1<<31) | s[(i+1)%size]&^(1<<31)
	s[i], t.next = s[(i+397)%size]^y>>1^(y&1)*0x9908b0df, (i+1)%size
	y = s[i] ^ s[i]>>11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// below draws from 0 up to n, which has at most 32 bits.
func (t *twister) below(n int64) int64 {
	for {
		if drawn := int64(t.word() >> (32 - bits.Len64(uint64(n)))); drawn < n {
			return drawn
		}
	}
}
