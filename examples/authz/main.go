// Authz answers whether a user may take an action on a resource, over HTTP on loopback.
//
//	go run ./examples/authz -facts examples/authz/facts
//	curl 'localhost:8181/check?subject=ann&action=write&resource=roadmap'
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8181", "the loopback `ADDRESS` to serve")
	dir := flag.String("facts", "", "start with the tab-separated files in `DIR`")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	log.SetFlags(0)
	log.SetPrefix("authz: ")
	log.Fatal(serve(*address, *dir))
}

func serve(address, dir string) error {
	if !isLoopback(address) {
		return fmt.Errorf("%s is not a loopback address, and anyone who can connect can change the facts", address)
	}
	s := newStore()
	if dir != "" {
		initial, err := readFacts(dir)
		if err == nil {
			err = s.apply(change{Add: initial})
		}
		if err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Print("serving http://", listener.Addr())
	return (&http.Server{Handler: newHandler(s), ReadTimeout: time.Minute}).Serve(listener)
}
