package review

import "context"

// Place is the present end of the journal. Checkpoints are places in it too.
func (r *Review) Place(ctx context.Context) (place int64, err error) {
	err = r.update(ctx, func(t *txn) (err error) {
		place, err = t.ledger.End()
		return err
	})
	return place, err
}

// ChangedBy returns the files that a chat has changed after a place in the journal, whatever has become of them since.
func (r *Review) ChangedBy(ctx context.Context, chat string, place int64) (paths []string, err error) {
	err = r.update(ctx, func(t *txn) (err error) {
		paths, err = t.ledger.ChangedBy(chat, place)
		return err
	})
	return paths, err
}
