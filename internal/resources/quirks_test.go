package resources_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// The lifecycle must hold whichever way each unknown about the service falls. Quirks of different resources share a run.
func TestAccLifecycleUnderEachQuirk(t *testing.T) {
	t.Parallel()
	for name, quirks := range map[string]sandbox.Quirks{
		"friendly":                            {},
		"keys late, links mutual":             {Keys: sandbox.KeysShownLate, LateReads: 2, MutualLinks: true},
		"keys never, uploads unlisted":        {Keys: sandbox.KeysShownNever, UploadsUnlisted: true},
		"keys respelled, empty bodies":        {Keys: sandbox.KeysShownRespelled, EmptyBodies: true},
		"keys with a file, also of an upload": {KeyPlace: sandbox.KeysInAttachmentsWithFile, UploadsBecomeReports: true},
		"keys in the record":                  {KeyPlace: sandbox.KeysInContents},
		"repeats refused":                     {RepeatedKeyRefused: true, RepeatedLinkRefused: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := acctest.Start(t, sandbox.Options{Quirks: quirks})
			s.Link(private, public)
			w := s.Workspace(reports(private, `sources = ["keys.txt"]`) + upload(private, `source = "a.xml"`) +
				link(private, second) + block("link", "existing", private, `linked_collection_id = "`+public+`"`))
			keys := []string{"2001:db8::1", "http://bad.example.com/A", "SHA1:" + sandbox.MalwareSHA1, "CVE-2099-0001"}
			w.Write("keys.txt", "2001:db8::1\nhttp://bad.example.com/A\n"+sandbox.MalwareSHA1+"\nCVE-2099-0001\n")
			w.Write("a.xml", stixPackage("", "192.0.2.1"))
			w.Apply().Succeeds()
			w.Plan().Succeeds()

			w.Write("keys.txt", w.Read("keys.txt")+"https://bad.example.com/A\nhttp://bad.example.com/a\n")
			w.Write("a.xml", stixPackage("", "192.0.2.2"))
			w.Apply().Succeeds()
			s.Settle()
			w.Plan().Succeeds()

			if quirks.Keys != sandbox.KeysShownNever {
				w.Apply("-replace=" + reportsAddress).Succeeds()
			}
			wantWritten(t, s, private, append(keys, "https://bad.example.com/A", "http://bad.example.com/a")...)
			wantCount(t, "uploads", len(s.Uploads(private)), 2)
			wantCount(t, "links", len(s.Links(private)), 2)

			w.Apply("-destroy").Succeeds()
			wantCount(t, "links after destroy", len(s.Links(private))+len(s.Links(second)), 0)
		})
	}
}

func TestAccSTIX2Refused(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{STIX2Refused: true}})
	w := s.Workspace(upload(private, `source = "a.json"`))
	w.Write("a.json", stix2Bundle)
	w.Apply().Warns("may not take STIX 2").Fails("Request refused", "a.json")
	w.Plan().Exits(2)
}
