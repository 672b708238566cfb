import { MessageSquare, Pencil, X } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import type { Comment } from "../../api";
import { removeComments } from "../../state/drafts";
import { focusOn } from "../../state/layout";
import { Button, IconButton } from "../../ui/Button";
import { focusAtEnd } from "../../ui/focus";
import { TextArea } from "../../ui/TextArea";
import { cancelComment, editComment, saveComment, useOpenComment } from "./comments";

export function SavedComment({ comment }: { comment: Comment }) {
  return (
    <div className="diff-comment">
      <MessageSquare className="accent" />
      <p className="grow selectable">{comment.text}</p>
      <span className="pill when-wide">goes with your next message</span>
      <IconButton icon={Pencil} label="Edit the comment" onClick={() => editComment(comment)} />
      <IconButton icon={X} label="Remove the comment" onClick={() => removeComments([comment])} />
    </div>
  );
}

const thenToReview = (end: () => void) => () => {
  end();
  focusOn("review");
};
const [save, close] = [thenToReview(saveComment), thenToReview(cancelComment)];

export function CommentForm() {
  const area = useRef<HTMLTextAreaElement>(null);
  const { comment, wantsFocus } = useOpenComment();
  // A form that has moved while the user typed has left the focus nowhere, and letters would decide hunks.
  useLayoutEffect(() => {
    if (wantsFocus || document.activeElement === document.body) focusAtEnd(area.current);
    useOpenComment.setState({ wantsFocus: false });
  }, [wantsFocus]);
  if (!comment) return null;
  const text = comment.text.trim();
  return (
    <div className="diff-comment">
      <MessageSquare className="accent" />
      <TextArea
        ref={area}
        className="grow"
        aria-label="Comment"
        placeholder="Tell the agent what to change here"
        value={comment.text}
        onValue={(value) => useOpenComment.setState({ comment: { ...comment, text: value } })}
        onEnter={save}
        onEscape={close}
      />
      <Button onClick={close}>Cancel</Button>
      <Button look="primary" disabled={!text} onClick={save}>
        Add
      </Button>
    </div>
  );
}

/** Holds the form below the list while its row is out of sight or gone, as when the agent has changed its lines. */
export function StrayCommentForm() {
  const comment = useOpenComment((state) => state.comment);
  if (!comment) return null;
  return (
    <div className="stray-comment">
      <p className="dim clip" title={comment.code}>
        On line {comment.start_line} of {comment.path}
      </p>
      <CommentForm />
    </div>
  );
}
