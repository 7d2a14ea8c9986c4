// Command ruletable prints the reader's rules as a Markdown table, for the guide to indicator files.
package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-threatintel/internal/intake"
)

func main() {
	fmt.Println("| Rule | Reason | The value... | Example |\n|---|---|---|---|")
	for _, rule := range intake.Rules {
		var example string
		if i := slices.IndexFunc(rule.Takes, fitsInCell); i >= 0 {
			example = "`" + strings.ReplaceAll(rule.Takes[i], "\n", "`<br>`") + "`"
		}
		fmt.Printf("| `%s` | `%s` | %s | %s |\n", rule.ID, rule.Reason, rule.Why, strings.ReplaceAll(example, "|", `\|`))
	}
}

func fitsInCell(example string) bool {
	return len(example) <= 70 && utf8.ValidString(example) && !strings.HasPrefix(example, "==>") && !strings.Contains(example, "\n\n")
}
