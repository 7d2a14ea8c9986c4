package sandbox

type signature struct {
	ID              string              `json:"pamid"`
	Name            string              `json:"pamName"`
	Summary         string              `json:"shortDesc"`
	Description     string              `json:"description,omitempty"`
	Category        string              `json:"category,omitempty"`
	Priority        int                 `json:"priority,omitempty"`
	Released        string              `json:"releaseDate,omitempty"`
	Updated         bool                `json:"updated,omitempty"`
	Products        []map[string]string `json:"products_containing,omitempty"`
	ProtectsAgainst flaw                `json:"protects_against,omitzero"`
	Covers          coveredFlaws        `json:"covers,omitzero"`
}

type coveredFlaws struct {
	Total int    `json:"total_rows"`
	Rows  []flaw `json:"rows"`
}

func (s *Server) signatures() []signature {
	covered, released := s.vulnerabilities()[0].flaw, withoutMillis(s.ago(14*day))
	return []signature{{
		ID: SignatureID, Name: SignatureName, Summary: "Example Server code execution", Category: "Unauthorized Access Attempt",
		Description: "Detects the request that makes Example Server run a command.", Priority: 3, Released: released, Updated: true,
		Products:        []map[string]string{{"prodname": "Example Sensor", "prodversion": SignatureUpdate, "releasedate": released}},
		ProtectsAgainst: covered, Covers: coveredFlaws{1, []flaw{covered}},
	}, {
		ID: "2990002", Name: "HTTP_Examplebot_Beacon", Summary: "Examplebot calls home",
	}}
}

func (s *Server) getSignature(c call) response {
	return first(s.signatures(), func(each signature) bool { return c.args[0] == each.ID || c.args[0] == each.Name })
}

func (s *Server) searchSignatures(c call) response {
	q := c.query()
	text := q.required("q")
	return hits(q, filtered(s.signatures(), func(each signature) bool { return containsFold(each.Name+" "+each.Summary, text) }))
}

func (s *Server) signaturesByUpdate(c call) response {
	return hits(c.query(), filtered(s.signatures(), func(signature) bool { return c.args[0] == SignatureUpdate }))
}
