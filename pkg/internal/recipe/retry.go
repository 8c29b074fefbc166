package recipe

import (
	"strconv"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// Retry is the long form of `retry`.
type Retry struct {
	Attempts int `field:"attempts" range:"1,1000" doc:"How often to try in all. The default is 2."`
	Interval int `field:"interval" range:"0,86400" doc:"The seconds between tries. The default is 10."`
}

// ReadRetry reads a [Retry], or a number of further tries.
func ReadRetry(v value.Value) (*stream.Retry, error) {
	const maxAttempts = 1000
	retry := Retry{Attempts: 2, Interval: 10}
	if v.Kind == value.Map {
		if err := field.Decode("retry", v, &retry); err != nil {
			return nil, err
		}
	} else if more, err := strconv.Atoi(v.Text); err == nil && more >= 0 && more < maxAttempts {
		retry.Attempts = more + 1
	} else {
		return nil, diag.Errorf(v.At, "retry must be a number of further tries below %d, or {attempts, interval}, not %s", maxAttempts, v.Describe())
	}
	return &stream.Retry{Attempts: retry.Attempts, IntervalSeconds: retry.Interval}, nil
}
