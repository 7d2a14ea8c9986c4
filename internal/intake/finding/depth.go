package finding

import "fmt"

// MaxDepth is the deepest nesting of XML elements, JSON values or groups in a STIX pattern.
const MaxDepth = 256

// TooDeep refuses nesting past MaxDepth.
func TooDeep(line int) error {
	return fmt.Errorf("line %d: nested deeper than the limit of %d levels", line, MaxDepth)
}
