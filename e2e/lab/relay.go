package lab

import (
	"bytes"
	"net"
	"time"
)

// chunk is bytes on their way.
type chunk struct {
	data []byte
	due  time.Time
}

func (l *Link) relay(client *net.TCPConn) {
	defer l.track(client)()
	l.mu.Lock()
	l.traffic.Connections++
	l.mu.Unlock()

	time.Sleep(l.rtt) // the TCP handshake
	server, err := l.host.Dial(22)
	if err != nil {
		return
	}
	defer l.track(server)()

	sent := make(chan struct{})
	go func() {
		defer close(sent)
		for c := range l.read(client) {
			time.Sleep(time.Until(c.due))
			l.send(server, c.data)
		}
		l.finish(server)
	}()
	replies := l.read(server)
	gather := l.gatherer(client, replies)
	for c := range replies {
		time.Sleep(time.Until(c.due))
		l.receive(client, gather(c.data))
	}
	l.finish(client)
	<-sent
}

// track makes a connection known to Cut until the returned function closes it.
func (l *Link) track(conn *net.TCPConn) func() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[conn] = true
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.open, conn)
		conn.Close()
	}
}

// read queues what src sends, each byte due half a round trip later, so that
// the delay does not limit bandwidth.
func (l *Link) read(src *net.TCPConn) <-chan chunk {
	queue := make(chan chunk, 4096)
	go func() {
		defer close(queue)
		buf := make([]byte, 64<<10)
		for {
			n, err := src.Read(buf)
			if err != nil {
				return
			}
			now := time.Now()
			l.mu.Lock()
			l.lastRead = now
			l.mu.Unlock()
			queue <- chunk{bytes.Clone(buf[:n]), now.Add(l.rtt / 2)}
		}
	}()
	return queue
}

// send passes bytes to the host, stopping for a fault that falls among them.
// A failed write needs no handling: the reader of that connection ends too.
func (l *Link) send(server *net.TCPConn, data []byte) {
	l.mu.Lock()
	if l.silent {
		l.mu.Unlock()
		return
	}
	var fault func()
	var rest []byte
	if left := l.faultAt - l.traffic.Sent; l.fault != nil && left <= int64(len(data)) {
		fault, l.fault = l.fault, nil
		data, rest = data[:left], data[left:]
	}
	l.traffic.Sent += int64(len(data))
	l.mu.Unlock()

	server.Write(data)
	if fault != nil {
		fault()
		l.send(server, rest)
	}
}

func (l *Link) receive(client *net.TCPConn, data []byte) {
	if l.isSilent() {
		return
	}
	l.mu.Lock()
	l.traffic.Received += int64(len(data))
	l.mu.Unlock()
	client.Write(data)
}

// finish passes on the end of one direction.
func (l *Link) finish(dst *net.TCPConn) {
	if !l.isSilent() {
		dst.CloseWrite()
	}
}

func (l *Link) isSilent() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.silent
}
