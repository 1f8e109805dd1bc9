package law

import (
	"encoding/json"
	"strings"

	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// ReadPlan reads the resources of a plan that Terraform or OpenTofu printed as JSON.
func ReadPlan(data []byte) (Outcome, error) {
	var plan struct {
		Changes []struct {
			Address, Type string
			Change        struct {
				After     ctyjson.SimpleJSONValue `json:"after"`
				Unknown   ctyjson.SimpleJSONValue `json:"after_unknown"`
				Sensitive ctyjson.SimpleJSONValue `json:"after_sensitive"`
			}
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(data, &plan); err != nil {
		return nil, err
	}
	outcome := Outcome{}
	for _, c := range plan.Changes {
		planned := fromCty(c.Change.After.Value).
			flag(fromCty(c.Change.Unknown.Value), func(v *value) { v.kind = unknown }).
			flag(fromCty(c.Change.Sensitive.Value), func(v *value) { v.sensitive = true })
		outcome[c.Address] = planned.storedBy(c.Type)
	}
	return outcome, nil
}

// flag changes the parts of v at which a mask of the same shape is true.
func (v value) flag(mask value, change func(*value)) value {
	if mask.literal == "true" {
		change(&v)
	}
	for i := range min(len(v.items), len(mask.items)) {
		v.items[i] = v.items[i].flag(mask.items[i], change)
	}
	for name, inner := range mask.fields {
		if field, ok := v.fields[name]; ok || v.kind == mapping && inner.literal == "true" {
			v.fields[name] = field.flag(inner, change)
		}
	}
	return v
}

// Arguments returns the named arguments of the resources whose address contains part. Unlike
// whole resources, those look the same in a real plan, which adds computed attributes.
func (o Outcome) Arguments(part string, names ...string) Outcome {
	selected := Outcome{}
	for address, resource := range o {
		if !strings.Contains(address, part) || strings.Contains("."+address, ".output.") {
			continue
		}
		fields := map[string]value{}
		for _, name := range names {
			fields[name] = resource.fields[name]
		}
		selected[address] = value{kind: mapping, fields: fields}
	}
	return selected
}
