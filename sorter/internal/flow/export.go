package flow

import (
	"maps"

	"github.com/zclconf/go-cty/cty/function"
)

// Functions returns the functions that Static knows.
func Functions() map[string]function.Function { return maps.Clone(functions) }
