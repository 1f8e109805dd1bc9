package engine

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tflint-ruleset-unordered/sorter/internal/config"
	"tflint-ruleset-unordered/sorter/internal/schema"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Config is a configuration that the host has read itself.
type Config struct{ parsed *config.Config }

// OptionNames returns the arguments that plugin "unordered" takes, beyond TFLint's own.
func OptionNames() []string { return slices.Clone(config.Options) }

// CheckRuleName rejects a name that is meant for this ruleset but is none of its rules.
func CheckRuleName(name string) error { return config.CheckRuleName(name, ruleNames()) }

// NewConfig reads the arguments of plugin "unordered", whose paths are relative to dir.
func NewConfig(dir string, options hcl.Attributes, enabledRules []string) (*Config, error) {
	c, err := config.FromOptions(dir, options)
	if err != nil {
		return nil, err
	}
	c.Disabled = map[string]bool{}
	for _, name := range ruleNames() {
		c.Disabled[name] = !slices.Contains(enabledRules, name)
	}
	return &Config{c}, nil
}

// ReadIgnorable takes from a TFLint configuration which rules annotations may silence, since TFLint
// does not pass that on to a plugin.
func (c *Config) ReadIgnorable(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	parsed, err := config.Parse(source.NewFile(path, text), ruleNames())
	if err == nil {
		c.parsed.Enforced = parsed.Enforced
	}
	return err
}

func ruleNames() (names []string) {
	for _, rule := range Rules() {
		names = append(names, rule.Name)
	}
	return names
}

// settings are what holds for the modules of one configuration file.
type settings struct {
	*config.Config
	table *schema.Table
	err   error
}

// configs finds and remembers the settings of each folder.
type configs struct {
	opts     Options
	store    *source.Store
	byFolder map[string]*settings
	// nestings spares each round of fixes from asking the table again.
	nestings map[nestingKey]schema.Nesting
}

func (c *configs) of(dir string) *settings {
	if c.opts.Config != nil || c.explicitFile() != "" {
		dir = ""
	}
	if c.byFolder[dir] == nil {
		c.byFolder[dir] = c.find(dir)
	}
	return c.byFolder[dir]
}

// apart returns what is known so far, for use beside c.
func (c *configs) apart() *configs {
	other := newConfigs(c.opts, c.store)
	maps.Copy(other.byFolder, c.byFolder)
	return other
}

func (c *configs) explicitFile() string {
	if c.opts.ConfigFile != "" {
		return c.opts.ConfigFile
	}
	return os.Getenv("TFLINT_CONFIG_FILE")
}

// find looks in dir and above it, up to the top of the repository, and then in the home folder.
func (c *configs) find(dir string) *settings {
	switch parent := filepath.Dir(dir); {
	case c.opts.Config != nil:
		return c.complete(c.opts.Config.parsed, nil)
	case c.explicitFile() != "":
		return c.read(c.explicitFile())
	case dir == "":
		if home, err := os.UserHomeDir(); err == nil && c.store.List(home).Config != "" {
			return c.read(c.store.List(home).Config)
		}
		return c.complete(&config.Config{}, nil)
	case c.store.List(dir).Config != "":
		return c.read(c.store.List(dir).Config)
	case parent == dir || c.store.Repository(dir) == dir:
		return c.of("")
	default:
		return c.of(parent)
	}
}

func (c *configs) read(path string) *settings {
	path, err := filepath.Abs(path)
	if err != nil {
		return c.complete(nil, err)
	}
	file, err := c.store.Read(path)
	if err != nil {
		return c.complete(nil, err)
	}
	parsed, err := config.Parse(file, ruleNames())
	s := c.complete(parsed, err)
	if err == nil && s.err != nil && len(c.opts.Schemas) == 0 {
		s.err = fmt.Errorf("%s: %w", path, s.err)
	}
	return s
}

func (c *configs) complete(parsed *config.Config, err error) *settings {
	s := &settings{Config: parsed, err: err}
	if err == nil {
		s.table, s.err = schema.Load(append(slices.Clip(parsed.Schemas), c.opts.Schemas...), parsed.Rows)
	}
	if s.err != nil {
		// A module that is only called is still looked into.
		s.Config = &config.Config{}
		s.table, _ = schema.Load(nil, nil)
	}
	return s
}

func newConfigs(opts Options, store *source.Store) *configs {
	return &configs{
		opts: opts, store: store, byFolder: map[string]*settings{}, nestings: map[nestingKey]schema.Nesting{},
	}
}
