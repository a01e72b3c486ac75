// Keeping up with a fight: by server-sent events, or by asking where a stream cannot be had.

import { pause, send } from "./api.js";

const MOST_STREAMS = 3; // a browser gives all its tabs six connections to a server, between them
const [ASK_EVERY, FIRST_WORD, SILENCE] = [2, 10, 40]; // seconds; a quiet stream has a word every 15

/** The pages that may stream, the last used first. Every tab sees the same list. */
const streamers = () => (localStorage.streamers ?? "").split(" ").filter(Boolean);

function streamPermit(signal) {
  const me = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const others = () => streamers().filter((each) => each !== me);
  const take = () => { localStorage.streamers = [me, ...others()].slice(0, MOST_STREAMS).join(" "); };
  const leave = () => { localStorage.streamers = others().join(" "); };
  for (const use of ["focus", "pointerdown", "keydown"]) addEventListener(use, take, { signal });
  addEventListener("pagehide", leave, { signal });
  signal.addEventListener("abort", leave);
  if (!signal.aborted) take();
  return () => {
    if (others().length < MOST_STREAMS && !streamers().includes(me)) take();
    return streamers().includes(me);
  };
}

/** False if nothing came, as behind a proxy that holds a response back until it is whole. */
async function listen(path, signal, mayStream, onNews) {
  const line = new AbortController();
  const hangUp = () => line.abort();
  signal.addEventListener("abort", hangUp, { signal: line.signal });
  addEventListener("storage", () => mayStream() || hangUp(), { signal: line.signal });
  let [isSilent, hasHeard, timer] = [false, false];
  const expect = (seconds) => { // a connection that dies, as in sleep, never says so
    clearTimeout(timer);
    timer = setTimeout(() => { isSilent = true; hangUp(); }, 1000 * seconds);
  };
  try {
    expect(FIRST_WORD);
    const response = await send("GET", `${path}/stream`, undefined, line.signal);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", part; !(part = await reader.read()).done; expect(SILENCE)) {
      const events = (rest + part.value).split("\n\n");
      [rest, hasHeard] = [events.pop(), true];
      for (const each of events) if (each.startsWith("data: ")) onNews(JSON.parse(each.slice(6)));
    }
  } catch (error) {
    if (!line.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    hangUp();
  }
  return hasHeard || !isSilent;
}

/** Follows the fight at `path` until `signal`, and connects again whenever it is cut off. */
export async function follow(path, signal, onNews, onTrouble) {
  const mayStream = streamPermit(signal);
  let [wait, streamFrom] = [0.3, 0];
  const heard = (news) => { wait = 0.3; if (!signal.aborted) onNews(news); };
  for (; !signal.aborted; wait = Math.min(5, wait * 1.5)) {
    try {
      if (Date.now() < streamFrom || !mayStream()) {
        heard(await (await send("GET", path, undefined, AbortSignal.timeout(1000 * SILENCE))).json());
        wait = ASK_EVERY;
      } else if (!await listen(path, signal, mayStream, heard)) {
        [wait, streamFrom] = [0.3, Date.now() + 600_000];
      }
    } catch (error) {
      if (signal.aborted) return;
      const isFinal = [401, 403, 404, 422].includes(error.status);
      onTrouble(error, isFinal);
      if (isFinal) return;
    }
    await pause(wait);
  }
}
