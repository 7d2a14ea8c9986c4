package provider

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-threatintel/internal/datasources"
	"terraform-provider-threatintel/internal/functions"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/tfutil/framework"
)

// NewServer returns the provider as the CLI talks to it.
func NewServer(version string) tfprotov6.ProviderServer {
	server := providerserver.NewProtocol6(New(version)())().(framework.Server) //nolint:forcetypeassert // Its server has every call.
	server = reading.WithBoundedReviews(server,
		"threatintel_collection_reports", "threatintel_collection_stix", "threatintel_taxii2_indicators")
	return datasources.WithDirectResults(functions.WithNullArguments(server))
}

// Serve runs the plugin until the CLI ends it. With debug it runs on its own, so that a debugger can attach.
func Serve(version string, debug bool) error {
	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	} else if err := quietUnreadLogs(); err != nil {
		return err
	}
	return tf6server.Serve(Address, func() tfprotov6.ProviderServer { return NewServer(version) }, options...)
}

// quietUnreadLogs turns off the SDK's log unless some TF_LOG variable asks for one. By default the SDK writes a line for every value
// of a resource, which the CLI parses and throws away. For a large resource that is much of the time of a plan.
func quietUnreadLogs() error {
	asksForLog := func(pair string) bool { return strings.HasPrefix(pair, "TF_LOG") && !strings.HasSuffix(pair, "=") }
	if slices.ContainsFunc(os.Environ(), asksForLog) {
		return nil
	}
	return errors.Join(os.Setenv("TF_LOG_SDK", "off"), os.Setenv("TF_LOG_SDK_FRAMEWORK", "off"))
}
