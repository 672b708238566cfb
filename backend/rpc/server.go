// Package rpc serves the methods of Go values over any byte stream. docs/architecture.md describes the messages.
package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	"bottega/backend/fault"
	"bottega/backend/plural"
)

// Services are values whose exported methods a client may call, keyed by the prefix of their method names.
type Services = map[string][]any

// Method describes a method that a client may call.
type Method struct {
	// Service is the receiver's type, and Name is the method's Go name.
	Service reflect.Type
	Name    string
	// Arguments are the parameters that the client sends, which excludes the context and the stream.
	Arguments []reflect.Type
	// Result is nil if there is none.
	Result reflect.Type
	// Stream is the item type, if the method's last parameter is a channel.
	// Such a method must return at once, and may then send items until its context ends.
	Stream reflect.Type
	value  reflect.Value
}

var contextType, errorType = reflect.TypeFor[context.Context](), reflect.TypeFor[error]()

// Methods returns the services' methods by name. It skips Close and methods whose arguments cannot be sent as JSON.
// It panics on a duplicate name.
func Methods(all ...Services) map[string]Method {
	methods := map[string]Method{}
	for _, services := range all {
		for prefix, values := range services {
			for _, service := range values {
				for declared, value := range reflect.ValueOf(service).Methods() {
					method, callable := describe(Method{Service: reflect.TypeOf(service), Name: declared.Name, value: value})
					if _, taken := methods[prefix+method.Name]; callable && taken {
						panic("two services have a method named " + prefix + method.Name)
					} else if callable {
						methods[prefix+method.Name] = method
					}
				}
			}
		}
	}
	return methods
}

func describe(m Method) (_ Method, callable bool) {
	for in := range m.value.Type().Ins() {
		switch {
		case in == contextType:
		case in.Kind() == reflect.Chan:
			m.Stream = in.Elem()
		case in.Kind() == reflect.Func || in.Kind() == reflect.Interface:
			return m, false
		default:
			m.Arguments = append(m.Arguments, in)
		}
	}
	for out := range m.value.Type().Outs() {
		if out != errorType {
			m.Result = out
		}
	}
	return m, m.Name != "Close"
}

// call turns a panic into an error, so that no client waits for ever.
func (m Method) call(ctx context.Context, arguments []json.RawMessage, stream reflect.Value) (result []byte, err error) {
	if len(arguments) != len(m.Arguments) {
		return nil, fmt.Errorf("%s takes %s, not %d", m.Name, plural.Count(len(m.Arguments), "argument"), len(arguments))
	}
	var values []reflect.Value
	for in := range m.value.Type().Ins() {
		value := stream
		if in == contextType {
			value = reflect.ValueOf(ctx)
		} else if in.Kind() != reflect.Chan {
			value = reflect.New(in).Elem()
			if err := json.Unmarshal(arguments[0], value.Addr().Interface()); err != nil {
				return nil, fmt.Errorf("an argument of %s is wrong: %w", m.Name, err)
			}
			arguments = arguments[1:]
		}
		values = append(values, value)
	}
	err = fault.Catch(m.Name, func() (err error) {
		var answer any
		for _, out := range m.value.Call(values) {
			switch {
			case out.Type() == errorType:
				if !out.IsNil() {
					return out.Interface().(error)
				}
			case out.Kind() == reflect.Slice && out.IsNil():
				answer = []any{}
			default:
				answer = out.Interface()
			}
		}
		result, err = json.Marshal(answer)
		return err
	})
	return result, err
}

// Server holds the services for any number of clients. Its zero value has none.
type Server struct{ checkouts sync.Map }

type registered struct {
	methods map[string]Method
	// lifetime ends when the services are removed.
	lifetime context.Context
}

// Register serves a checkout until ctx ends, which cancels its calls. It replaces any checkout with the same name.
// Services registered under "" answer calls for any checkout, or for none.
func (s *Server) Register(ctx context.Context, checkout string, services ...Services) {
	r := &registered{Methods(services...), ctx}
	s.checkouts.Store(checkout, r)
	context.AfterFunc(ctx, func() { s.checkouts.CompareAndDelete(checkout, r) })
}

func (s *Server) find(checkout, name string) (Method, context.Context, error) {
	for _, key := range []string{"", checkout} {
		found, open := s.checkouts.Load(key)
		if r, _ := found.(*registered); open && r.lifetime.Err() == nil {
			if method, known := r.methods[name]; known {
				return method, r.lifetime, nil
			}
		} else if key != "" {
			return Method{}, nil, fmt.Errorf("%s is not open", checkout)
		}
	}
	return Method{}, nil, fmt.Errorf("there is no method named %q", name)
}

// Call makes one call with no connection. The arguments are a JSON array, and the result is JSON.
func (s *Server) Call(checkout, name string, arguments []byte) ([]byte, error) {
	var given []json.RawMessage
	method, ctx, err := s.find(checkout, name)
	if err = cmp.Or(err, json.Unmarshal(arguments, &given)); err != nil {
		return nil, err
	} else if method.Stream != nil {
		return nil, fmt.Errorf("%s needs a connection", name)
	}
	return method.call(ctx, given, reflect.Value{})
}
