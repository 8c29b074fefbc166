package engine

import "testing"

func FuzzAnUndoRecordIsOfThisVersionOrRefused(f *testing.F) {
	f.Add([]byte(`{"version":1,"subject":{"id":"a"},"edit":{"path":"L2E=","old":{"type":"absent"},"new":{"type":"file","digest":"00"}},"debts":["v1-0"]}`))
	f.Add([]byte(`{"version":1,"job":{"verb":"restart","unit":"a.service","was_running":true},"staging":["L2E="]}`))
	f.Add([]byte(`{"version":2,"step":"edit","undo":{}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := decodeRecord(data); err == nil && (r.Version != undoVersion || r.Step != "" && r.undo == nil) {
			t.Errorf("the record is %+v", r)
		}
	})
}
