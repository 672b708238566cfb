package agent

import (
	"fmt"
	"time"

	"bottega/backend/internal/llm"
)

const retirementNotice = 30 * 24 * time.Hour

// retirementWarning says that a model's provider withdraws it soon or has done so, or is empty.
func retirementWarning(model llm.Name, profile llm.Profile) string {
	day, err := time.Parse(time.DateOnly, profile.Retires)
	switch left := time.Until(day); {
	case err != nil || left > retirementNotice:
		return ""
	case left > 0:
		return fmt.Sprintf("%s retires on %s. Choose another model before then.", model.Model, profile.Retires)
	}
	return fmt.Sprintf("%s was due to retire on %s, and may no longer be available. Choose another model.", model.Model, profile.Retires)
}
