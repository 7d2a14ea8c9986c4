package mail

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
)

const head = "From: a@b.example\nSubject: =?utf-8?q?Caf=C3=A9?=\n"

// mixed has its first part's headers on line 6.
func mixed(parts ...string) string {
	return head + "Content-Type: multipart/mixed; boundary=x\n\n--x\n" + strings.Join(parts, "\n--x\n") + "\n--x--\n"
}

func inBase64(headers, body string) string {
	return headers + "\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(body))
}

// messages have what follows their subject, with each part as name@line=content.
var messages = map[string]struct{ text, want string }{
	"plain": {head + "\nOne\nTwo", "@4=One\nTwo"},
	"encoded": {
		mixed("Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nCaf=E9 a[.]exa=\nmple",
			inBase64("Content-Type: text/html", "<p>x")),
		"@9=Café a[.]example|html@15=<p>x",
	},
	"flowed inside a word": {
		head + "Content-Type: text/plain; format=flowed; DelSp=Yes\n\nSee  \nhxxp://a.example/ \nb\n> c \n> d \ne\n-- \nAnn",
		"@5=See hxxp://a.example/b\n\n\n> cd\n\ne\n-- \nAnn\n",
	},
	"flowed between words": {head + "Content-Type: text/plain; format=flowed\n\na \nb\n From c", "@5=a b\n\nFrom c\n"},
	"not flowed":           {head + "\na \nb", "@4=a \nb"},
	"attachments": {
		mixed(inBase64("Content-Type: text/csv; charset=us-ascii; name=\"=?utf-8?q?=C3=A4.csv?=\"", "é\r\n"),
			"Content-Disposition: attachment; filename*=utf-8''b%20c.txt\n\nx", "Content-Type: application/json\n\n{}"),
		"ä.csv@0=é\r\n|b c.txt@0=x|attachment@0={}",
	},
	"an image and a signature": {mixed("Content-Type: image/png\n\nx", "Content-Type: application/pgp-signature\n\nx"), ""},
	"an attached e-mail":       {mixed("Content-Type: message/rfc822\n\nReceived: by a.example\nSubject: Inner\n\nx"), "@9=Inner|@11=x"},
	"a note for an attachment": {mixed("Content-Transfer-Encoding: base64\n\n[removed]"), "@8=[removed]"},
	"no last boundary":         {strings.TrimSuffix(mixed("\nx"), "\n--x--\n"), "@7=x"},
}

func TestParts(t *testing.T) {
	for name, test := range messages {
		for _, text := range []string{test.text, strings.ReplaceAll(test.text, "\n", "\r\n")} {
			parts, marking, err := Parts(text)
			var got []string
			for _, part := range parts {
				if part.HTML {
					part.Name += "html"
				} else if part.Prose != (part.Name == "") {
					t.Errorf("%s: %q is read as the wrong kind", name, part.Name)
				}
				got = append(got, fmt.Sprintf("%s@%d=%s", part.Name, part.Line, part.Data))
			}
			want := strings.TrimSuffix("@2=Café|"+test.want, "|")
			if strings.Join(got, "|") != want || marking != tlp.Unmarked || err != nil || !Recognise([]byte(text)) {
				t.Errorf("%s gives %q, %q, %v; want %q", name, got, marking, err, want)
			}
		}
	}
}

func TestMarkings(t *testing.T) {
	for text, want := range map[string]tlp.Level{
		"Subject: =?utf-8?q?=5BTLP=3AAMBER=5D?=\n\nx":                                       tlp.Amber,
		"From a@b.example Mon\nX-TLP: green\n\nx":                                           tlp.Green,
		mixed("Content-Type: image/png; name=TLP-RED.png\n\nx"):                             tlp.Red,
		mixed("Content-Disposition: attachment; filename*0=a_TL; filename*1=P-RED.csv\n\n"): tlp.Red,
		mixed("Content-Type: message/rfc822\n\nSubject: TLP:AMBER\n\nx"):                    tlp.Amber,
		"DKIM-Signature: b=a+TLP=RED\n\nx":                                                  tlp.Unmarked,
	} {
		if _, got, err := Parts(text); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		mixed(inBase64("Content-Type: text/csv", strings.Repeat("x", 60)) + "A"): "line 9: this part of the e-mail is damaged",
		head + "Content-Type: multipart/mixed; boundary=x\n\nNo part":            "damaged",
		strings.Repeat("Content-Type: message/rfc822\n\n", maxDepth+2):           "limit of 10 levels",
		mixed(slices.Repeat([]string{"\nx"}, maxParts)...):                       "limit of 1000 parts",
		strings.Repeat("a: b\n", maxHeaderSize/4):                                "limit of 1 MiB",
	} {
		if _, _, err := Parts(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100q gives %v, want %q", text, err, want)
		}
	}
}

func TestOtherTextIsNotRecognised(t *testing.T) {
	for _, text := range []string{"", "C2: a.example\nMD5: x", "From: a.example\n\n192.0.2.1"} {
		if Recognise([]byte(text)) {
			t.Errorf("%q is taken for an e-mail", text)
		}
	}
}

func FuzzParts(f *testing.F) {
	for _, test := range messages {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts, marking, err := Parts("X-TLP: red\n" + text)
		if err == nil && (marking != tlp.Red || len(parts) == 0) {
			t.Errorf("got %d parts, marked %q", len(parts), marking)
		}
	})
}
