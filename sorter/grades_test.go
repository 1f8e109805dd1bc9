package sorter_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
)

const namesVariable = "variable \"names\" {\ntype = list(string)\n}\n"

// losing returns a top-level block in which the last block of a path loses its order.
func losing(header, path string, arguments ...string) string {
	names := strings.Split(path, ".")
	last := names[len(names)-1]
	// A replacement counts only if the blocks can differ in a field that forces it.
	content := fmt.Sprintf("id = %[1]s.value\nforce_attach = %[1]s.value != null\nname = %[1]s.value\n", last)
	text := fmt.Sprintf("dynamic %q {\nfor_each = toset(var.names)\ncontent {\n%s}\n}\n", last, content)
	for i := len(names) - 2; i >= 0; i-- {
		text = names[i] + " {\n" + text + "}\n"
	}
	return namesVariable + header + " {\n" + strings.Join(append(arguments, text), "\n") + "}\n"
}

func requiring(entry string) string {
	return "terraform {\nrequired_providers {\n" + entry + "\n}\n}\n"
}

func locking(provider, version string) string {
	return fmt.Sprintf("provider \"example.test/acme/%s\" {\nversion = %q\nhashes = [\n\"h1:x\",\n]\n}\n",
		provider, version)
}

func configuring(option string) string {
	return "plugin \"unordered\" {\nenabled = true\n" + option + "\n}\n"
}

// graded checks a module with at most one finding, and sums that up.
func graded(t *testing.T, texts map[string]string) (summary string, finding sorter.Finding) {
	t.Helper()
	files := law.Files{}
	for name, text := range texts {
		files[name] = []byte(text)
	}
	result, err := sorter.Check(t.Context(), sorter.Options{Paths: []string{newTree(t, files).root}})
	if err != nil || len(result.Problems) > 0 || len(result.Findings) > 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if len(result.Findings) == 0 {
		return "silent", finding
	}
	finding = result.Findings[0]
	if finding.Fixable != (finding.Grade == sorter.Safe) {
		t.Errorf("a fix that is %s: Fixable is %t", finding.Grade, finding.Fixable)
	}
	return fmt.Sprint(finding.Effect, " ", finding.Severity, " ", finding.Grade), finding
}

var (
	updating  = losing(`resource "google_compute_instance_group" "x"`, "named_port")
	replacing = losing(`resource "google_compute_external_vpn_gateway" "x"`, "interface")
	unknown   = losing(`resource "acme_site" "x"`, "domain")
)

