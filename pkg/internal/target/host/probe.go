package host

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Probe is one sort of question that a kind puts to a host, such as the state
// of a unit. A key names the thing asked about, and A is the answer.
//
// The keys that all resources ask about merge into one request, which goes out
// with the other questions of the same round.
type Probe[A any] struct {
	// Script defines the shell functions that Request calls. They must change nothing.
	Script string
	// Batch is the most keys in one request. Zero means any number.
	Batch int
	// ReadsFiles says that an edit to any path may change the answers.
	ReadsFiles bool
	// Request asks about the keys. In the first round, the State has no facts yet.
	Request func(s *State, keys []string) shell.Request
	// Parse calls answer for each key. One that it leaves out is asked again.
	Parse func(s *State, r shell.Reply, keys []string, answer func(key string, a A, err error))
	// Empty answers for a host that is assumed to hold nothing. Without it the answer is A's zero value.
	Empty func(key string) A
}

// Ask adds a key to a query.
func (p *Probe[A]) Ask(q *Query, key string) {
	i := slices.IndexFunc(q.probes, func(asked probeQuestion) bool { return asked.probe == prober(p) })
	if i < 0 {
		i, q.probes = len(q.probes), append(q.probes, probeQuestion{probe: p})
	}
	q.probes[i].keys = append(q.probes[i].keys, key)
}

// Get returns what is predicted for a key, or else what was observed, or else [ErrUnobserved].
func (p *Probe[A]) Get(s *State, key string) (a A, err error) {
	found, known := p.in(s.predicted.probes)[key]
	if !known {
		found, known = p.in(s.seen.probes)[key]
	}
	if !known {
		p.Ask(&s.wanted, key)
		return a, ErrUnobserved
	}
	return found.value, found.err
}

// Predict records what a step will make of the answer.
func (p *Probe[A]) Predict(s *State, key string, a A) {
	p.set(&s.predicted.probes, key, probeAnswer[A]{value: a})
}

type probeAnswer[A any] struct {
	value A
	err   error
}

// probeTables holds, for each Probe[A], a map[string]probeAnswer[A].
type probeTables map[prober]any

func (p *Probe[A]) in(tables probeTables) map[string]probeAnswer[A] {
	table, _ := tables[p].(map[string]probeAnswer[A])
	return table
}

func (p *Probe[A]) set(tables *probeTables, key string, a probeAnswer[A]) {
	table := p.in(*tables)
	if table == nil {
		table = map[string]probeAnswer[A]{}
		put((*map[prober]any)(tables), prober(p), any(table))
	}
	table[key] = a
}

// prober is a [Probe] of any type of answer.
type prober interface {
	ask(o *Observer, keys []string) []answer
	readsFiles() bool
}

type probeQuestion struct {
	probe prober
	keys  []string
}

func (p *Probe[A]) readsFiles() bool { return p.ReadsFiles }

// ask sends the keys that have no answer yet.
func (p *Probe[A]) ask(o *Observer, keys []string) (answers []answer) {
	s := o.state
	open := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(keys))), func(key string) bool {
		_, known := p.in(s.seen.probes)[key]
		return known
	})
	record := func(key string, a A, err error) { p.set(&s.seen.probes, key, probeAnswer[A]{a, err}) }
	size := p.Batch
	if size == 0 {
		size = len(open) + 1
	}
	for some := range slices.Chunk(open, size) {
		request := p.Request(s, some)
		if o.memory == nil {
			o.session.Define(p.Script)
			answers = append(answers, o.send(request, func(r shell.Reply) error { p.Parse(s, r, some, record); return nil }))
		} else if reply, understood := o.memory.Reply(request); understood {
			p.Parse(s, reply, some, record)
		} else {
			p.assumeEmpty(some, record)
		}
	}
	return answers
}

func (p *Probe[A]) assumeEmpty(keys []string, record func(string, A, error)) {
	for _, key := range keys {
		var a A
		if p.Empty != nil {
			a = p.Empty(key)
		}
		record(key, a, nil)
	}
}

// put sets an entry of a map that may still be nil.
func put[K comparable, V any](table *map[K]V, key K, entry V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = entry
}
