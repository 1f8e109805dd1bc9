package sorter_test

import (
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
)

func stepsOf(constraint string) string { return "variable \"steps\" {\ntype = " + constraint + "\n}\n" }

// triggerFor returns a resource with an instance for each entry of local.all.
func triggerFor(name, feed string) string {
	return "resource \"google_cloudbuild_trigger\" \"" + name + "\" {\nfor_each = local.all\nbuild {\n" +
		"dynamic \"step\" {\nfor_each = " + feed + "\ncontent { name = step.value }\n}\n}\n}\n"
}

// TestTrapShapes holds shapes for which a shorter rewrite breaks the law.
func TestTrapShapes(t *testing.T) {
	const steps = `steps = { z = "1", a = "2" }`
	order, list := mode{inputs: sorter.OrderInputs}, mode{inputs: sorter.ListInputs}
	holdShapes(t, map[string]shape{
		"filter looks its values up": {
			beside: stepsOf("map(string)"), feed: `{ for k, v in var.steps : k => v if v != "3" }`, callers: calling(steps),
			mode: order, fixed: `if var.steps[k] != "3"`,
		},
		"filter makes strings of indexes": {
			beside: stepsOf("any"), feed: "{ for k, v in var.steps : k => v }", content: "name = jsonencode(step.key)",
			callers: calling(steps, `steps = ["q"]`), mode: order, fixed: "step_by_name = { for k, v in var.steps : k => v }",
		},
		"sibling gets its map later": {
			beside: "locals {\nall = { web = { on = 1 }, api = { " + steps + " } }\n}",
			feed:   `try(local.all[var.on ? "web" : "api"].steps, {})`, fixed: steps,
			later: law.Edit{File: "main.tf", Old: "on = 1", New: `steps = { b = "3" }`},
		},
		"null default of lookup": {
			beside: stepsOf("set(string)") + "locals {\nall = { steps = toset(var.names) }\n}",
			feed:   `lookup(local.all, "steps", var.steps)`, callers: calling("steps = null", `steps = ["z", "a"]`),
			mode: order, fixed: "var.steps == null ? null :",
		},
		"list among the fallbacks": {
			beside: stepsOf("any") + "locals {\nm = try(var.steps.all, { for n in var.names : n => n })\n}\n" +
				`output "m" { value = local.m }`,
			feed: "local.m", content: valueOnly, callers: calling(`steps = { all = ["q"] }`), fixed: "try(keys(var.steps.all), [])",
		},
		"unset input beside a tuple": {
			beside: stepsOf("set(string)"), feed: `!var.on ? var.steps : ["z", "a"]`, callers: calling(`steps = ["q"]`),
			fixed: `distinct(["z", "a"])`,
		},
		"file of the root": {
			feed: `yamldecode(file("${path.root}/steps.yaml"))`, callers: calling(""), mode: mode{keepOrder: true},
			files: map[string]string{"steps.yaml": "z: 1\nm: 2", "m/steps.yaml": "z: 1\na: 2"}, fixed: `["m", "z"]`,
		},
		"records under a conditional": {
			beside: stepsOf("map(object({ dir = optional(string), port = optional(number) }))"), content: "name = step.key\ndir = step.value.dir",
			feed: "var.steps", callers: calling(`steps = true ? { z = { dir = "/" }, a = { port = 1 } } : {}`),
			mode: list, fixed: "dir = step.value.config.dir",
		},
		"index that only a list has": {
			beside: stepsOf("any"), feed: "{ for i, s in var.steps : s.name => { port = -i } }", content: "name = step.key\nid = step.value.port",
			callers: calling(`steps = [{ name = "z" }, { name = "a" }]`), fixed: "port = -i",
		},
		"negative zero as a key": {feed: `{ for i, n in var.names : -i => n }`, fixed: "tostring(-i)"},
		"filter over a long list": {
			beside: stepsOf("map(number)"), feed: "{ for k, v in var.steps : k => v if v > 0 }", content: valueOnly,
			callers: calling("steps = { l = 1, k = 2, j = 3, i = 4, h = 5, g = 6, f = 7, e = 8, d = 9, c = 10, b = 11, a = 12 }"),
			mode:    mode{inputs: sorter.ListInputs, keepOrder: true}, fixed: `{ name = "a", value = 12 }`,
		},
		"neighbour without an order list": {
			beside: "locals {\nall = [{ on = 1 }, { " + steps + ` }, { steps = { a = "1", z = "2" } }]` + "\n}",
			feed:   "merge(try(local.all[var.on ? 0 : 1].steps, {}), { m = 0 })", fixed: `steps_order = ["z", "a"]`,
			later: law.Edit{File: "main.tf", Old: "on = 1", New: `steps = { b = "3" }`},
		},
		"untyped input beside a map": {
			beside: stepsOf("any") + "locals {\nm = var.on ? var.steps : { z = 1, a = 2 }\n}\n" + `output "m" { value = local.m }`,
			feed:   "local.m", callers: calling(steps), fixed: `var.on ? keys(var.steps) : ["z", "a"]`,
		},
		"local that fails under try": {
			beside: "locals {\nm = { for n in var.names : n => 1 }\n}", feed: "try(local.m, {})", content: "name = step.key",
			fixed: "m = var.names",
		},
		"entry read by key under try": {
			beside: stepsOf("any") + `output "z" { value = try(var.steps.z, null) }`, feed: "var.steps", callers: calling(steps),
			mode: list, fixed: "try(local.steps_by_name.z, null)",
		},
		"one of two readers filters a shared map": {
			beside: "locals {\nall = { web = { " + steps + ` }, api = { steps = { y = "1", b = "2" } } }` + "\n}",
			sink: triggerFor("all", "each.value.steps") +
				triggerFor("some", `{ for k, v in each.value.steps : k => v if k != "a" }`),
			mode: mode{keepOrder: true}, fixed: "keys(each.value.steps)",
		},
		"null for an input that takes none": {
			beside: "variable \"steps\" {\ntype = map(string)\nnullable = false\n}", callers: calling(steps), content: "name = step.key",
			feed: "merge(var.on ? var.steps : {}, { for n in var.names : n => n })", fixed: "keys(var.on ? var.steps : {})",
		},
	})
}

