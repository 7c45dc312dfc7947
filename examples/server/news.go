package main

import (
	"fmt"
	"strings"

	"github.com/lsd/lsd/pkg/runtime"
)

// maxNews is the length of one player's event queue. While it is full, new events are dropped.
const maxNews = 64

// news holds a queue for each seat, of the events that its player has not yet fetched.
type news []chan string

// relayEvents subscribes to the world's events, and queues each of them for every seat.
func relayEvents(world *runtime.World, seats int) news {
	n := make(news, seats)
	for seat := range n {
		n[seat] = make(chan string, maxNews)
	}
	world.Subscribe(func(m runtime.Message) {
		item := fmt.Sprintf("%d %s.%s %v", m.Tick, m.System, m.Name, m.Data) // m.Data is valid only during this call
		for _, waiting := range n {
			select {
			case waiting <- item:
			default: // the queue is full; a slow player must not block the step
			}
		}
	})
	return n
}

// take empties a seat's queue, and returns its events as one line.
func (n news) take(seat int) string {
	var items []string
	for len(n[seat]) > 0 {
		items = append(items, <-n[seat])
	}
	return strings.Join(items, "; ")
}
