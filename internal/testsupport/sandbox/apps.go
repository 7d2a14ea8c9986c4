package sandbox

import (
	"slices"
	"strings"
)

func appRoutes() []route {
	return []route{{"GET", "/app/", listApps}, {"GET", "/app/*", getApp}, {"GET", "/apps/fulltext", searchApps}}
}

type appHit struct {
	CanonicalName string  `json:"canonicalName"`
	Name          string  `json:"name"`
	Description   string  `json:"description"`
	ID            int     `json:"id,omitempty"`
	Score         float64 `json:"score"`
}

type app struct {
	appHit
	BaseURL              string                `json:"baseurl"`
	URLs                 []string              `json:"urls"`
	Actions              map[string]bool       `json:"actions"`
	ActionDescriptions   map[string]string     `json:"actionDescriptions,omitempty"`
	Categories           map[string]bool       `json:"categories"`
	CategoryDescriptions map[string]string     `json:"categoryDescriptions,omitempty"`
	RiskFactors          map[string]riskFactor `json:"rlfs,omitempty"`
}

type riskFactor struct {
	Value       int    `json:"value"`
	Description string `json:"description"`
}

var apps = []app{
	{
		appHit:  appHit{"example chat", "Example Chat", "Team messaging", 0, 1.5},
		BaseURL: "https://chat.example.com/", URLs: []string{"chat.example.com"},
		Actions: map[string]bool{"Write/Post/Chat": true}, Categories: map[string]bool{"Instant Messaging": true},
	},
	{
		appHit:  appHit{AppName, "Example Drive", "File storage and sharing", 1001, 4.5},
		BaseURL: "https://drive.example.com/", URLs: []string{"drive.example.com", "files.example.com"},
		Actions: map[string]bool{"Share": true, "Stream/Download": true, "Start App": false},
		ActionDescriptions: map[string]string{
			"Share": "Upload or share a file", "Stream/Download": "Fetch a file", "Start App": "Run an add-on",
		},
		Categories: map[string]bool{"Cloud Storage": true, "Software / Hardware": true},
		CategoryDescriptions: map[string]string{
			"Cloud Storage": "Sites that keep files for users.", "Software / Hardware": "Sites about computing.",
		},
		RiskFactors: map[string]riskFactor{
			"upload possible":        {100, "Users can upload files, so data can leak"},
			"insecure communication": {22, "Some pages are served without TLS"},
		},
	},
}

func listApps(call) response {
	return ok(map[string][]string{"canonicalNames": mapped(apps, func(a app) string { return a.CanonicalName })}).costing(len(apps))
}

func getApp(c call) response {
	i := slices.IndexFunc(apps, func(a app) bool { return strings.EqualFold(a.CanonicalName, c.args[0]) })
	if i < 0 {
		return noData()
	}
	profile := struct {
		Application app      `json:"application"`
		Tags        []string `json:"tags,omitzero"`
	}{Application: apps[i]}
	if apps[i].ID != 0 {
		profile.Tags = []string{}
	}
	return ok(profile).costing(1)
}

func searchApps(c call) response {
	q := c.query()
	text := q.required("q")
	if q.problem != "" {
		return badRequest(q.problem)
	}
	found := filtered(apps, func(a app) bool { return containsFold(a.Name+"\n"+a.Description, text) })
	return ok(map[string][]appHit{"applications": mapped(found, func(a app) appHit { return a.appHit })}).costing(len(found))
}
