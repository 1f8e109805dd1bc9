package law

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Shows reports whether text holds a secret, which is any word with the marker in it, in any case.
func Shows(text, marker string) bool { return strings.Contains(strings.ToLower(text), marker) }

// SecretsKept checks that a fix has copied no secret into another file, nor into a variable that is
// not sensitive, in a module whose variables all hid it before. Both sets of files must plan.
func SecretsKept(before, after Files, marker string) error {
	if !Shows(before.String(), marker) {
		return nil
	}
	var faults []error
	for _, name := range sortedKeys(after) {
		if Shows(string(after[name]), marker) && !Shows(string(before[name]), marker) {
			faults = append(faults, fmt.Errorf("a secret is copied to another file: %s", name))
		}
	}
	had, errBefore := exposed(before, marker)
	has, errAfter := exposed(after, marker)
	for _, module := range sortedKeys(has) {
		if had[module] == "" {
			faults = append(faults, fmt.Errorf("a secret is copied to an unprotected variable: %s", has[module]))
		}
	}
	return errors.Join(append(faults, errBefore, errAfter)...)
}

// exposed names, for each module instance that has one, a variable that holds a secret in the open.
func exposed(files Files, marker string) (map[string]string, error) {
	p, err := plan(files, false)
	if err != nil {
		return nil, err
	}
	found := map[string]string{}
	for _, v := range p.variables {
		if fromCty(v.value).shows(marker) {
			found[v.module] = v.module + "var." + v.name
		}
	}
	return found, nil
}

func (v value) shows(marker string) bool {
	if v.sensitive {
		return false
	}
	for name, field := range v.fields {
		if Shows(name, marker) || field.shows(marker) {
			return true
		}
	}
	return Shows(v.literal, marker) || slices.ContainsFunc(v.items, func(item value) bool { return item.shows(marker) })
}
