package sample

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tflint-ruleset-unordered/sorter/internal/law"
)

// library is the folder in which a stranger keeps the generated files.
const library = "library"

// folders are those of the module, of a wrapper and of the root, for each depth of calls.
var folders = [][]string{{"."}, {"pipeline", "."}, {"pipeline", "wrapper", "."}}

// module draws a module, then its callers and the values that they pass.
func (g *generator) module() Module {
	g.names, g.files = map[string]int{}, map[string]string{}
	g.secrets, g.unknowns, g.comments, g.legacy = g.oneIn(8), g.oneIn(8), g.oneIn(2), g.oneIn(16)
	g.sparse = !g.legacy && g.oneIn(4)
	m := g.resources()
	m.InputsOnly = !g.losesLocally

	chain := pick(g, folders[0], folders[1], folders[1], folders[2])
	texts := map[string]string{}
	for name, text := range g.files {
		texts[path.Join(chain[0], name)] = text
	}
	texts[path.Join(chain[0], "main.tf")] = g.header() + strings.Join(g.declarations, "\n\n") + "\n"
	texts[path.Join(chain[0], pick(g, "main.tf", "variables.tf"))] += g.variables(true)

	fromTfvars := len(chain) == 1 || g.oneIn(4)
	for i, dir := range chain[1:] {
		source, key := "../"+chain[i], ""
		if dir == "." {
			source = "./" + chain[i]
		}
		var calls string
		if dir != "." || fromTfvars {
			calls = g.variables(false) + "\n" + g.passThrough(source)
		} else {
			calls, key = g.calls(source)
		}
		texts[path.Join(dir, "main.tf")] = g.header() + calls
		m.resource = "module.app" + key + "." + m.resource
	}
	if fromTfvars {
		g.tfvars(texts)
	}
	m.Files = g.save(texts)
	m.stranger = law.Files{"main.tf": []byte(g.stranger(chain[0]) + seed)}
	return m
}

func (g *generator) header() string {
	version := ""
	if g.legacy {
		version = "required_version = \">= 0.13\"\n\n"
	}
	return "terraform {\n" + version + "required_providers {\ngoogle = { source = \"registry.terraform.io/hashicorp/google\" }\n}\n}\n\n"
}

func (g *generator) variables(validated bool) string {
	var out strings.Builder
	for _, in := range g.inputs {
		body := in.body
		if validated {
			body += in.validation
		}
		fmt.Fprintf(&out, "\n%svariable %q {\n%s}\n", g.comment("# ", "\n"), in.name, body)
	}
	return out.String()
}

func call(name, source, arguments string) string {
	return fmt.Sprintf("module %q {\nsource = %q\n\n%s}\n", name, source, arguments)
}

func (g *generator) passThrough(source string) string {
	var arguments strings.Builder
	for _, in := range g.inputs {
		fmt.Fprintf(&arguments, "%s = var.%[1]s%s\n", in.name, g.comment(" # ", ""))
	}
	return call("app", source, arguments.String())
}

// values draws what one caller passes.
func (g *generator) values(first bool) literal {
	values := literal{isMap: true}
	for _, in := range g.inputs {
		switch {
		case first && !in.defaulted:
			values.put(in.name, in.first)
		case !first && (!in.optional || !g.oneIn(4)):
			values.put(in.name, in.another())
		}
	}
	return values
}

// arguments prints values as lines, passing the text of each through convert.
func (g *generator) arguments(values literal, at place, convert func(name, text string) string) string {
	var out strings.Builder
	for i, name := range values.keys {
		out.WriteString(g.comment("# ", "\n") + name + " = " + convert(name, g.hcl(values.items[i], at)) + g.comment(" # ", "") + "\n")
	}
	return out.String()
}

// plain takes out the unknown and sensitive values, which would spread over an encoded value.
var plain = strings.NewReplacer(lateValue, `"/"`, "sensitive(", "(")

