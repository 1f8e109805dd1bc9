package module

import "tflint-ruleset-unordered/sorter/internal/source"

// Variable is an input variable.
type Variable struct {
	Name  string
	Block *Block
	Type  *Type
	// Default is nil if the variable is required.
	Default  *Expr
	Nullable bool
	// Sensitive is also set if the variable is Ephemeral.
	Sensitive, Ephemeral bool

	// settings remembers the answer of Settings, since a module may have hundreds of tfvars files.
	settings *[]*Attribute
}

// Variable returns the variable called name, or nil.
func (m *Module) Variable(name string) *Variable {
	if v, ok := m.variables[name]; ok {
		return v
	}
	b := m.Declaration("variable." + name)
	if b == nil {
		return nil
	}
	m.variables[name] = &Variable{
		Name: name, Block: b, Type: ReadType(b.Expr("type")), Default: b.Expr("default"),
		Nullable: !b.says("nullable", "false"), Sensitive: b.IsSecret(), Ephemeral: b.says("ephemeral", "true"),
	}
	return m.variables[name]
}

// IsSecret reports whether a variable or an output is declared sensitive or ephemeral.
func (b *Block) IsSecret() bool { return b.IsSensitive() || b.says("ephemeral", "true") }

// IsSensitive reports whether a variable or an output is declared sensitive.
func (b *Block) IsSensitive() bool { return b.says("sensitive", "true") }

// says reports whether a flag has a value. Terraform takes it as a bool or as a string.
func (b *Block) says(flag, value string) bool { return textOf(b.Expr(flag)) == value }

func isVariable(item *source.Item) bool { return item.Name == "variable" }