func TestGrades(t *testing.T) {
	firewall := func(order string) string {
		text := losing(`resource "aws_networkfirewall_rule_group" "x"`, "rule_group.rules_source.stateful_rule")
		const options = "\nstateful_rule_options {\nrule_order = local.order\n}"
		return strings.Replace(text, "rule_group {", "rule_group {"+options, 1) +
			fmt.Sprintf("locals {\norder = %q\n}\n", order)
	}
	for name, c := range map[string]struct{ module, option, want, says string }{
		"update": {updating, "", "update warning safe", "updates the resource in place"},
		"no diff": {losing(`resource "google_compute_subnetwork" "x"`, "secondary_ip_range"), "",
			"none notice safe", "shows no diff"},
		"replace": {replacing, "", "replace error unsafe", "Moving these blocks can replace the resource (forced by a change of id)"},
		"new version outweighs harmless tags": {losing(`resource "aws_launch_template" "x"`, "tag_specifications"), "",
			"new-version error unsafe", "updates the resource and recomputes its latest_version"},
		"curated as disruptive": {losing(`resource "azurerm_lb" "x"`, "frontend_ip_configuration"), "",
			"update error unsafe", "can be disruptive"},
		"curated and measured": {losing(`resource "google_compute_instance" "x"`, "attached_disk"), "",
			"replace error unsafe", "or replace it. Moving these blocks can replace the resource (forced by a change of force_attach)"},
		"plain headers": {losing(`resource "google_compute_url_map" "x"`, "header_action.request_headers_to_add"), "",
			"update notice safe", ""},
		"actions on headers": {losing(`resource "azurerm_cdn_frontdoor_rule" "x"`, "actions.request_header_action"), "",
			"update warning safe", ""},
		"headers that replace": {losing(`resource "google_vertex_ai_endpoint_with_model_garden_deployment" "x"`,
			"model_config.container_spec.health_probe.http_get.http_headers"), "", "replace error unsafe", ""},
		"curated as significant": {firewall("STRICT_ORDER"), "", "update error safe", "Order matters"},
		"rules in action order":  {firewall("DEFAULT_ACTION_ORDER"), "", "update warning safe", ""},
		"not measured": {losing(`resource "datadog_synthetics_test" "x"`, "assertion"), "",
			"unmeasured warning unsafe", `harmless = ["datadog_synthetics_test.assertion"]`},
		"beta": {losing(`resource "google_compute_instance_group" "x"`, "named_port", "provider = google-beta.eu"), "",
			"unmeasured warning unsafe", "not measured"},
		"unknown":                  {unknown, "", "unknown notice unsafe", "unordered-fix --schema schema.json"},
		"unknown tags":             {losing(`resource "acme_site" "x"`, "tag"), "", "unknown notice unsafe", ""},
		"unknown data source":      {losing(`data "acme_site" "x"`, "filter"), "", "unknown notice unsafe", ""},
		"data source":              {losing(`data "google_iam_policy" "x"`, "binding"), "", "silent", ""},
		"data source with a list":  {losing(`data "cloudinit_config" "x"`, "part"), "", "stateless error safe", ""},
		"provider block":           {losing(`provider "aws"`, "assume_role"), "", "stateless warning safe", ""},
		"no such block":            {losing(`resource "google_logging_metric" "x"`, "label_extractors"), "", "silent", ""},
		"set of an added provider": {losing(`resource "datadog_role" "x"`, "permission"), "", "silent", ""},
		"provider by another name": {requiring(`amazon = { source = "hashicorp/aws" }`) + losing(`provider "amazon"`, "endpoints"),
			"", "silent", ""},
		"name of another provider": {requiring(`google = { source = "acme/search" }`) + updating, "", "unknown notice unsafe", ""},

		"harmless wins over a measurement": {replacing, `harmless = ["google_*.interface"]`, "replace notice safe", ""},
		"harmless wins over doubt":         {unknown, `harmless = ["acme_site.domain"]`, "unknown notice safe", ""},
		"disruptive wins":                  {updating, `disruptive = ["**"]`, "update error unsafe", "lists it as disruptive"},
		"significant makes nothing safe":   {replacing, `significant = ["**"]`, "replace error unsafe", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got, f := graded(t, map[string]string{"main.tf": c.module, ".tflint.hcl": configuring(c.option)})
			if text := f.Message + " " + f.Advice; got != c.want || !strings.Contains(text, c.says) {
				t.Errorf("got %s, want %s and %q: %s", got, c.want, c.says, text)
			}
		})
	}
}

