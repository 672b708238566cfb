// Package askpass brings the prompts of git and ssh to the user. They run a script, which starts this
// same program as a helper, and the helper asks over a loopback connection. Answers are only ever in memory.
package askpass

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"
)

// variable holds the address and the token. Only the script sets it, so a hook that runs Bottega is not mistaken for the helper.
const variable = "BOTTEGA_ASKPASS"

type question struct {
	Token, Text string
	// Hint is ssh's hint about the kind of prompt.
	Hint string
}

// Whichever program embeds the engine is the helper, so this cannot wait for its main.
func init() {
	if address, token, isHelper := strings.Cut(os.Getenv(variable), " "); isHelper {
		answer, err := relay(address, question{token, strings.Join(os.Args[1:], " "), os.Getenv("SSH_ASKPASS_PROMPT")})
		if err != nil {
			os.Exit(1)
		}
		fmt.Println(answer)
		os.Exit(0)
	}
}

func relay(address string, asked question) (answer string, err error) {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return "", err
	}
	defer connection.Close()
	if err = json.NewEncoder(connection).Encode(asked); err == nil {
		err = json.NewDecoder(connection).Decode(&answer)
	}
	return answer, err
}
