package store

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klauspost/compress/snappy"

	"bottega/backend/event"
)

// Call is a model call as it is stored.
type Call struct {
	event.ModelCall
	// Pieces make up the request's body, and replace ModelCall.Request.
	Pieces [][]byte
	// Use is how full the context window is after the call, unless it is empty. It is stored with the turn.
	Use event.ContextUse
}

// callDetail is what lists of calls leave out.
type callDetail struct {
	Parts    []event.RequestPart `json:"parts"`
	Reply    *event.ModelReply   `json:"reply"`
	Response string              `json:"response"`
}

// CallLog adds the calls of one turn. Each request repeats the last, so a piece is stored once
// for each chat, and a request as runs of the pieces' numbers.
type CallLog struct {
	db     *sql.DB
	turn   Turn
	redact func([]byte) []byte
	// last is the last request's pieces, and numbers theirs. The next begins with the same
	// slices, which compare at once, and need no hash and no query.
	last    [][]byte
	numbers []int
}

// CallLog starts a log. All that it stores goes through redact first.
func (c *Chats) CallLog(turn Turn, redact func([]byte) []byte) *CallLog {
	return &CallLog{db: c.db, turn: turn, redact: redact}
}

// Add stores a call, and returns it as lists show it.
func (l *CallLog) Add(call Call) (event.ModelCall, error) {
	listed := call.ModelCall
	listed.Turn, listed.Parts, listed.Reply, listed.Response = l.turn.Number, nil, nil, ""
	summary, err := json.Marshal(listed)
	detail, err2 := json.Marshal(callDetail{call.Parts, call.Reply, call.Response})
	if err := errors.Join(err, err2); err != nil {
		return listed, err
	}
	numbers := make([]int, len(call.Pieces))
	err = Transact(l.db, func(tx Tx) error {
		runs, err := l.storePieces(tx, call.Pieces, numbers)
		if err == nil && call.Use.Window > 0 {
			err = setContextUse(tx, l.turn, call.Use)
		}
		if err != nil {
			return err
		}
		return tx.QueryRow(`INSERT INTO calls SELECT ?1, coalesce(max(id), 0) + 1, ?2, ?3, ?4, ?5 FROM calls WHERE chat = ?1 RETURNING id`,
			l.turn.Chat, l.turn.Number, string(l.redact(summary)), string(runs), snappy.Encode(nil, l.redact(detail))).Scan(&listed.ID)
	})
	if err == nil {
		l.last, l.numbers = call.Pieces, numbers
	}
	return listed, err
}

func (l *CallLog) storePieces(tx Tx, pieces [][]byte, numbers []int) ([]byte, error) {
	runs := [][2]int{}
	for n, piece := range pieces {
		var number int
		if n < len(l.last) && bytes.Equal(piece, l.last[n]) {
			number = l.numbers[n]
		} else if end := len(l.last) - 1; end >= 0 && bytes.Equal(piece, l.last[end]) {
			number = l.numbers[end] // the brackets that close every request
		} else {
			data := l.redact(piece)
			hash := sha256.Sum256(data)
			err := tx.QueryRow(`INSERT INTO pieces SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3 FROM pieces WHERE chat = ?1
				ON CONFLICT (chat, hash) DO UPDATE SET number = number RETURNING number`, l.turn.Chat, hash[:], snappy.Encode(nil, data)).Scan(&number)
			if err != nil {
				return nil, err
			}
		}
		numbers[n] = number
		if last := len(runs) - 1; last >= 0 && runs[last][1]+1 == number {
			runs[last][1] = number
		} else {
			runs = append(runs, [2]int{number, number})
		}
	}
	return json.Marshal(runs)
}

// Calls lists a chat's model calls, oldest first.
func (c *Chats) Calls(chat string) ([]event.ModelCall, error) {
	return collect(c.db, scanJSON[event.ModelCall], "SELECT json_set(json, '$.id', id, '$.turn', turn) FROM calls WHERE chat = ? ORDER BY id", chat)
}

// Call reads all of one call.
func (c *Chats) Call(chat string, id int) (call Call, err error) {
	var summary, runs, packed []byte
	err = c.db.QueryRow("SELECT json_set(json, '$.id', id, '$.turn', turn), runs, detail FROM calls WHERE chat = ? AND id = ?", chat, id).Scan(&summary, &runs, &packed)
	if errors.Is(err, sql.ErrNoRows) {
		return call, fmt.Errorf("the chat has no call %d", id)
	} else if err != nil {
		return call, err
	}
	detail, err := snappy.Decode(nil, packed)
	if err := errors.Join(err, json.Unmarshal(summary, &call.ModelCall), json.Unmarshal(detail, &call.ModelCall)); err != nil {
		return call, fmt.Errorf("call %d is damaged: %w", id, err)
	}
	call.Pieces, err = collect(c.db, func(rows *sql.Rows, piece *[]byte) (err error) {
		if err = rows.Scan(&packed); err == nil {
			*piece, err = snappy.Decode(nil, packed)
		}
		return err
	}, `SELECT data FROM json_each(?) AS run CROSS JOIN pieces
		WHERE chat = ? AND number BETWEEN run.value ->> 0 AND run.value ->> 1 ORDER BY run.key, number`, string(runs), chat)
	return call, err
}
