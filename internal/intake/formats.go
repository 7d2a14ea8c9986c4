package intake

import (
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
	oldstix "terraform-provider-threatintel/internal/intake/old/stix"
	"terraform-provider-threatintel/internal/intake/record"
)

// readParts returns a source's documents, and the marking that covers them all.
func (p Policy) readParts(source Source) ([]*part, tlp.Level, error) {
	var found finding.Document
	var err error
	switch {
	case source.STIXOnly && source.IsText:
		found, err = oldstix.ParseText(string(source.Data))
	case source.STIXOnly:
		found, err = oldstix.Parse(source.Data)
	case source.IsText:
		found, err = indicatorfile.ParseText(string(source.Data))
	default:
		found, err = indicatorfile.Parse(source.Data, indicatorfile.Options{Columns: p.Columns, Prose: source.Prose})
	}
	document := &record.Document{Format: found.Format, Version: found.Version, TLP: found.TLP, Strict: found.Strict, Notes: found.Notes}
	document.FlagSet = found.UsesDetectionFlag
	for _, old := range found.Values {
		value, context := record.Value{Key: old.Key, Facts: record.InTable}, record.Context{ValidUntil: old.ValidUntil()}
		for bit, fact := range []record.Facts{record.FlagOff, record.Allowed, record.Cited, record.Withdrawn, record.Aside, record.OtherKind, record.NearMiss} {
			value.Facts |= fact.If(old.Context&(1<<bit) != 0)
		}
		if old.Detail != nil {
			value.Refusal, context.Place = old.Detail.Refusal, old.Detail.Place
		}
		if block := (Held{Record: record.Record{Key: old.Key, Facts: record.Block}}); !old.IsKey() && block.Blocks() != nil {
			value.Facts = value.Facts&^record.OtherKind | record.Block
		}
		document.HasFlag = document.HasFlag || value.Facts.Has(record.FlagOff)
		document.Add(int(old.Line), value, context)
	}
	return []*part{{Document: document, name: source.Name}}, max(source.Marking, tlp.Scan(source.Name)), err
}
