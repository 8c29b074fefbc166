package model

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// maxItemShown is the longest loop item that still reads as a name.
const maxItemShown = 120

// Described returns the node's subject with its name: the path, or the packages, unit or account
// that it manages. One that manages none, as a command does, is named after its item of a loop.
func (n *Node) Described(sensitive bool) stream.Subject {
	subject := n.Subject
	subject.Sensitive, subject.Name = sensitive, claimedName(n.Spec.Claims())
	if subject.Name == "" && !sensitive {
		subject.Name = n.itemName()
	}
	return subject
}

func claimedName(claims []kind.Claim) string {
	if len(claims) == 0 || claims[0].Hold == kind.Named {
		return ""
	}
	names := []string{claims[0].Name}
	for _, c := range claims[1:] {
		if c.Class == claims[0].Class && c.Class != host.PathClass {
			names = append(names, c.Name)
		}
	}
	return strings.Join(names, ", ")
}

// itemName is the item if that is a short, public scalar, or else its field "name" if that is one.
func (n *Node) itemName() string {
	item := n.item.get()
	name, has := item.Get("name")
	if !has {
		name = item
	}
	if item.HasSensitive() || !name.IsScalar() || len(name.Text) > maxItemShown || strings.Contains(name.Text, "{{") {
		return ""
	}
	return name.Text
}
