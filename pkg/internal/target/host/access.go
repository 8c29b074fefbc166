package host

// PredictAccess is PredictMetadata for an entry that has not been located. All else about it stays as it is observed or predicted.
func (s *State) PredictAccess(e Entry, m Metadata) {
	if earlier := s.predicted.entries[e.Dir()][e.Name()]; earlier != nil {
		e = *earlier
	} else {
		e.accessOnly = true
	}
	s.PredictMetadata(e, m)
}
