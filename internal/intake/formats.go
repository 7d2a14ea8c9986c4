package intake

import (
	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/format/misp"
	"terraform-provider-threatintel/internal/intake/format/openioc"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
	"terraform-provider-threatintel/internal/intake/record"
)

// readTyped returns no document for a source in another format than STIX, MISP or OpenIOC.
func readTyped(source Source) (*record.Document, error) {
	if len(source.Data) > record.MaxSize {
		return nil, record.ErrTooLarge
	}
	data, text := source.Data, textcode.Decode(source.Data)
	if source.IsText && !jsonwalk.Starts(text) { // A byte-order mark outweighs what an XML declaration says.
		data = append([]byte(textcode.ByteOrderMark), text...)
	}
	switch {
	case source.STIXOnly, stix.Recognise(text):
		return stix.Parse(data)
	case misp.Recognise(text):
		return misp.Parse(data)
	case openioc.Recognise(text):
		return openioc.Parse(data)
	}
	return nil, nil
}

// readParts returns a source's documents, and the marking that covers them all.
func (p Policy) readParts(source Source) ([]*part, tlp.Level, error) {
	if document, err := readTyped(source); document != nil || err != nil {
		return []*part{{Document: document, name: source.Name}}, max(source.Marking, tlp.Scan(source.Name)), err
	}
	var found finding.Document
	var err error
	switch {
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
