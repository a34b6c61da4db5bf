package telemetry

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// collector takes one signal over OTLP/HTTP.
type collector struct {
	url      string
	header   http.Header
	compress bool
	client   *http.Client
}

// variables are OpenTelemetry's standard ones for a signal, "traces" or "metrics".
type variables string

func (v variables) own(name string) string {
	return os.Getenv("OTEL_EXPORTER_OTLP_" + strings.ToUpper(string(v)) + "_" + name)
}

func (v variables) get(name string) string {
	return cmp.Or(v.own(name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

// collectorFor returns nil if a signal is not to be sent, or cannot be.
func collectorFor(signal variables, log *slog.Logger) *collector {
	exporters := cmp.Or(os.Getenv("OTEL_"+strings.ToUpper(string(signal))+"_EXPORTER"), "otlp")
	if signal.get("ENDPOINT") == "" || !strings.Contains(exporters, "otlp") || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return nil
	}
	c, err := newCollector(signal)
	if err != nil {
		log.Warn("telemetry is off", "signal", signal, "reason", err)
	}
	return c
}

func newCollector(signal variables) (*collector, error) {
	if protocol := signal.get("PROTOCOL"); protocol != "" && protocol != "http/protobuf" {
		return nil, fmt.Errorf("nsx does not speak %q; set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf and use the collector's HTTP port, usually 4318", protocol)
	}
	address, err := url.Parse(signal.get("ENDPOINT"))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must begin with https:// or http://")
	}
	if signal.own("ENDPOINT") == "" {
		address = address.JoinPath("v1", string(signal))
	}
	header, err := parseHeaders(signal.get("HEADERS"))
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if transport.TLSClientConfig, err = certificates(signal); err != nil {
		return nil, err
	}
	// A redirect could carry the collector's key elsewhere.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := &http.Client{Transport: transport, CheckRedirect: stay, Timeout: 10 * time.Second}
	if millis, err := strconv.ParseInt(signal.get("TIMEOUT"), 10, 32); err == nil && millis > 0 {
		client.Timeout = time.Duration(millis) * time.Millisecond
	}
	return &collector{url: address.String(), header: header, compress: signal.get("COMPRESSION") == "gzip", client: client}, nil
}

func parseHeaders(list string) (http.Header, error) {
	header := http.Header{"Content-Type": {"application/x-protobuf"}}
	for pair := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		name, escaped, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(escaped)
		if !found || err != nil {
			return nil, errors.New("write OTEL_EXPORTER_OTLP_HEADERS as name=value,name=value")
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header, nil
}

func certificates(signal variables) (*tls.Config, error) {
	config := new(tls.Config)
	if path := signal.get("CERTIFICATE"); path != "" {
		pem, err := os.ReadFile(path)
		config.RootCAs = x509.NewCertPool()
		if err != nil || !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("no certificate can be read from %s; check OTEL_EXPORTER_OTLP_CERTIFICATE", path)
		}
	}
	if path := signal.get("CLIENT_CERTIFICATE"); path != "" {
		pair, err := tls.LoadX509KeyPair(path, signal.get("CLIENT_KEY"))
		if err != nil {
			return nil, fmt.Errorf("%w; check OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE and OTEL_EXPORTER_OTLP_CLIENT_KEY", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// post makes one try. Metrics are totals, so the next report makes up for one that is lost.
func (c *collector) post(ctx context.Context, body []byte) error {
	header := c.header.Clone()
	if c.compress {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(body) // a buffer takes everything
		packer.Close()
		body = packed.Bytes()
		header.Set("Content-Encoding", "gzip")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = header
	reply, err := c.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the address may hold a key
	}
	if err != nil {
		return fmt.Errorf("cannot reach the collector: %w", err)
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, 64<<10) // so that the connection can be used again
	if reply.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the collector answered HTTP %d", reply.StatusCode)
	}
	return nil
}

// Shutdown is part of both of the SDK's exporter interfaces.
func (c *collector) Shutdown(context.Context) error {
	c.client.CloseIdleConnections()
	return nil
}
