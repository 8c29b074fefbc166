package stream

import "encoding/json"

// KindInventory is the kind of [Inventory].
const KindInventory Kind = "inventory"

// Inventory is what expressions can read of the inventory. A stream has one if any of its
// recipes names that. It covers every host, selected or not, and may follow the executions.
type Inventory struct {
	Hosts []InventoryHost `json:"hosts"`
	// Groups lists every group, empty ones too.
	Groups []string `json:"groups"`
	// Exports has the names of the vars that each recipe exports.
	Exports map[string][]string `json:"exports,omitempty"`
}

// InventoryHost is one host of an [Inventory].
type InventoryHost struct {
	Name string `json:"name"`
	// Address is absent if only Ansible could work it out.
	Address string   `json:"address,omitempty"`
	Groups  []string `json:"groups"`
	// Vars has, for each recipe, an object of the exported vars that the host has. They are never interpolated.
	Vars map[string]json.RawMessage `json:"vars,omitempty"`
}

func (Inventory) Kind() Kind { return KindInventory }
