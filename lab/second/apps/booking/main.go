// Booking shows events and sells their seats.
package main

import (
	"log"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

var (
	requests  = promauto.NewCounterVec(prometheus.CounterOpts{Name: "http_requests_total"}, []string{"handler", "code", "method"})
	durations = promauto.NewHistogramVec(prometheus.HistogramOpts{Name: "http_request_duration_seconds"}, []string{"handler"})
)

// route serves a handler with promhttp's metrics, and answers its errors with a 500.
func route(path string, handle func(http.ResponseWriter, *http.Request) error) {
	logged := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		if err := handle(w, r); err != nil {
			slog.Error("request failed", "method", r.Method, "path", r.URL.Path, "err", err)
			http.Error(w, "internal error", http.StatusInternalServerError)
			return
		}
		slog.Info("request served", "method", r.Method, "path", r.URL.Path, "duration", time.Since(start))
	})
	name := prometheus.Labels{"handler": path}
	counted := promhttp.InstrumentHandlerCounter(requests.MustCurryWith(name), logged)
	http.Handle(path, promhttp.InstrumentHandlerDuration(durations.MustCurryWith(name), counted))
}

func main() {
	connection, err := nats.Connect(os.Getenv("NATS_URL"), nats.MaxReconnects(-1))
	if err != nil {
		log.Fatal(err)
	}
	stream, err := connection.JetStream()
	if err != nil {
		log.Fatal(err)
	}
	office := &office{
		inventory: os.Getenv("INVENTORY_URL"),
		payments:  os.Getenv("PAYMENTS_URL"),
		cacheMaps: os.Getenv("CACHE_MAPS") != "",
		stream:    stream,
	}
	if cents, err := strconv.Atoi(os.Getenv("FEE_CENTS")); err == nil {
		office.fee = &fee{cents}
	}
	route("/api/events/", office.show)
	route("/api/bookings/", office.book)
	http.Handle("/metrics", promhttp.Handler())
	slog.Info("listening", "addr", os.Getenv("LISTEN"))
	log.Fatal(http.ListenAndServe(os.Getenv("LISTEN"), nil))
}
