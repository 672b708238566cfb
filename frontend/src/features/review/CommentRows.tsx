import { MessageSquare, Pencil, X } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import type { Comment } from "../../api";
import { type Checkout, useCheckout } from "../../state/checkout";
import { changeOpenComment, closeComment, isOpen, removeComment } from "../../state/comments";
import { focusOn } from "../../state/layout";
import { Button, IconButton } from "../../ui/Button";
import { focusAtEnd } from "../../ui/focus";
import { isShortcut } from "../../ui/keys";
import { TextArea } from "../../ui/TextArea";
import { commentedChat, editComment, useComments, useFormWantsFocus } from "./comments";

export function SavedComment({ comment }: { comment: Comment }) {
  const checkout = useCheckout();
  return (
    <div className="diff-comment">
      <MessageSquare className="accent" />
      <p className="grow selectable">{comment.text}</p>
      <span className="pill when-wide">sent with your next message</span>
      <IconButton icon={Pencil} label="Edit the comment" onClick={() => editComment(checkout, comment)} />
      <IconButton
        icon={X}
        label="Remove the comment"
        onClick={() => removeComment(checkout, commentedChat(checkout), comment)}
      />
    </div>
  );
}

const thenToReview = (checkout: Checkout, keep: "typed" | "added") => () => {
  closeComment(checkout, commentedChat(checkout), keep);
  focusOn("review");
};

const useOpenComment = () => useComments((comments) => comments.find(isOpen));

export function CommentForm() {
  const checkout = useCheckout();
  const [save, close] = [thenToReview(checkout, "typed"), thenToReview(checkout, "added")];
  const area = useRef<HTMLTextAreaElement>(null);
  const comment = useOpenComment();
  const wantsFocus = useFormWantsFocus();
  // A form that moves while the user types loses the focus, and the next letters would then accept or reject hunks.
  useLayoutEffect(() => {
    if (wantsFocus || document.activeElement === document.body) focusAtEnd(area.current);
    useFormWantsFocus.setState(false);
  }, [wantsFocus]);
  if (!comment) return null;
  const text = comment.text.trim();
  return (
    <form
      className="diff-comment"
      onKeyDown={(press) => {
        // Keys pressed in the form, even on its buttons, must not trigger review's shortcuts.
        press.stopPropagation();
        if (isShortcut(press, "Mod+Enter")) save();
      }}
    >
      <MessageSquare className="accent" />
      <TextArea
        ref={area}
        className="grow"
        aria-label="Comment"
        placeholder="Tell the agent what to change here"
        value={comment.text}
        onValue={(value) => changeOpenComment(checkout, commentedChat(checkout), { text: value })}
        onEnter={save}
        onEscape={close}
      />
      <Button onClick={close}>Cancel</Button>
      <Button look="primary" shortcut="Mod+Enter" disabled={!text} onClick={save}>
        Add
      </Button>
    </form>
  );
}

/** Holds the form below the list while its row is out of sight or gone, as when the agent has changed its lines. */
export function StrayCommentForm() {
  const comment = useOpenComment();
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
