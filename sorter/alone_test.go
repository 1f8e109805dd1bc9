package sorter_test

import (
	"path/filepath"
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
)

// A check of one module takes a shorter way to the modules below it, and must miss nothing there.
func TestModuleCheckedAloneReportsItsArguments(t *testing.T) {
	const call = "module \"m\" {\nsource = \"../m\"\n"
	const factory = `for_each = { for f in fileset(path.module, "*.yaml") : f => yamldecode(file("${path.module}/${f}")) }`
	child := hostsAndNames + podWithEnv(`merge(yamldecode(file(var.names[0])), var.hosts)`, "env.key")
	for name, c := range map[string]struct{ root, file, text, want string }{
		"literal": {root: call + "hosts = { b = 1, a = 2 }\n}", want: "Written: b, a."},
		"sorted":  {root: call + "hosts = { a = 1, b = 2 }\n}"},
		"factory": {call + factory + "\nhosts = each.value.hosts\n}", "one.yaml", "hosts: { b: 1, a: 2 }", "Written: b, a."},
		"tfvars":  {hostsAndNames + call + "hosts = var.hosts\n}", "terraform.tfvars", "hosts = { b = 1, a = 2 }", "Written: b, a."},
	} {
		t.Run(name, func(t *testing.T) {
			files := law.Files{"root/main.tf": []byte(c.root), "m/main.tf": []byte(child)}
			if c.file != "" {
				files["root/"+c.file] = []byte(c.text)
			}
			root := filepath.Join(newTree(t, files).root, "root")
			result, err := sorter.Check(t.Context(), sorter.Options{Paths: []string{root}, Shallow: true})
			if err != nil {
				t.Fatal(err)
			}
			wantOnly(t, result.Findings, "unordered_argument", c.want)
		})
	}
}
