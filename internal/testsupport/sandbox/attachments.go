package sandbox

import (
	"encoding/xml"
	"net/http"
	"slices"
	"strconv"
	"time"
)

func (s *Server) contentRoutes() []route {
	return []route{
		{"POST", "/casefiles/*/createreports", s.writing(createReports)},
		{"POST", "/casefiles/*/upload", s.writing(upload)},
		{"GET", "/casefiles/*/attachments", s.reading(listAttachments)},
		{"GET", "/casefiles/*/attachments/*", s.reading(getAttachment)},
		{"GET", "/casefiles/*/attachments/*/*", s.reading(download)},
		{"GET", "/casefiles/*/stix", s.reading(exportSTIX)},
	}
}

type attachment struct {
	ID         string        `json:"id"`
	AttachedTo string        `json:"attachedTo"`
	AttachedBy attacher      `json:"attachedBy"`
	AttachedAt string        `json:"attachedAt"`
	Imported   bool          `json:"imported"`
	SafeFile   bool          `json:"safeFile,omitempty"`
	Type       string        `json:"type"`
	MD5        string        `json:"md5checksum,omitempty"`
	SHA256     string        `json:"sha256,omitempty"`
	Alias      string        `json:"aliasFileName,omitempty"`
	File       *attachedFile `json:"file,omitempty"`
	Report     *report       `json:"report,omitempty"`
}

type attacher struct {
	Name     string `json:"name"`
	UniqueID string `json:"userUniqueID"`
	UserID   string `json:"userid"`
}

type attachedFile struct {
	Filename    string `json:"filename"`
	Length      int    `json:"length"`
	ContentType string `json:"content_type"`
}

func (f *casefile) newAttachment(id string, at time.Time) attachment {
	by := attacher{callerOwner.Name, "soc-0001", callerOwner.UserID}
	return attachment{ID: id, AttachedTo: f.id, AttachedBy: by, AttachedAt: withMillis(at), Type: "attachment"}
}

func (a *attachment) describe(u Upload) {
	a.SafeFile, a.MD5, a.SHA256, a.Alias = true, md5Hex(u.Content), sha256Hex(u.Content), u.Filename
	a.File = &attachedFile{u.Filename, len(u.Content), http.DetectContentType(u.Content)}
}

func (f *casefile) attach(u Upload, at time.Time, listed bool) (id string) {
	f.uploadSerial++
	record := f.newAttachment(madeID(f.id, strconv.Itoa(f.uploadSerial)), at)
	record.describe(u)
	f.uploads = append(f.uploads, storedUpload{u, record, listed, f.keys.nextArrival()})
	return record.ID
}

func (f *casefile) listedUploads() []storedUpload {
	return filtered(f.uploads, func(u storedUpload) bool { return u.listed })
}

func (f *casefile) attachedKeys(quirks Quirks) []Key {
	if quirks.KeyPlace == KeysInContents {
		return nil
	}
	return f.keys.visible(quirks)
}

func (f *casefile) keyID(key Key) string { return madeID(f.id, key.Type, key.Value) }

func (f *casefile) keyAttachment(key Key, quirks Quirks) storedUpload {
	shown := key.report(quirks)
	stored := storedUpload{record: f.newAttachment(f.keyID(key), f.created)}
	stored.record.Imported, stored.record.Report = true, &shown
	if quirks.KeyPlace == KeysInAttachmentsWithFile {
		stored.Upload = Upload{stored.record.ID + ".json", ok(shown).body}
		stored.record.describe(stored.Upload)
	}
	return stored
}

func (f *casefile) findAttachment(id string, quirks Quirks) (storedUpload, bool) {
	for _, stored := range f.listedUploads() {
		if stored.record.ID == id {
			return stored, true
		}
	}
	for _, key := range f.attachedKeys(quirks) {
		if f.keyID(key) == id {
			return f.keyAttachment(key, quirks), true
		}
	}
	return storedUpload{}, false
}

func getAttachment(c call, f *casefile) response {
	if stored, found := f.findAttachment(c.args[1], c.quirks); found {
		return ok(stored.record).costing(1)
	}
	return noData()
}

func download(c call, f *casefile) response {
	if stored, _ := f.findAttachment(c.args[1], c.quirks); stored.Filename == c.args[2] {
		return document(stored.record.File.ContentType, stored.Content).costing(1)
	}
	return noData()
}

func exportSTIX(c call, f *casefile) response {
	keys := slices.Clone(f.keys.visible(c.quirks))
	for _, stored := range f.listedUploads() {
		keys = append(keys, keysIn(stored.Content)...)
	}
	var colour string
	if tlp := f.tlpColor(); tlp != nil && tlp.UserDefined {
		colour = tlp.Code
	}
	return document("application/stix", []byte(xml.Header+stixPackage(f.Title, colour, keys))).costing(1)
}
