package schema

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// target parses [KIND.]TYPE.block.path.
func target(address string) Target {
	names := strings.Split(address, ".")
	kind := slices.Index(kindNames[:], names[0])
	if kind < 0 {
		return Target{Type: names[0], Path: names[1:]}
	}
	return Target{Kind: Kind(kind), Type: names[1], Path: names[2:]}
}

type ranking struct {
	nesting Nesting
	weight  Weight
}

func checkLookups(t *testing.T, files []string, rows []Row, want map[string]ranking) {
	t.Helper()
	table, err := Load(files, rows)
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range want {
		got := table.Lookup(target(address))
		if (ranking{got.Nesting, got.Weight}) != want || got.Weight != Ordinary && got.Reason == "" {
			t.Errorf("%s: got %+v, want %+v", address, got, want)
		}
	}
}

func TestEmbeddedTable(t *testing.T) {
	checkLookups(t, nil, nil, map[string]ranking{
		"aws_cloudfront_distribution.ordered_cache_behavior":                 {List, Significant},
		"aws_cloudfront_distribution.origin":                                 {Set, Ordinary},
		"aws_launch_template.tag_specifications":                             {List, Harmless},
		"aws_s3_bucket_lifecycle_configuration.rule":                         {List, Ordinary},
		"aws_s3_bucket_lifecycle_configuration.rule.filter":                  {One, Ordinary},
		"aws_s3_bucket_lifecycle_configuration.rule.filter.tag":              {One, Harmless},
		"aws_s3_bucket_lifecycle_configuration.rule.transition":              {Set, Ordinary},
		"aws_security_group.ingress":                                         {Set, Ordinary},
		"aws_wafv2_web_acl.rule.statement.and_statement.statement":           {List, Ordinary},
		"azuread_application.optional_claims.id_token":                       {List, Ordinary},
		"azurerm_container_registry.identity":                                {One, Ordinary},
		"azurerm_container_registry.network_rule_set":                        {One, Ordinary},
		"provider.aws.default_tags":                                          {One, Ordinary},
		"azurerm_iothub.route":                                               {List, Ordinary},
		"azurerm_network_interface.ip_configuration":                         {List, Disruptive},
		"data.aws_iam_policy_document.statement":                             {List, Harmless},
		"data.cloudinit_config.part":                                         {List, Significant},
		"ephemeral.tls_private_key.nothing":                                  {Unknown, Ordinary},
		"google_compute_instance.network_interface":                          {List, Disruptive},
		"google_compute_instance.network_interface.alias_ip_range":           {List, Ordinary},
		"google_compute_instance.timeouts":                                   {One, Ordinary},
		"helm_release.set":                                                   {Set, Ordinary},
		"kubernetes_deployment_v1.spec.template.spec.init_container":         {List, Significant},
		"oci_core_security_list.ingress_security_rules":                      {Set, Ordinary},
		"openstack_networking_port_v2.allowed_address_pairs":                 {Set, Ordinary},
		"provider.aws.assume_role":                                           {List, Ordinary},
		"provider.google-beta.batching":                                      {List, Ordinary},
		"aws_iam_policy_document.statement.nothing":                          {Unknown, Ordinary},
		"data.google_compute_instance.network_interface.alias_ip_range":      {Unknown, Ordinary},
		"google_compute_instance.network":                                    {Unknown, Ordinary},
		"google_compute_instance.timeouts.timeouts":                          {Unknown, Ordinary},
		"google_compute_instance":                                            {Unknown, Ordinary},
		"google_compute_network_firewall_policy_packet_mirroring_rule.match": {Unknown, Ordinary},
		"zzz_thing.rule": {Unknown, Ordinary},
	})
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

const dump = `{"format_version": "1.0", "provider_schemas": {
  "example.test/acme/acme": {
    "provider": {"block": {"block_types": {"login": {"nesting_mode": "list"}}}},
    "ephemeral_resource_schemas": {"acme_token": {"block": {"block_types": {"scope": {"nesting_mode": "set"}}}}},
    "resource_schemas": {"acme_thing": {"block": {
      "attributes": {
        "route":  {"optional": true, "type": ["list", ["object", {"hop": ["set", ["object", {}]]}]]},
        "status": {"computed": true, "type": ["list", ["object", {}]]},
        "names":  {"optional": true, "type": ["list", "string"]},
        "nested": {"optional": true, "nested_type": {"nesting_mode": "list"}}},
      "block_types": {
        "pair":     {"nesting_mode": "list", "max_items": 2},
        "only":     {"nesting_mode": "set", "max_items": 1},
        "group":    {"nesting_mode": "group"},
        "labelled": {"nesting_mode": "map"}}}}}},
  "example.test/hashicorp/aws": {"resource_schemas": {
    "aws_cloudfront_distribution": {"block": {"block_types": {"origin": {"nesting_mode": "list"}}}},
    "aws_s3_bucket_lifecycle_configuration": {"block": {"block_types": {"rule": {"nesting_mode": "list",
      "block": {"block_types": {"filter": {"nesting_mode": "list"}}}}}}}}}}}`

func TestSchemaFiles(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(dump)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{dump, "\uFEFF" + strings.ReplaceAll(dump, "\n", "\r\n"), utf16} {
		checkLookups(t, []string{writeFile(t, text)}, nil, map[string]ranking{
			"provider.acme.login":                {nesting: List},
			"ephemeral.acme_token.scope":         {nesting: Set},
			"acme_thing.route":                   {nesting: List},
			"acme_thing.route.hop":               {nesting: Set},
			"acme_thing.status":                  {nesting: Unknown},
			"acme_thing.names":                   {nesting: Unknown},
			"acme_thing.nested":                  {nesting: Unknown},
			"acme_thing.pair":                    {nesting: List},
			"acme_thing.only":                    {nesting: One},
			"acme_thing.group":                   {nesting: One},
			"acme_thing.labelled":                {nesting: Map},
			"azurerm_iothub.route":               {nesting: List},
			"aws_cloudfront_distribution.origin": {nesting: List},

			"aws_s3_bucket_lifecycle_configuration.rule.filter": {nesting: One},
		})
	}
	later := writeFile(t, strings.Replace(dump, `"max_items": 2`, `"max_items": 1`, 1))
	checkLookups(t, []string{writeFile(t, dump), later}, nil, map[string]ranking{"acme_thing.pair": {nesting: One}})
}

func TestBadSchemaFilesAreNamed(t *testing.T) {
	for _, file := range []string{
		filepath.Join(t.TempDir(), "missing.json"),
		writeFile(t, ""),
		writeFile(t, "null"),
		writeFile(t, dump[:200]),
		writeFile(t, `{"format_version": "1.2", "resource_changes": []}`),
		writeFile(t, strings.Replace(dump, `"max_items": 2`, `"max_items": "two"`, 1)),
	} {
		if _, err := Load([]string{file}, nil); err == nil || !strings.Contains(err.Error(), file) {
			t.Errorf("%s: got error %v", file, err)
		}
	}
}

func TestRows(t *testing.T) {
	checkLookups(t, nil, []Row{
		{"google_compute_instance.**", Harmless, "configured"},
		{"google_*.**.alias_*", Disruptive, "configured"},
		{"acme_thing.*", Significant, "configured"},
	}, map[string]ranking{
		"google_compute_instance.network_interface":                {List, Harmless},
		"google_compute_instance.network_interface.alias_ip_range": {List, Disruptive},
		"google_compute_instance_template.network_interface":       {List, Disruptive},
		"data.acme_thing.rule":                                     {Unknown, Significant},
		"acme_thing.rule.inner":                                    {Unknown, Ordinary},
	})
}

func TestBadPatternsAreNamed(t *testing.T) {
	for _, pattern := range []string{"", "aws_lb", "aws_lb.", "a..b", "a.b[0]", "a/b.c", "a.{b", "a. b", "data.a.b"} {
		_, err := Load(nil, []Row{{Pattern: pattern}})
		if err == nil || !strings.Contains(err.Error(), `"`+pattern+`"`) {
			t.Errorf("%q: got error %v", pattern, err)
		}
	}
}

var braces = regexp.MustCompile(`^(.*?)\{(.*?)\}(.*)$`)

// alternatives expands the braces of a pattern.
func alternatives(pattern string) []string {
	parts := braces.FindStringSubmatch(pattern)
	if parts == nil {
		return []string{pattern}
	}
	var all []string
	for choice := range strings.SplitSeq(parts[2], ",") {
		all = append(all, alternatives(parts[1]+choice+parts[3])...)
	}
	return all
}

// listBlocks returns the matchName of every list block in the embedded table.
func listBlocks() []string {
	bodies := map[string][]string{}
	for line := range strings.Lines(string(embedded)) {
		fields := strings.Fields(line)
		bodies[fields[0]] = fields[1:]
	}
	var names []string
	var walk func(prefix, key string)
	walk = func(prefix, key string) {
		for _, entry := range bodies[key] {
			parts := append(strings.Split(entry, ":"), "")
			if parts[1] == "list" {
				names = append(names, prefix+"/"+parts[0])
			}
			walk(prefix+"/"+parts[0], parts[2])
		}
	}
	for key := range bodies {
		if _, name, isType := strings.Cut(key, "."); isType {
			walk(name, key)
		}
	}
	return names
}

func TestCuratedRowsMatchRepeatableBlocks(t *testing.T) {
	var patterns []string
	for _, row := range curatedWeights {
		patterns = append(patterns, alternatives(row.Pattern)...)
	}
	for _, row := range curatedNestings {
		if row.schema == List {
			patterns = append(patterns, alternatives(row.pattern)...)
		}
	}
	names := listBlocks()
	for _, pattern := range patterns {
		if err := checkPattern(pattern); err != nil {
			t.Error(err)
		}
		if !slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) }) {
			t.Errorf("%s matches no list block", pattern)
		}
	}
}

func BenchmarkLoadAndLookup(b *testing.B) {
	deep := target("aws_wafv2_web_acl.rule.statement.and_statement.statement")
	for b.Loop() {
		if table, err := Load(nil, nil); err != nil || table.Lookup(deep).Nesting != List {
			b.Fatal("lookup failed", err)
		}
	}
}