func TestProviderVersions(t *testing.T) {
	const lockFile = "m/.terraform.lock.hcl"
	// The block was a list in version 4 of the provider, and is a set now.
	const old, current = "unmeasured warning unsafe", "silent"
	version := func(constraint string) string {
		return requiring(fmt.Sprintf("aws = { source = \"HashiCorp/AWS\", version = %q }", constraint))
	}
	call := "module \"m\" {\nsource = \"../m\"\n}\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"nothing said":   {nil, current},
		"lock file":      {map[string]string{lockFile: locking("tls", "6.0.0") + locking("aws", "4.67.0")}, old},
		"as saved":       {map[string]string{lockFile: "\ufeff" + strings.ReplaceAll(locking("aws", "4.67.0"), "\n", "\r\n")}, old},
		"lock file wins": {map[string]string{lockFile: locking("aws", "6.0.0-beta1"), "m/v.tf": version("~> 4.0")}, current},
		"broken lock":    {map[string]string{lockFile: "<<<<<<< HEAD\n", "m/v.tf": version("~> 4")}, old},
		"exact":          {map[string]string{"m/v.tf": version("4.2.0")}, old},
		"upper bound":    {map[string]string{"m/v.tf": version(">=3.1, != 4.1.0, <5.0.0")}, old},
		"bound in major": {map[string]string{"m/v.tf": version("< 6.1")}, current},
		"lower bound":    {map[string]string{"m/v.tf": version(">= 4.0")}, current},
		"bare string":    {map[string]string{"m/v.tf": requiring(`aws = "<= 4.9"`)}, old},
		"provider block": {map[string]string{"m/v.tf": "provider \"aws\" {\nversion = \"~> 4.0\"\n}\n"}, old},
		"override":       {map[string]string{"m/v.tf": version("~> 6.0"), "m/a_override.tf": version("~> 4.0")}, old},
		"json": {map[string]string{
			"m/v.tf.json": `{"terraform": [{"required_providers": [{"aws": {"version": "~> 4.0"}}]}]}`}, old},
		"unit's lock file": {map[string]string{
			"u/terragrunt.hcl": `terraform { source = "../m" }`, "u/.terraform.lock.hcl": locking("aws", "4.67.0")}, old},
		"caller's lock file": {map[string]string{
			"m/v.tf": version(">= 4.0"), "a/main.tf": call, "a/.terraform.lock.hcl": locking("aws", "4.67.0")}, old},
		"oldest caller": {map[string]string{"a/main.tf": call + version("~> 6.0"), "b/main.tf": call + version("~> 4.0")}, old},
		"calls itself":  {map[string]string{"m/self.tf": call}, current},
	} {
		t.Run(name, func(t *testing.T) {
			module := losing(`resource "aws_redshiftserverless_workgroup" "x"`, "config_parameter")
			files := map[string]string{"m/main.tf": module}
			maps.Copy(files, c.files)
			if got, _ := graded(t, files); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
	got, f := graded(t, map[string]string{"main.tf": updating, ".terraform.lock.hcl": locking("google", "6.1.0")})
	if got != old || !strings.Contains(f.Message, "not measured for the provider's version") {
		t.Errorf("measured on another major: got %s: %s", got, f.Message)
	}
}

func TestUnsafeBlocksWaitForTheFlag(t *testing.T) {
	written := strings.ReplaceAll(replacing, "var.names", `["web", "admin"]`)
	input := strings.NewReplacer("list(string)", "map(string)", "toset(var.names)", "var.names").Replace(replacing)
	for name, c := range map[string]struct {
		module  string
		options sorter.Options
		isFixed bool
	}{
		"plain":             {written, sorter.Options{}, false},
		"unsafe":            {written, sorter.Options{Unsafe: true}, true},
		"nothing moves":     {written, sorter.Options{KeepOrder: true}, true},
		"order list":        {input, sorter.Options{Inputs: sorter.OrderInputs}, false},
		"unsafe order list": {input, sorter.Options{Inputs: sorter.OrderInputs, Unsafe: true}, true},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.Paths = []string{newTree(t, law.Files{"main.tf": []byte(c.module)}).root}
			result, err := sorter.Fix(t.Context(), c.options)
			if err != nil || len(result.Changes) > 0 != c.isFixed || len(result.Findings) == 0 != c.isFixed {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
}

func TestAdviceNamesTheOtherBlockThatMakesAFixUnsafe(t *testing.T) {
	shared := strings.NewReplacer("toset(var.names)", "local.names", namesVariable, "")
	module := shared.Replace(updating+replacing) + "locals {\nnames = toset([\"web\", \"admin\"])\n}\n"
	root := newTree(t, law.Files{"main.tf": []byte(module)}).root
	result, err := sorter.Check(t.Context(), sorter.Options{Paths: []string{root}})
	if err != nil {
		t.Fatal(err)
	}
	const want = `also moves dynamic "interface" in google_compute_external_vpn_gateway.x, where moving these blocks can`
	if f := result.Findings[0]; f.Grade != sorter.Unsafe || !strings.Contains(f.Advice, want) {
		t.Errorf("got %s: %s", f.Grade, f.Advice)
	}
}
