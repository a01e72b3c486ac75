// Keeping up with a fight: by server-sent events, or by polling where a stream cannot be had.

import { hasStatus, pause, send } from "../common/api.js";

const MOST_STREAMS = 3; // a browser gives all its tabs six connections to a server, between them
const [POLL_EVERY, FIRST_MESSAGE, SILENCE] = [2, 10, 40]; // seconds; a quiet stream has a heartbeat every 15

/** Gives the ids of the tabs that may stream, the last used first. Every tab sees the same list. */
const streamers = () =>
  String(localStorage.streamers ?? "")
    .split(" ")
    .filter(Boolean);

/** Enters this tab in that list, and gives a function that says whether it may stream now.
 * @param {AbortSignal} signal */
function streamPermit(signal) {
  const me = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const others = () => streamers().filter((each) => each !== me);
  const take = () => {
    localStorage.streamers = [me, ...others()].slice(0, MOST_STREAMS).join(" ");
  };
  const leave = () => {
    localStorage.streamers = others().join(" ");
  };
  for (const use of ["focus", "pointerdown", "keydown"]) addEventListener(use, take, { signal });
  addEventListener("pagehide", leave, { signal });
  signal.addEventListener("abort", leave);
  if (!signal.aborted) take();
  return () => {
    if (others().length < MOST_STREAMS && !streamers().includes(me)) take();
    return streamers().includes(me);
  };
}

/**
 * Reads one stream to its end. False if nothing came, as behind a proxy that buffers whole responses.
 * @param {string} path @param {AbortSignal} signal @param {() => boolean} mayStream
 * @param {(change: Change) => void} onChange
 */
async function listen(path, signal, mayStream, onChange) {
  const connection = new AbortController();
  const disconnect = () => connection.abort();
  signal.addEventListener("abort", disconnect, { signal: connection.signal });
  addEventListener("storage", () => mayStream() || disconnect(), { signal: connection.signal });
  let [isSilent, hasHeard, timer, rest] = [false, false, 0, ""];
  /** A connection that dies, as in sleep, never says so. @param {number} seconds */
  const expectWithin = (seconds) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      isSilent = true;
      disconnect();
    }, 1000 * seconds);
  };
  try {
    expectWithin(FIRST_MESSAGE);
    const { body } = await send("GET", `${path}/stream`, undefined, connection.signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
      const events = (rest + part.value).split("\n\n");
      [rest, hasHeard] = [events.pop() ?? "", true];
      for (const each of events) if (each.startsWith("data: ")) onChange(JSON.parse(each.slice(6)));
      expectWithin(SILENCE);
    }
  } catch (error) {
    if (!connection.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    disconnect();
  }
  return hasHeard || !isSilent;
}

/**
 * Follows the fight at `path` until `signal`, and connects again whenever it is cut off.
 * @param {string} path @param {AbortSignal} signal @param {(change: Change) => void} onChange
 * @param {(error: unknown, isFinal: boolean) => void} onError
 */
export async function follow(path, signal, onChange, onError) {
  const mayStream = streamPermit(signal);
  let [wait, streamFrom] = [0.3, 0];
  /** @param {Change} change */
  const heard = (change) => {
    wait = 0.3;
    try {
      if (!signal.aborted) onChange(change);
    } catch (fault) {
      reportError(fault); // a fault in the page is no lost connection
    }
  };
  for (; !signal.aborted; wait = Math.min(5, wait * 1.5)) {
    try {
      if (Date.now() < streamFrom || !mayStream()) {
        heard(
          await (await send("GET", path, undefined, AbortSignal.timeout(1000 * SILENCE))).json(),
        );
        wait = POLL_EVERY;
      } else if (!(await listen(path, signal, mayStream, heard))) {
        [wait, streamFrom] = [0.3, Date.now() + 600_000];
      }
    } catch (error) {
      if (signal.aborted) return;
      const isFinal = hasStatus(error, 401, 403, 404, 422);
      onError(error, isFinal);
      if (isFinal) return;
    }
    await pause(wait);
  }
}
