package main

import (
	"errors"
	"fmt"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const (
	unchangedRecordLimit = 10
	addedKeys            = 126
)

func quotaScenario(scaled func(int) int) (s scenario) {
	for _, count := range []int{scaled(10_000), scaled(100_000)} {
		for _, order := range []listOrder{{"oldest first", sandbox.UploadsFirst}, {"newest first", sandbox.NewestFirst}} {
			unchanged, grown := changedKeys(count, 0, order), changedKeys(count, addedKeys, order)
			s.workloads = append(s.workloads, unchanged, grown)
			s.targets = append(s.targets,
				atMost(unchanged, "records", records, unchangedRecordLimit),
				atMost(grown, "records", records, unchangedRecordLimit+2*addedKeys))
		}
	}
	return s
}

type listOrder struct {
	name  string
	order sandbox.AttachmentOrder
}

// changedKeys is a whole apply, with its plan, of a file that has gained keys since the last one.
func changedKeys(count, added int, listed listOrder) *workload {
	return &workload{
		title:    fmt.Sprintf("Apply %d new keys to %s, listed %s", added, short(count), listed.name),
		provider: ours, command: apply,
		arrange: func(t *trial) error {
			t.SetQuirks(sandbox.Quirks{AttachmentOrder: listed.order})
			return errors.Join(unchangedKeys(count).arrange(t), t.write("keys.txt", mixedKeys(count+added)))
		},
		verify: func(t *trial, _ []byte) error { return t.checkKeys(count + added) },
	}
}
