package schedule

import (
	"fmt"
	"sync"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/stream"
)

// sharedInventory holds the stream's inventory record, and reads it once for each recipe. The zero value has none.
type sharedInventory struct {
	record   *stream.Inventory
	byRecipe sync.Map // name → func() (*model.Inventory, error)
}

func (s *sharedInventory) take(l stream.Line) error {
	if s.record != nil {
		return fmt.Errorf("stream line %d is a second inventory record: edit the first one", l.Number)
	}
	s.record = new(stream.Inventory)
	return l.Decode(s.record)
}

// view returns the inventory as one execution sees it.
func (s *sharedInventory) view(e stream.Execution) (model.InventoryView, error) {
	if s.record == nil {
		return model.InventoryView{}, nil
	}
	read, _ := s.byRecipe.LoadOrStore(e.Recipe, sync.OnceValues(func() (*model.Inventory, error) { return model.NewInventory(s.record, e.Recipe) }))
	inventory, err := read.(func() (*model.Inventory, error))()
	return model.InventoryView{Inventory: inventory, Host: e.Host}, err
}
