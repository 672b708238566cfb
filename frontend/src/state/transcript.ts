// The end of a chat, kept current from events.
import { type Event, explain, type Item } from "../api";
import { type Chats, chatStore, perChat } from "./chatStores";

interface Transcript {
  /** Absent while loading. Their ids follow each other; the first is 1 unless earlier ones are left out. */
  items?: Item[];
  error?: string;
}

export const shownChat = ({ active, subagent }: Chats) => subagent?.id ?? active;
const silence = { item: 0, text: "" };

export const useTranscript = chatStore<Transcript>({}, shownChat);

/** The text of the reply that is streaming. It lives apart, so that a token redraws only its own message. */
export const useStream = chatStore(silence, shownChat);

/** How many items a chat opens with, and how many earlier ones load at a time. */
const page = 80;

const waitsForUser = ({ tool }: Item) => tool?.status === "waiting" || Boolean(tool?.view.agent?.asking);

export const transcriptOf = perChat((checkout, chat) => {
  const [transcript, shownStream] = [useTranscript.of(checkout, chat), useStream.of(checkout, chat)];
  /** Runs ahead of the store, which copies it once per frame, so that a page that has fallen behind does not draw every batch. */
  let stream = silence;
  let frameAsked = false;
  /** Events that came while the latest snapshot was on its way. */
  let early: Event[] | undefined;
  /** A snapshot can overtake the events that it already holds. */
  let snapshotSeq = 0;

  function showStreamNextFrame() {
    if (frameAsked || stream === shownStream.getState()) return;
    frameAsked = true;
    requestAnimationFrame(() => {
      frameAsked = false;
      shownStream.setState(stream, true);
    });
  }

  async function load(count: number) {
    const missed: Event[] = [];
    early = missed;
    const snapshot = await checkout.api.transcriptEnd(chat, count).catch(explain);
    if (early !== missed) return;
    early = undefined;
    if (typeof snapshot === "string") return transcript.setState({ error: snapshot });
    snapshotSeq = snapshot.seq;
    stream = silence;
    shownStream.setState(stream, true);
    transcript.setState({ items: snapshot.items ?? [] });
    follow(missed);
  }

  /** Cached items show at once. They are reloaded anyway, because the command line may have added more. */
  function open() {
    transcript.setState(({ items }) => ({ items: items?.slice(-page), error: undefined }));
    return load(page);
  }

  const loadEarlier = (more = page) => load(Math.max(page, (transcript.getState().items?.length ?? 0) + more));

  /** Drops the oldest items of a long run, so that its frames cost no more than a short run's. */
  function dropEarlier(items: Item[]) {
    if (items.length < 3 * page || items !== transcript.getState().items) return;
    const start = items.findIndex((item, n) => n >= items.length - 2 * page || waitsForUser(item));
    if (start > 0) transcript.setState({ items: items.slice(start) });
  }

  function follow(batch: Event[]) {
    const before = transcript.getState().items;
    const events = batch.filter((event) => event.chat === chat && event.seq > snapshotSeq);
    early?.push(...events);
    if (!before) return;
    const firstID = before[0]?.id ?? 1;
    let items = before;
    const put = (item: Item) => {
      if (items === before) items = [...before];
      items[item.id - firstID] = item;
      if (stream.item === item.id) stream = silence;
    };
    for (const { type, item, item_id: id = 0, text = "" } of events) {
      // When the stream moves on, the item that it leaves keeps its text.
      const left = items[stream.item - firstID];
      if (left && (type === "turn_started" || (type === "text_delta" && id !== left.id)))
        put({ ...left, text: stream.text });
      if (type === "turn_started") {
        // The turn replaces all that is here.
        if (id <= firstID && firstID > 1) {
          transcript.setState({ items: undefined });
          return void load(page);
        }
        items = items.slice(0, id - firstID);
      }
      if (type === "text_delta") {
        stream = { item: id, text: (stream.item === id ? stream.text : (items[id - firstID]?.text ?? "")) + text };
      }
      if (item && item.id >= firstID) put(item);
      else if (item && waitsForUser(item)) loadEarlier(0);
    }
    if (items === before) return showStreamNextFrame();
    transcript.setState({ items });
    shownStream.setState(stream, true);
  }

  return { open, loadEarlier, dropEarlier, follow };
});