// TestHiddenFailureShapes holds shapes that plan only because Terraform overlooks a null or an error.
func TestHiddenFailureShapes(t *testing.T) {
	const steps, byName = `steps = { z = "1", a = "2" }`, "{ for n in var.names : n => n }"
	order, list := mode{inputs: sorter.OrderInputs}, mode{inputs: sorter.ListInputs}
	holdShapes(t, map[string]shape{
		"filter over a guarded map": {
			beside: stepsOf("map(string)"), feed: `{ for k, v in var.steps == null ? {} : var.steps : k => v if v != "3" }`,
			callers: calling(steps, "steps = null"), mode: order, fixed: `if v.setting != "3"`,
		},
		"filter over values from elsewhere": {
			beside: stepsOf("object({ dir = string })"), callers: calling("steps = null\nnames = []"),
			feed: `[for k, v in { for n in var.names : n => var.steps.dir } : k if v != ""]`, content: valueOnly,
			fixed: "= var.steps.dir }",
		},
		"null that a conditional hands to merge": {
			beside: stepsOf("map(string)"), callers: calling(steps, "steps = null"), content: "name = step.key",
			feed: "merge(var.on ? var.steps : {}, " + byName + ")", mode: order, fixed: "steps_order",
		},
		"null set among fallbacks": {
			beside: "locals {\nall = { extra = toset(var.none) }\n}\noutput \"o\" { value = local.all }", content: valueOnly,
			feed: "flatten([try(local.all.extra, toset(var.names))])", fixed: "== null ? null :",
		},
		"splat of a null set": {
			beside: stepsOf("set(string)"), sink: network("var.steps[*]"), callers: calling(`steps = ["z", "a"]`),
			mode: order, fixed: "steps_order",
		},
		"map where a set is not chosen": {
			beside:  stepsOf("any") + "resource \"terraform_data\" \"d\" {\nfor_each = var.on ? toset([]) : toset(var.steps)\n}",
			callers: calling("on = false\nsteps = [\"z\", \"a\"]"), feed: "terraform_data.d", content: "name = step.key",
			fixed: "var.on ? [] : distinct(tolist(var.steps))",
		},
		"untyped input beside an unknown map": {
			beside: stepsOf("any") + "variable \"more\" {\ndefault = [1, 2]\n}", callers: calling(steps),
			feed: "var.on ? var.steps : { for x in var.more : upper(x) => x }", fixed: "upper(x)",
		},
		"null among records in a conditional": {
			beside: stepsOf("any"), feed: "var.on ? var.steps : {}", callers: calling(`steps = { z = { dir = "1" }, a = null }`),
			mode: list, declined: "no longer take the type of the others",
		},
		"sensitive operand that is not chosen": {
			feed:     `var.on ? ["z", "a"] : setintersection(var.names, [sensitive("z")])`,
			declined: "would drop that mark",
		},
		"values of the input or another map": {
			beside: stepsOf("map(string)") + "locals {\nall = { extra = { q = \"3\" } }\n}", callers: calling(steps),
			sink: network("values(try(local.all.extra, var.steps))"), mode: list, fixed: `{ name = "z", value = "1" }`,
		},
		"values of a map that a sibling gets later": {
			beside: "locals {\nall = { web = { on = 1 }, api = { " + steps + " } }\n}", content: valueOnly,
			feed: `concat(values(try(local.all[var.on ? "web" : "api"].steps, {})), var.names)`, fixed: steps,
			later: law.Edit{File: "main.tf", Old: "on = 1", New: `steps = { b = "3" }`},
		},
		"empty list is all that callers give": {
			beside: stepsOf("any"), feed: "{ for i, s in var.steps : i => s }", callers: calling("steps = []"),
			mode: list, declined: "none in reach gives it a map",
		},
		"try() no longer hides a partly unknown map": {
			beside: stepsOf("map(string)"), feed: "[for _, v in try(var.steps, {}) : v]", content: valueOnly,
			callers: "resource \"terraform_data\" \"d\" {}\n" + calling(`steps = { z = terraform_data.d.id, a = "2" }`),
			mode:    order, fixed: "steps_order",
		},
		"tag of a sensitive name": {
			beside:   "variable \"more\" {\ndefault = [\"q\", \"b\"]\nsensitive = true\n}",
			feed:     "merge({ for n in var.names : n => false }, { for n in var.more : n => true })",
			content:  "dynamic \"volumes\" {\nfor_each = [jsonencode(step.value)]\ncontent { name = volumes.value }\n}",
			declined: "sensitive as a whole",
		},
		"null set that a loop fails on under try": {
			beside: stepsOf("list(string)") + "locals {\nall = toset(var.steps)\n}", callers: calling(`steps = ["z", "a"]`, "steps = null"),
			sink: network("try([for s in local.all : s], null)"), fixed: "var.steps == null ? null :",
		},
		"lookup of a partly unknown map": {
			beside: stepsOf("map(string)") + "locals {\nall = { extra = var.steps }\n}", feed: `lookup(local.all, "extra", ` + byName + ")",
			callers: "resource \"terraform_data\" \"d\" {}\n" + calling(`steps = { z = terraform_data.d.id, a = "2" }`),
			mode:    order, fixed: `try([local.all["extra"], try(local.all.extra_order, [])][1], var.names)`,
		},
		"written default of a lookup that is merged before an input": {
			beside:  stepsOf("map(string)") + "locals {\nall = { dev = { extra = { z = 1, b = 2 } }, prod = { other = 1 } }\n}",
			feed:    `merge(lookup(local.all[var.on ? "prod" : "dev"], "extra", { x = 1, y = 2 }), var.steps)`,
			callers: calling(steps), mode: order, fixed: `["x", "y"]`,
		},
		"coalesce() that moves a mark to the whole map": {
			beside: stepsOf("map(object({ dir = string }))"), feed: "coalesce(var.steps, {})",
			content: "name = step.key\ndynamic \"volumes\" {\nfor_each = [step.value.dir]\ncontent { name = volumes.value }\n}",
			callers: calling(`steps = { z = { dir = sensitive("/") }, a = { dir = "/" } }`), mode: order, declined: "sensitive",
		},
		"null that fails whenever it is chosen": {
			beside: "variable \"all\" {}\noutput \"o\" {\nvalue = keys(var.on ? lookup(var.all, \"steps\", {}) : {})\n}",
			feed:   `lookup(var.all, "steps", {})`, callers: calling("all = { " + steps + " }"), mode: list,
			fixed: "var.on ? { for step in",
		},
		"chosen argument whose elements share an inferred type": {
			beside: "variable \"all\" {\ntype = map(object({ steps = any }))\n}", feed: "var.all.web.steps", content: valueOnly,
			callers: calling(`all = terraform.workspace == "a" ? null : { web = { ` + steps + " }, api = { " + steps + " } }"),
			mode:    list, declined: "cannot be checked",
		},
		"default whose elements share an inferred type": {
			beside: "variable \"all\" {\ntype = map(object({ steps = any }))\ndefault = { web = { " + steps + " }, api = { steps = {} } }\n}",
			feed:   "var.all.web.steps", content: valueOnly, callers: calling(""), mode: list, declined: "share one inferred type",
		},
		"null among records that a caller out of reach may pass": {
			beside: stepsOf("any"), feed: "var.on ? var.steps : {}", callers: calling(`steps = { z = { dir = "1" }, a = { dir = "2" } }`),
			later: law.Edit{File: "main.tf", Old: `a = { dir = "2" }`, New: "a = null"}, mode: order, fixed: "var.on ? var.steps : {}",
		},
		"sets of different types among fallbacks": {
			beside: "locals {\nall = { extra = toset([2, 1]) }\n}\noutput \"o\" { value = local.all }", content: valueOnly,
			feed: "try(local.all.extra, toset(var.names))", declined: "try() keeps the type of each set",
		},
		"key that a sensitive condition chooses": {
			feed: `{ for n in var.names : "${n}${sensitive(true) ? "" : "x"}" => n }`, declined: "sensitive",
		},
		"sorted keys that a loop sorts anew": {
			beside: stepsOf("map(string)"), feed: "{ for k, v in var.steps : upper(k) => v }",
			callers: calling(`steps = { _z = "1", a = "2" }`), mode: order, fixed: `steps_order = ["_z", "a"]`,
		},
		"unlisted members ahead of a list": {
			beside: stepsOf("set(string)"), feed: "setunion(var.steps, var.names)", callers: calling(`steps = ["q", "b"]`),
			mode: order, fixed: "tolist(var.steps), )), var.names",
		},
		"null is all that callers give to what is indexed": {
			beside: stepsOf("any"), feed: "var.steps == null ? {} : { for i, s in var.steps : i => s }", content: "name = step.key",
			callers: calling("steps = null"), mode: list, declined: "a loop takes it for a list",
		},
		"untyped input that is shown whole": {
			beside: stepsOf("any") + `output "o" { value = var.steps }`, feed: "var.steps", callers: calling(steps),
			mode: list, declined: "would come back as an empty map",
		},
		"nested input that nothing checks": {
			beside: stepsOf("any"), feed: "var.steps.all", content: "name = step.key\ndir = step.value.dir",
			callers: calling(`steps = { all = {} }`), mode: list, fixed: "dir = step.value.config.dir",
		},
		"nested input whose elements a caller shows": {
			beside: stepsOf("any"), feed: "var.steps.all", content: "name = step.key\ndir = step.value.dir",
			callers: calling(`steps = { all = { z = { dir = "1" }, a = { dir = "2" } } }`), mode: list,
			fixed: `{ name = "z", dir = "1" }`,
		},
		"nested input whose values are only tried": {
			beside: stepsOf("any"), feed: "var.steps.all", content: "name = step.key\ndir = try(step.value.dir, null)",
			callers: calling(`steps = { all = {} }`), mode: list, fixed: "name = step.value.key",
		},
		"input that may be a list of named objects": {
			beside: stepsOf("any"), feed: "var.steps == null ? {} : { for n, s in var.steps : n => s }",
			content: "name = step.key\ndir = step.value.dir", callers: calling("steps = null"), mode: list,
			fixed: "spec = s.config",
		},
		"old map whose values have the name of the key": {
			beside: stepsOf("any"), feed: "var.steps", content: "name = step.key",
			callers: calling(`steps = { z = { name = "1" }, a = null }`), mode: list, fixed: `{ key = "z", value =`,
		},
		"old map that no type rejects": {
			beside: stepsOf("any\ndefault = {}"), feed: "var.steps == null ? {} : var.steps", content: "name = step.key",
			callers: calling(steps, "steps = null"), mode: list, fixed: "!can(keys(var.steps))",
		},
		"sampled map that an unknown hides from concat": {
			beside: stepsOf("any") + "variable \"more\" {}", sink: network("concat(values({ for s in var.steps : s => s }), var.more)"),
			callers: calling("steps = [\"z\", \"a\"]\nmore = [\"q\"]"), fixed: "[for s in var.steps : s]",
		},
		"sampled list that an unknown hides from merge": {
			beside:  "variable \"steps\" {\ndefault = []\nnullable = false\n}\nvariable \"more\" {\ndefault = {}\nnullable = false\n}",
			callers: calling("steps = [\"z\", \"a\"]\nmore = { q = \"1\" }"),
			sink:    network("values(merge([{ for s in var.steps : s => s }, var.more]...))"), fixed: "keys(var.more)",
		},
		"set that is empty today, beside a list": {
			beside: "locals {\nkinds = []\n}", feed: `var.on ? toset(local.kinds) : ["z", "a"]`, content: "name = step.value",
			declined: "the set among the alternatives converts the others",
		},
		"absent map whose values are taken": {
			beside: "locals {\nprofile = { image = 1 }\n}", content: "name = step.value",
			feed:  `toset(values({ for k, v in try(local.profile["extra"], { z = "z", a = "a" }) : k => v }))`,
			fixed: `in local.profile["extra"]`,
		},
		"null list that flatten keeps, under try": {
			beside: "locals {\nall = flatten([var.names, var.none])\n}", feed: "try({ for s in local.all : s => s }, {})",
			fixed: "[for s in local.all : tostring(s)]",
		},
		"null list that flatten keeps, in a branch not taken": {
			beside: "locals {\nall = flatten([var.names, var.none])\n}", feed: "!var.on ? { for s in local.all : s => s } : {}",
			fixed: "[for s in local.all : tostring(s)]",
		},
		"sensitive null beside a map whose keys are read": {
			beside: "variable \"steps\" {\ntype = map(string)\nsensitive = true\n}", callers: calling("steps = null"),
			sink: network("keys(var.on ? { for n in var.names : n => n } : var.steps)"), declined: "a sensitive alternative hides",
		},
		"fallback that a caller could make sensitive": {
			beside: stepsOf("list(string)") + "locals {\nall = { for s in var.steps : s => s }\n}\n" + `output "o" { value = local.all }`,
			feed:   `try({ for n in var.names : n => n }, local.all)`, callers: calling(`steps = ["q"]`),
			fixed: "var.names][1],",
		},
		"sensitive list that verify cannot compute is compared": {
			beside: "variable \"steps\" {\ntype = set(string)\nsensitive = true\n}\n" +
				"locals {\nall = setunion([for n in var.names : n], var.steps)\n}\n" +
				"resource \"terraform_data\" \"d\" {\ninput = local.all == null\n}",
			feed: "local.all", callers: calling(`steps = split(",", file("steps.txt"))` + "\n" + `names = split(",", file("steps.txt"))`),
			files: map[string]string{"steps.txt": "z,a"}, mode: list, fixed: "distinct(concat(",
		},
		"typed output makes a set of the tuple beside it": {
			beside: "module \"more\" {\nsource = \"./more\"\n}",
			files:  map[string]string{"more/main.tf": "output \"all\" {\nvalue = [9000]\ntype = set(number)\n}"},
			feed:   "var.on ? module.more.all : [9000, 443]", fixed: "distinct([9000, 443])",
		},
		"sensitive member of a set that is not chosen": {
			beside: stepsOf("list(string)") + "locals {\nall = var.on ? toset(var.names) : toset(var.steps)\n}\n" +
				"resource \"terraform_data\" \"d\" {\ninput = local.all\n}",
			feed: "local.all", callers: calling(`steps = ["z", sensitive("a")]`),
			fixed: "var.on ? distinct(var.names) : distinct(var.steps)",
		},
		"absent value that may come to be a list": {
			beside: stepsOf("any"), sink: network("[for k, s in var.steps : jsonencode(k)]"),
			callers: "locals {\nsite = { owner = 1 }\n}\n" + calling(steps, "steps = try(local.site.steps, {})"),
			later:   law.Edit{File: "main.tf", Old: "owner = 1", New: `steps = ["q"]`},
			mode:    list, declined: "its indexes would come back as strings",
		},
		"empty list that values() rejects": {
			beside: "locals {\nall = { web = { " + steps + " }, api = { steps = [] } }\n}",
			sink:   network(`try(values(local.all[var.on ? "api" : "web"].steps), ["q"])`), declined: "try() falls back",
		},
		"null that values() rejects": {
			sink: network(`try(values(!var.on ? { z = "1", a = "2" } : null), ["q"])`), declined: "because this is no map",
		},
		"sensitive null among the members": {
			beside: "variable \"steps\" {\nsensitive = true\n}", callers: calling("steps = null"),
			feed: `toset(flatten([["z", "a"], var.steps]))`, declined: "a sensitive element may be null",
		},
		"sensitive null that a loop hands on": {
			beside: "variable \"steps\" {\nsensitive = true\n}", callers: calling("steps = null"),
			feed: `toset([for s in flatten([["z", "a"], var.steps]) : s])`, declined: "a sensitive element may be null",
		},
		"loop over a list that is sensitive as a whole": {
			beside: "variable \"steps\" {\nsensitive = true\ntype = list(string)\n}", callers: calling(`steps = ["z", null, "a"]`),
			feed: `toset([for s in var.steps : s])`, fixed: "distinct(",
		},
		"sensitive null that a loop yields": {
			beside:  "variable \"steps\" {\nsensitive = true\n}\nlocals {\nall = [{ n = \"z\" }, { n = var.steps }]\n}",
			callers: calling("steps = null"),
			feed:    `toset([for s in local.all : s.n])`, declined: "a sensitive element may be null",
		},
		"sensitive member of a list that is not chosen": {
			beside: stepsOf("set(string)"), feed: `var.on ? var.steps : [sensitive("z"), "a"]`, callers: calling(`steps = ["q"]`),
			declined: "would hide the alternatives",
		},
		"filter that sorts the indexes of a list": {
			beside: stepsOf("any"), feed: `{ for k, v in var.steps : k => v if k != "q" }`,
			callers: calling(steps, "steps = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"),
			mode:    mode{inputs: sorter.OrderInputs, keepOrder: true}, fixed: "steps_order",
		},
		"empty map is all that callers give": {
			beside: stepsOf("any"), feed: "{ for s in var.steps : s.port => s }", callers: calling("steps = {}"),
			declined: "the input may be a map",
		},
		"empty alternative that is sensitive": {
			beside: "module \"more\" {\nsource = \"./more\"\n}\nlocals {\nall = yamldecode(file(\"all.yaml\"))\n}",
			files: map[string]string{
				"more/main.tf": "output \"all\" {\nvalue = { for e in [] : e => e }\nsensitive = true\n}",
				"all.yaml":     "steps: { z: { dir: x }, a: { dir: w } }",
			},
			feed: "var.on ? try(local.all.steps, {}) : module.more.all", declined: "a sensitive alternative hides",
		},
		"keys of a map with a sensitive one": {
			beside: stepsOf("list(string)") + "locals {\nall = { for s in var.steps : s => s }\n}", sink: network("keys(local.all)"),
			callers: calling(`steps = ["z", sensitive("a")]`), fixed: "distinct(var.steps)",
		},
		"set that a wrapper cannot turn into a list": {
			beside: stepsOf("set(object({ dir = string }))"), feed: "var.steps", content: "name = step.value.dir",
			files: map[string]string{"w/main.tf": stepsOf("list(object({ dir = string }))") +
				"module \"m\" {\nsource = \"../m\"\nsteps = toset(var.steps)\n}"},
			callers: "module \"w\" {\nsource = \"./w\"\nsteps = [{ dir = sensitive(\"z\") }, { dir = \"a\" }]\n}",
			mode:    list, declined: "testing it for null",
		},
		"typed output of one entry before an input": {
			beside: stepsOf("map(string)") + "module \"more\" {\nsource = \"../more\"\n}",
			files:  map[string]string{"more/main.tf": "output \"all\" {\nvalue = { q = \"3\" }\ntype = map(string)\n}"},
			feed:   "merge(module.more.all, var.steps)", callers: calling(steps), mode: order, declined: "returns no order list",
		},
		"list that values() rejects": {
			beside: "locals {\nall = { web = { " + steps + " }, api = { steps = [\"y\", \"b\"] } }\n}",
			sink:   network(`try(values(local.all[var.on ? "api" : "web"].steps), ["q"])`), declined: "is no map",
		},
		"empty map is all that a wrapper is given": {
			beside: stepsOf("any"), feed: "{ for s in var.steps : s.port => s }",
			files:   map[string]string{"w/main.tf": stepsOf("any") + "module \"m\" {\nsource = \"../m\"\nsteps = var.steps\n}"},
			callers: "module \"w\" {\nsource = \"./w\"\nsteps = {}\n}", declined: "the input may be a map",
		},
		"keys() that an empty list never meets": {
			beside: stepsOf("any") + "output \"all\" {\nvalue = var.steps\n}", content: "name = length(keys(var.steps))\ndir = step.key",
			feed: "var.steps", callers: calling(steps), mode: list, declined: "may be an empty list",
		},
		"default of lookup() that one sensitive value would mark": {
			beside: stepsOf("any") + "locals {\nall = { web = { steps = { for n in var.names : n => n } }, api = {} }\n}",
			feed:   `lookup(local.all[var.on ? "web" : "api"], "steps", coalesce(var.steps, {}))`, callers: calling("steps = null"),
			later: law.Edit{File: "main.tf", Old: "steps = null", New: `steps = { q = sensitive("1") }`}, fixed: "steps_order",
		},
		"sensitive key in a sensitive list": {
			beside: "variable \"steps\" {\nsensitive = true\n}", callers: calling(`steps = ["z", sensitive("a")]`),
			sink: network("keys({ for s in var.steps : s => s })"), declined: "a sensitive key hides the whole map",
		},
		"sensitive null in an inner conditional": {
			beside:  "variable \"steps\" {\nsensitive = true\n}\nvariable \"more\" {\ntype = map(string)\n}",
			sink:    network(`keys(var.on ? merge({ for n in var.names : n => n }, { q = "3" }) : (var.on ? var.steps : var.more))`),
			callers: calling("steps = null\nmore = {}"), declined: "a sensitive alternative hides",
		},
		"local that made-up values fail in only once they are known": {
			beside: stepsOf("any") + "variable \"more\" {}\nlocals {\nall = concat(values({ for s in var.steps : s => s }), var.more)\n}",
			feed:   "local.all", content: valueOnly, callers: calling("steps = [\"z\", \"a\"]\nmore = [\"q\"]"),
			fixed: "concat([for s in var.steps : s], var.more)",
		},
		"sensitive alternative that fails on a repeated key": {
			beside:  "variable \"steps\" {\ntype = list(string)\nsensitive = true\n}\nlocals {\nlast = \"q\"\n}",
			sink:    network(`[for k, v in (var.on ? { z = "1", a = "2", (local.last) = "3" } : { for s in var.steps : s => s }) : k]`),
			callers: calling(`steps = ["z", "a"]`), declined: "a sensitive alternative hides",
		},
		"sensitive list that is null beside a map": {
			beside:  "variable \"steps\" {\ntype = list(string)\nsensitive = true\n}",
			sink:    network(`values(var.on ? { z = "1", a = "2" } : { for s in var.steps : s => s })`),
			callers: calling("steps = null"), declined: "a sensitive alternative hides",
		},
		"absent list that may come to hold numbers": {
			beside: "locals {\nsite = { owner = 1 }\n}", feed: "{ for s in try(local.site.steps, var.names) : s => s }",
			later: law.Edit{File: "main.tf", Old: "owner = 1", New: "steps = [7]"}, fixed: "tostring(",
		},
		"mark of an alternative that waits for an unknown": {
			beside:  stepsOf("list(string)") + "variable \"more\" {\ntype = list(string)\n}",
			sink:    network(`[for s in (var.on ? toset(var.names) : setunion(var.steps, var.more)) : s]`),
			callers: calling("steps = [sensitive(\"z\")]\nmore = [for s in [\"a\"] : s if terraform.workspace != \"\"]"),
			fixed:   "distinct(concat(var.steps, var.more))",
		},
		"input in a union with written members": {
			beside: stepsOf("set(string)"), feed: `setunion(var.steps, ["y", "b"])`, callers: calling(`steps = ["z", "a"]`),
			later: law.Edit{File: "m/main.tf", Old: `"y", "b"`, New: `"y", "b", "c"`},
			mode:  order, fixed: `tolist(var.steps), )), ["y", "b"], ))`,
		},
		"input less written members": {
			beside: stepsOf("set(string)"), feed: `setsubtract(var.steps, ["y", "b"])`, callers: calling(`steps = ["z", "b", "a"]`),
			later: law.Edit{File: "m/main.tf", Old: `"y", "b"`, New: `"y", "a"`},
			mode:  order, fixed: `for members in [setsubtract(var.steps, ["y", "b"])]`,
		},
		"written members of another type": {
			feed: `setsubtract(var.names, [80])`, declined: "would write their elements twice",
		},
		"filtered set that converts its alternative": {
			beside: "locals {\nports = [443, 80]\n}", feed: "var.on ? toset(local.ports) : setsubtract(var.names, var.names)",
			declined: "lacks once it is empty",
		},
		"sensitive null beside a set": {
			beside: "variable \"steps\" {\ntype = list(string)\nsensitive = true\n}", callers: calling("steps = null"),
			feed: "var.on ? toset(var.names) : toset(var.steps)", declined: "a sensitive alternative hides",
		},
		"null lists among the members of a shared set": {
			beside: stepsOf("list(string)") + "locals {\nall = var.on ? toset(flatten([var.steps, var.steps])) : []\n}\n" +
				"output \"all\" {\nvalue = local.all\n}",
			feed: "local.all", callers: calling(`steps = ["z", "a"]`), fixed: "entry == null ? false : contains(local.all, entry)",
		},
		"list that made-up values fail in, inside another": {
			beside: stepsOf("any") + "variable \"more\" {}", callers: calling("steps = [\"z\", \"a\"]\nmore = [\"q\"]"),
			sink:  network("flatten([concat(values({ for s in var.steps : s => s }), var.more)])"),
			fixed: "concat([for s in var.steps : s], var.more)",
		},
		"alternative of unknown kind under a loop": {
			beside: "locals {\nsite = { steps = jsondecode(\"{\\\"q\\\": \\\"3\\\"}\") }\n}",
			sink:   network(`distinct(values({ for k, v in try(local.site.steps, { z = "1", a = "2" }) : k => v }))`),
			fixed:  `[for v in try(local.site.steps, ["1", "2"]) : v]`,
		},
		"input that is given a list and an empty map": {
			beside: stepsOf("any"), feed: `{ for k, v in var.steps : k => v if k != "q" }`,
			callers: calling("steps = {}", `steps = ["z", "a"]`), declined: "both lists and maps",
		},
		"computed map for a module that compares it with {}": {
			beside: stepsOf("any") + "output \"none\" {\nvalue = var.steps == {}\n}", feed: "var.steps", content: valueOnly,
			callers: "locals {\nnames = [\"z\", \"a\"]\n}\n" + calling("steps = { for n in local.names : n => n }"),
			mode:    list, declined: "tells {} from []",
		},
		"untyped list among the alternatives in a union": {
			beside: stepsOf("any") + "locals {\nall = { " + steps + " }\n}", callers: calling(`steps = { all = ["y", "b"] }`),
			feed: "setunion(var.names, try(var.steps.all, keys(local.all.steps)))", fixed: "[var.steps.all, tolist(var.steps.all)][1]",
		},
		"test for null that marks the map": {
			beside: stepsOf("any"), feed: "{ for k, v in var.steps == null ? {} : { for s in var.steps : s.name => s } : k => v }",
			content: "name = step.key\ndynamic \"volumes\" {\nfor_each = [step.value.name]\ncontent { name = volumes.value }\n}",
			callers: calling(`steps = [{ name = "z", dir = local.dir }, { name = "a", dir = "/" }]`) +
				"\nlocals {\ndir = sensitive(\"/\")\n}",
			mode: mode{keepOrder: true}, declined: "sensitive as a whole",
		},
		"filter that sorts the list of a caller out of reach": {
			beside: stepsOf("any"), feed: `{ for k, v in var.steps : k => v if v != "q" }`, content: valueOnly,
			callers: calling(steps), mode: order, fixed: "steps_order",
		},
		"made-up key that fails beside an unknown one": {
			beside: stepsOf("any") + "variable \"more\" {}", callers: calling("steps = [\"z\", \"a\"]\nmore = [\"q\"]"),
			feed:    `merge({ for s in [] : s => 1 }, { for s in concat(flatten([var.steps]), [for s in var.more : s]) : s => 2 })`,
			content: "name = step.key", fixed: "tostring(s)",
		},
		"sensitive members on both sides of a subtraction": {
			beside:  stepsOf("list(string)") + "variable \"more\" {\ntype = set(string)\n}",
			sink:    network("[for s in setsubtract(!var.on ? var.steps : [], var.more) : s]"),
			callers: calling("steps = [\"z\", sensitive(\"a\")]\nmore = [sensitive(\"q\")]"), declined: "would drop that mark",
		},
		"elements in a loop that try() has to keep": {
			beside: stepsOf("any"), callers: calling(`steps = [{ name = "z" }, { name = "a" }]`), content: "name = step.key",
			feed:     `try({ for s in concat(var.steps, [{ name = "y", dir = "/" }]) : s.name => s.dir }, {})`,
			declined: "write these elements twice",
		},
		"default of a lookup in merged maps": {
			beside: stepsOf("map(string)") + "locals {\nall = merge([var.steps, var.steps]...)\n}\n" +
				"output \"first\" {\nvalue = lookup(local.all, \"first\", 0)\n}",
			feed: "local.all", callers: calling(steps), mode: list, declined: "the declared type of the map",
		},
		"alternative from a data file that is empty today": {
			beside: stepsOf("map(object({ dir = string, port = number }))") +
				"locals {\nsite = yamldecode(file(\"${path.module}/site.yaml\"))\n}",
			feed: "var.on ? local.site.steps : var.steps", content: "name = jsonencode(step.value.port)",
			callers: calling(`steps = { z = { dir = "/", port = 1 }, a = { dir = "/", port = 2 } }`),
			files:   map[string]string{"m/site.yaml": "steps: {}\n"},
			later:   law.Edit{File: "m/site.yaml", Old: "{}", New: `{ b: { dir: "/", port: 7 } }`},
			mode:    list, fixed: "list(object(",
		},
	})
}
