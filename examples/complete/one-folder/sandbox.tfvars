collection_id       = "11111111111111111111111111111aaa"
taxii_root          = "/sharing"
taxii_collection_id = "team-indicators"
