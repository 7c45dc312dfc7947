package main

import (
	"fmt"
	"strings"

	"github.com/lsd/lsd/pkg/runtime"
)

// maxNews is how many events wait for one player; later ones are dropped until they ask.
const maxNews = 64

// news holds, for each seat, the events that its player has not been told of.
type news []chan string

func relayEvents(world *runtime.World, seats int) news {
	n := make(news, seats)
	for seat := range n {
		n[seat] = make(chan string, maxNews)
	}
	world.Subscribe(func(m runtime.Message) {
		item := fmt.Sprintf("%d %s.%s %v", m.Tick, m.System, m.Name, m.Data) // the data does not outlast the call
		for _, waiting := range n {
			select {
			case waiting <- item:
			default: // no player holds up the step
			}
		}
	})
	return n
}

// take returns and forgets a seat's news.
func (n news) take(seat int) string {
	var items []string
	for len(n[seat]) > 0 {
		items = append(items, <-n[seat])
	}
	return strings.Join(items, "; ")
}
