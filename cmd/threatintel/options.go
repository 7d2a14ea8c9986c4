package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/review"
)

// options are the flags. Each is named after the argument that it stands for.
type options struct {
	flags *flag.FlagSet

	policy           intake.Policy
	textSources      []string
	knownGood        []knowngood.Entry
	knownGoodFiles   []string
	builtinKnownGood bool
	reviewLimit      int
	json, version    bool
}

func (o *options) declare() {
	o.flags, o.reviewLimit = flag.NewFlagSet("threatintel", flag.ContinueOnError), review.NoLimit
	f, p := o.flags, &o.policy
	f.SetOutput(io.Discard)
	f.BoolVar(&o.json, "json", false, "Print JSON, for programs.")
	f.BoolVar(&o.version, "version", false, "Print the version.")
	f.Func("review-limit", "Show at most `N` keys, and as many held-back values. Default all.", set(&o.reviewLimit, upTo(review.NoLimit)))

	f.Func("text-sources", "Read this `PATH` as prose, such as an advisory.", add(&o.textSources, asPath))
	f.Func("columns", "Read the table columns with these `NAMES`.", commaList(add(&p.Columns, intake.ParseColumn)))
	f.Func("release", "Take these `VALUES` or reasons, although they would be held back.", o.release)
	f.BoolVar(&p.HoldBadValues, "hold-bad-values", false, "Hold back a near miss, such as 192.0.2.300. By default it is an error.")
	f.Func("valid-at", "Hold back what has expired at this `TIME`. Default now.", set(&p.ValidAt, intake.ParseTime))
	f.Func("assume-tlp", "Give this `MARKING` to values that carry none.", set(&p.AssumedTLP, intake.ParseTLP))
	f.Func("min-confidence", "Hold back what its file rates below `N`, from 0 to 100.", set(&p.MinConfidence, upTo(100)))
	f.Func("show-tlp", "Show values up to this `MARKING`. Default CLEAR.", set(&p.ShowTLP, intake.ParseTLP))

	f.Func("known-good", "Never take these `VALUES`, nor any below or inside them.", commaList(add(&o.knownGood, knowngood.ParseEntry)))
	f.Func("known-good-files", "Never take the values in this `FILE`.", add(&o.knownGoodFiles, asPath))
	f.BoolVar(&o.builtinKnownGood, "builtin-known-good", true, "Use the built-in known-good list. To do without, add =false.")
}

// parse reads the flags wherever they stand, and returns the other words. All that follows "--" is a word.
func (o *options) parse(args []string) (words []string, err error) {
	o.declare()
	for len(args) > 0 {
		arg := args[0]
		if args = args[1:]; arg == "--" {
			return append(words, args...), nil
		}
		if len(arg) < 2 || arg[0] != '-' {
			words = append(words, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		name = strings.ReplaceAll(name, "_", "-") // The reader's messages spell it as Terraform does.
		declared := o.flags.Lookup(name)
		switch {
		case name == "h", name == "help":
			return nil, flag.ErrHelp
		case declared == nil:
			return nil, fmt.Errorf("there is no flag -%s", name)
		case hasValue:
		case placeholder(declared) == "":
			value = "true"
		case len(args) == 0:
			return nil, fmt.Errorf("-%s needs its %s", name, placeholder(declared))
		default:
			value, args = args[0], args[1:]
		}
		if err := declared.Value.Set(value); err != nil {
			return nil, fmt.Errorf("-%s: %s", name, record.MaskText(err.Error()))
		}
	}
	return words, nil
}

// placeholder is empty for a flag that takes no value.
func placeholder(declared *flag.Flag) string {
	name, _ := flag.UnquoteUsage(declared)
	return name
}

func (o *options) describeFlags() string {
	var text strings.Builder
	o.flags.VisitAll(func(declared *flag.Flag) {
		value, description := flag.UnquoteUsage(declared)
		fmt.Fprintf(&text, "  -%-23s %s\n", declared.Name+" "+value, description)
	})
	return text.String()
}

func set[T any](target *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

func add[T any](list *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		value, err := parse(text)
		*list = append(*list, value)
		return err
	}
}

// commaList takes several items in one flag.
func commaList(take func(string) error) func(string) error {
	return func(text string) (err error) {
		for item := range strings.SplitSeq(text, ",") {
			err = errors.Join(err, take(item))
		}
		return err
	}
}

// release takes text with a path or a query as one value, since a comma may be part of a URL.
func (o *options) release(text string) error {
	if strings.ContainsAny(text, "/?#") {
		return o.policy.Release.Add(text)
	}
	return commaList(o.policy.Release.Add)(text)
}

func asPath(text string) (string, error) {
	if text == "" {
		return "", errors.New("give a path")
	}
	return text, nil
}

func upTo(most int) func(string) (int, error) {
	return func(text string) (int, error) {
		switch number, err := strconv.Atoi(text); {
		case err != nil || number < 0:
			return 0, fmt.Errorf("%q is not a whole number of 0 or more", text)
		case number > most:
			return 0, fmt.Errorf("give at most %d", most)
		default:
			return number, nil
		}
	}
}
