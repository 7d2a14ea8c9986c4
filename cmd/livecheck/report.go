package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client"
)

type verdict string

const (
	held       verdict = "held"
	didNotHold verdict = "did not hold"
	notChecked verdict = "not checked"
)

// finding is a verdict with what was seen.
type finding struct {
	verdict verdict
	seen    string
	failed  bool // a fault, and not a choice or the account's tier, kept it from being checked
}

type check struct {
	name, assumption string
	observe          func(*account, context.Context) finding
}

func allChecks() []check {
	return slices.Concat(readChecks, searchChecks, contentChecks, eventChecks, writeChecks, linkChecks, publishingChecks)
}

func (a *account) report(ctx context.Context, out io.Writer) int {
	counts, incomplete := map[verdict]int{}, false
	for _, c := range allChecks() {
		f := finding{verdict: notChecked, seen: "interrupted", failed: true}
		if ctx.Err() == nil {
			f = c.observe(a, ctx)
		}
		counts[f.verdict]++
		incomplete = incomplete || f.failed
		fmt.Fprintf(out, "%-13s %s: %s\n%-13s   %s\n", f.verdict, c.name, c.assumption, "", a.Redact(f.seen))
	}
	fmt.Fprintf(out, "\n%d held, %d did not hold, %d not checked. Records read, events included: %d.\n",
		counts[held], counts[didNotHold], counts[notChecked], a.RecordsRead())
	fmt.Fprintln(out, "docs/guides/assumptions.md says what the provider does where an assumption does not hold.")

	switch {
	case incomplete:
		fmt.Fprintln(out, "Errors kept some checks from being made.")
		return exitIncomplete
	case counts[didNotHold] > 0:
		return exitSomeDidNot
	}
	return exitAllHeld
}

func judge(holds bool, format string, args ...any) finding {
	if holds {
		return finding{verdict: held, seen: fmt.Sprintf(format, args...)}
	}
	return finding{verdict: didNotHold, seen: fmt.Sprintf(format, args...)}
}

func skip(format string, args ...any) finding {
	return finding{verdict: notChecked, seen: fmt.Sprintf(format, args...)}
}

// unobservable is a check that no short and harmless run can make.
func unobservable(why string) func(*account, context.Context) finding {
	return func(*account, context.Context) finding { return skip("%s", why) }
}

// failure tells an answer that contradicts an assumption from an error that says nothing about it.
func failure(err error) finding {
	answer, answered := errors.AsType[*client.StatusError](err)
	_, unset := errors.AsType[*client.SettingsError](err)
	switch {
	case unset, client.HasStatus(err, http.StatusPaymentRequired), client.HasStatus(err, http.StatusForbidden):
		return skip("%s", describe(err))
	case isUnusable(err), answered && contradicts(answer):
		return judge(false, "%s", describe(err))
	}
	return finding{verdict: notChecked, seen: describe(err), failed: true}
}

func contradicts(answer *client.StatusError) bool {
	passing := []int{http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusTooManyRequests}
	return answer.Service != client.TokenEndpoint && answer.Status < http.StatusInternalServerError &&
		!slices.Contains(passing, answer.Status)
}

func isUnusable(err error) bool {
	_, unusable := errors.AsType[*client.AnswerError](err)
	return unusable
}

func describe(err error) string {
	if _, spent := errors.AsType[*client.BudgetError](err); spent {
		return "this would read more records than -max-records allows"
	}
	settings, ok := errors.AsType[*client.SettingsError](err)
	if !ok {
		return err.Error()
	}
	var variables []string
	for _, setting := range settings.Missing {
		variables = append(variables, setting.Variable)
	}
	return "set " + strings.Join(variables, ", ")
}
