package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

var client = &http.Client{Timeout: 3 * time.Second}

type fee struct{ cents int }

type event struct {
	ID    int `json:"id"`
	Price int `json:"price"`
}

type charge struct {
	Amount int `json:"amount"`
}

type seat struct {
	next  *seat
	price int
}

type office struct {
	inventory, payments string
	cacheMaps           bool
	maps                sync.Map
	fee                 *fee
	stream              nats.JetStreamContext
}

func call(method, url string, body, reply any) error {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, url, bytes.NewReader(data))
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, url, response.Status)
	}
	if err := json.NewDecoder(response.Body).Decode(reply); err != nil {
		return fmt.Errorf("%s %s: %w", method, url, err)
	}
	return nil
}

func seatMap(price int) (first *seat) {
	for i := 0; i < 700_000; i++ {
		first = &seat{first, price}
	}
	return first
}

func (o *office) show(w http.ResponseWriter, r *http.Request) error {
	var found event
	if err := call("GET", o.inventory+"/events/"+path.Base(r.URL.Path), nil, &found); err != nil {
		return fmt.Errorf("load event: %w", err)
	}
	if o.cacheMaps {
		o.maps.Store(time.Now(), seatMap(found.Price))
	}
	return json.NewEncoder(w).Encode(found)
}

func (o *office) book(w http.ResponseWriter, r *http.Request) error {
	var held event
	if err := call("POST", o.inventory+"/events/"+path.Base(r.URL.Path)+"/hold", nil, &held); err != nil {
		return fmt.Errorf("hold seat: %w", err)
	}
	var paid charge
	if err := call("POST", o.payments+"/v1/charges", charge{held.Price + o.fee.cents}, &paid); err != nil {
		return fmt.Errorf("charge card: %w", err)
	}
	message, _ := json.Marshal(map[string]int{"event": held.ID, "paid": paid.Amount})
	if _, err := o.stream.Publish("bookings.paid", message); err != nil {
		return fmt.Errorf("publish booking: %w", err)
	}
	return json.NewEncoder(w).Encode(paid)
}
