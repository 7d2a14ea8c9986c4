package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake"
)

// cause is the values of one file or list that are held back for the same thing.
type cause struct {
	origin
	rule          *intake.Rule
	why           string
	count, hidden int
	shown         []intake.Held
}

func (p *page) writeHeld() {
	var files [][]*cause
	var groups []*[]intake.Held
	for _, held := range p.Held {
		from := p.originOf(held.Record)
		if len(files) == 0 || files[len(files)-1][0].origin != from {
			files = append(files, nil)
		}
		causes := &files[len(files)-1]
		i := slices.IndexFunc(*causes, func(each *cause) bool { return each.rule == held.Rule && each.why == held.Why() })
		if i < 0 {
			i, *causes = len(*causes), append(*causes, &cause{origin: from, rule: held.Rule, why: held.Why()})
			groups = append(groups, &(*causes)[i].shown)
		}
		each := (*causes)[i]
		if each.count++; !from.isList && p.hides(held.Key) {
			each.hidden++
		} else if len(each.shown) < p.Limit {
			each.shown = append(each.shown, held)
		}
	}
	share(groups, p.Limit)

	for _, causes := range files {
		var count, hidden, shown int
		for _, each := range causes {
			count, hidden, shown = count+each.count, hidden+each.hidden, shown+len(each.shown)
		}
		p.title(cmp.Or(p.HeldTitle, "Held back in"), causes[0].name, Count(count, "value"))
		for _, each := range causes {
			p.writeCause(each, shown == count && count <= fewHeld)
		}
		p.writeRest(hidden, count-hidden-shown)
	}
}

// Up to fewHeld values of a file each have the cause on their own line, which keeps a plan short.
const fewHeld = 10

func (p *page) writeCause(each *cause, besideValues bool) {
	why := fmt.Sprintf("%s, by the rule %s: it %s", each.rule.Reason, each.rule.ID, escaped(each.why))
	if !besideValues {
		p.line(1, fmt.Sprint(each.count, " ", why))
	}
	for _, held := range each.shown {
		columns := []string{place(held.Record), Value(held.Record), Text(p.Batch.Shown(held.Description()))}
		if each.isList {
			columns = []string{cite(each.name, held.Record)}
		}
		if besideValues {
			columns = append(columns, "("+why+")")
		}
		if p.HeldNote != nil {
			columns = append(columns, p.HeldNote(held))
		}
		p.line(valueDepth, strings.Join(slices.DeleteFunc(columns, func(text string) bool { return text == "" }), "  "))
	}
}
