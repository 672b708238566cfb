import { CircleAlert, Paperclip, X } from "lucide-react";
import { useEffect, useState } from "react";
import type { Mention, Upload } from "../../../api";
import { useCheckout } from "../../../state/checkout";
import { currentPath } from "../../../state/moves";
import { openFile } from "../../../state/tabs";
import { IconButton } from "../../../ui/Button";
import { mentionIcons } from "./icons";

interface Props {
  mentions?: Mention[];
  uploads?: Upload[];
  onRemove?: (upload: Upload) => void;
}

/** A message's attachments, before or after it is sent. */
export function Attachments({ mentions = [], uploads = [], onRemove }: Props) {
  const checkout = useCheckout();
  if (mentions.length + uploads.length === 0) return null;
  return (
    <div className="attachments">
      {uploads.map((upload) => (
        <span key={upload.id} className="upload" title={upload.name}>
          {upload.is_image ? <Thumbnail upload={upload} /> : <Paperclip className="dim" />}
          <span className="clip">{upload.name}</span>
          {onRemove && <IconButton icon={X} label={`Remove ${upload.name}`} onClick={() => onRemove(upload)} />}
        </span>
      ))}
      {mentions.map(({ kind, text, path, problem }) => {
        const Icon = problem ? CircleAlert : mentionIcons[kind];
        return (
          <button
            key={kind + text}
            type="button"
            className={problem ? "pill accent" : "pill"}
            title={problem ? `This attachment was ${problem}` : path}
            aria-disabled={!path}
            onClick={() => path && openFile(checkout, currentPath(checkout, path))}
          >
            <Icon />
            <span className="clip">{text.slice(1)}</span>
          </button>
        );
      })}
    </div>
  );
}

function Thumbnail({ upload: { id, name } }: { upload: Upload }) {
  const checkout = useCheckout();
  const [source, setSource] = useState<string>();
  useEffect(() => {
    checkout.api.uploadedImage({ id, name }).then(setSource, () => setSource(undefined));
  }, [id, name]);
  return source ? <img src={source} alt="" /> : <Paperclip className="dim" />;
}