func verbatim(_, text string) string { return text }

// calls returns up to three calls, and the instance key of the first.
func (g *generator) calls(source string) (text, key string) {
	for i, name := range []string{"app", "batch", "cron"}[:pick(g, 1, 1, 2, 3)] {
		var locals string
		arguments := g.arguments(g.values(i == 0), inCall, func(argument, value string) string {
			switch choice := g.below(8); {
			case choice == 6:
				locals += fmt.Sprintf("locals {\n%s_%s = %s\n}\n\n", name, argument, value)
				return "local." + name + "_" + argument
			case choice == 5 && i > 0:
				return "terraform.workspace == \"default\" ? " + value + " : null"
			case choice == 7 && i > 0:
				// A value that no fix can see into.
				return "jsondecode(jsonencode(" + plain.Replace(value) + "))"
			default:
				return value
			}
		})
		if i == 0 && g.oneIn(8) {
			if arguments, key = "count = 1\n"+arguments, "[0]"; g.oneIn(2) {
				arguments, key = strings.Replace(arguments, "count = 1", `for_each = toset(["eu", "us"])`, 1), `["eu"]`
			}
		}
		text += locals + call(name, source, arguments) + "\n"
	}
	return strings.TrimSuffix(text, "\n"), key
}

// tfvars writes the first values to a file that Terraform loads, sometimes over older ones.
func (g *generator) tfvars(texts map[string]string) {
	name, values := pick(g, "terraform.tfvars", "terraform.tfvars", "site.auto.tfvars", "site.auto.tfvars.json"), g.values(true)
	if values.isEmpty() {
		return
	}
	if path.Ext(name) == ".json" {
		texts[name] = "{\n  " + strings.Join(values.jsonEntries(), ",\n  ") + "\n}\n"
	} else {
		texts[name] = g.arguments(values, inConstant, verbatim)
	}
	if name != "terraform.tfvars" && g.oneIn(2) {
		var older literal
		for _, in := range g.inputs {
			if !in.defaulted {
				older.put(in.name, in.another())
			}
		}
		texts["terraform.tfvars"] = g.arguments(older, inConstant, verbatim)
	}
}

func (g *generator) stranger(dir string) string {
	// Terraform drops a sensitive map's mark in nested dynamic blocks, and a lookup keeps it. The
	// fixer allows for that only where it can see the mark: see docs/limits.md.
	g.secrets = g.secrets && !g.nestsValue
	return call("stranger", "./"+path.Join(library, dir), g.arguments(g.values(false), inCall, func(_, text string) string {
		// An untyped input then sees another type than the known callers pass.
		if !g.oneIn(4) || strings.Contains(text, "label") {
			return text
		}
		return map[byte]string{'{': "tomap", '[': "tolist"}[text[0]] + "(" + text + ")"
	}))
}

// save turns texts into files as people keep them: most are formatted, and some are not.
func (g *generator) save(texts map[string]string) law.Files {
	crlf, habit := g.oneIn(8), g.below(16)
	files := law.Files{}
	for name, text := range texts {
		if path.Base(name) == "main.tf" && strings.Contains(text+texts[path.Join(path.Dir(name), "override.tf")], lateValue) {
			text += seed
		}
		saved := []byte(text)
		if ext := path.Ext(name); ext == ".tf" || ext == ".tfvars" {
			switch habit {
			case 15:
			case 14:
				saved = bytes.ReplaceAll(hclwrite.Format(saved), []byte("\n  "), []byte("\n\t"))
			case 13:
				saved = bytes.TrimSpace(hclwrite.Format(saved))
			case 12:
				saved = append([]byte("\uFEFF"), hclwrite.Format(saved)...)
			default:
				saved = hclwrite.Format(saved)
			}
		}
		if crlf {
			saved = bytes.ReplaceAll(saved, []byte("\n"), []byte("\r\n"))
		}
		files[name] = saved
	}
	return files
}
