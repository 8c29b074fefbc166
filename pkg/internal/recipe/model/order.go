package model

import (
	"cmp"
	"container/heap"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// order returns the drafts as they are declared, each delayed until those that
// it waits for are done. Any that a cycle holds up come last.
func (c *compiler) order() []*draft {
	wished := slices.Clone(c.drafts)
	slices.SortStableFunc(wished, func(a, b *draft) int {
		classA, numberA := a.rank()
		classB, numberB := b.rank()
		return cmp.Or(cmp.Compare(classA, classB), cmp.Compare(numberA, numberB))
	})
	for i, d := range wished {
		d.Index = i
	}
	var ready indexHeap
	waiting, followers := make([]int, len(wished)), make([][]int, len(wished))
	for i, d := range wished {
		for _, e := range d.Edges {
			if e.Kind.waits() {
				waiting[i]++
				followers[e.To.Index] = append(followers[e.To.Index], i)
			}
		}
		if waiting[i] == 0 {
			heap.Push(&ready, i)
		}
	}
	ordered := make([]*draft, 0, len(wished))
	for len(ready) > 0 {
		i := heap.Pop(&ready).(int)
		ordered = append(ordered, wished[i])
		for _, follower := range followers[i] {
			if waiting[follower]--; waiting[follower] == 0 {
				heap.Push(&ready, follower)
			}
		}
	}
	visited := make([]bool, len(wished))
	for i, d := range wished {
		if waiting[i] > 0 {
			c.reportCycle(d.Node, waiting, visited)
			ordered = append(ordered, d)
		}
	}
	return ordered
}

// rank reads a state's order: first, then by number, then those with none, then last.
func (d *draft) rank() (class, number int) {
	switch {
	case d.State == nil || d.State.Order == "":
		return 2, 0
	case d.State.Order == "first":
		return 0, 0
	case d.State.Order == "last":
		return 3, 0
	}
	number, _ = strconv.Atoi(d.State.Order) // checkState has refused the rest
	return 1, number
}

// reportCycle follows what n is still waiting for, which must lead into a cycle.
func (c *compiler) reportCycle(n *Node, waiting []int, visited []bool) {
	var path []*Node
	for !visited[n.Index] {
		visited[n.Index] = true
		path = append(path, n)
		n = n.Edges[slices.IndexFunc(n.Edges, func(e Edge) bool { return e.Kind.waits() && waiting[e.To.Index] > 0 })].To
	}
	start := slices.Index(path, n)
	if start < 0 {
		return // an earlier walk has found this one
	}
	var labels []string
	for _, member := range append(path[start:], n) {
		labels = append(labels, member.Label())
	}
	c.reportIn(n.scope, diag.Errorf(n.at, "dependency cycle: %s (each waits for the next: remove one of these dependencies)", strings.Join(labels, " -> ")))
}

// indexHeap yields the least index first.
type indexHeap []int

func (h indexHeap) Len() int           { return len(h) }
func (h indexHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h indexHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *indexHeap) Push(i any)        { *h = append(*h, i.(int)) }

func (h *indexHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
