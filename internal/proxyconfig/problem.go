package proxyconfig

import (
	"fmt"
	"slices"
	"strings"
)

// Step is an attribute's name or, when Name is empty, a list index.
type Step struct {
	Name  string
	Index int
}

// Path locates a value within a configuration.
type Path []Step

func at(name string) Path { return Path{{Name: name}} }

func (p Path) key(name string) Path { return append(slices.Clip(p), Step{Name: name}) }

func (p Path) index(i int) Path { return append(slices.Clip(p), Step{Index: i}) }

// String spells the path as HCL does, such as oauth[0].ssl.
func (p Path) String() string {
	var b strings.Builder
	for _, step := range p {
		if step.Name == "" {
			fmt.Fprintf(&b, "[%d]", step.Index)
		} else {
			b.WriteString("." + step.Name)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// Problem is an error or a warning about one attribute. It does not quote the attribute's value:
// a provider is not told which values came from sensitive variables.
type Problem struct {
	Path    Path
	Warning bool
	// Secret says that the HCL at Path may spell out a secret, and so must not be shown.
	Secret bool
	// Fault completes a sentence whose subject is the attribute.
	Fault string
	// Cure says why it matters and what to do.
	Cure string
}

// Summary names the attribute, since Terraform cannot point into a nested one
// and folds warnings with equal summaries into one.
func (p Problem) Summary() string { return p.Path.String() + " " + p.Fault }

// Problems is everything found in a configuration or an imported file.
type Problems []Problem

// Errors leaves out the warnings.
func (ps Problems) Errors() Problems {
	return slices.DeleteFunc(slices.Clone(ps), func(p Problem) bool { return p.Warning })
}

func (ps *Problems) refuse(path Path, fault, cure string) {
	*ps = append(*ps, Problem{Path: path, Fault: fault, Cure: cure})
}

func (ps *Problems) warn(path Path, fault, cure string) {
	*ps = append(*ps, Problem{Path: path, Warning: true, Fault: fault, Cure: cure})
}
